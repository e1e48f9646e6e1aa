"""Users, their links and their tokens."""

from argparse import ArgumentParser, Namespace

from django.db import transaction

from annotator.cli.terminal import say
from annotator.home import address
from apps.accounts import links
from apps.accounts.tokens import create_token
from apps.accounts.users import find_or_create_user, find_user, owner
from apps.projects import team
from apps.projects.models import Role


def user_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=["add"])
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--project", required=True)
    parser.add_argument("--role", choices=Role.values, default=Role.ANNOTATOR.value)


def user_command(options: Namespace) -> None:
    project = team.find_project(options.project)
    with transaction.atomic():
        user = find_or_create_user(options.name)
        team.set_role(project=project, user=user, role=options.role)
    say(f"{user.username} has the role {options.role} in {project.slug}.")
    if not user.has_usable_password():
        say(f"For a link that sets their password: dialoom login {user.username}")


def login_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the first account is named owner")


token_arguments = login_arguments


def login_command(options: Namespace) -> None:
    owner()
    print(address() + links.SET_PASSWORD.path_for(find_user(options.name)))


def token_command(options: Namespace) -> None:
    owner()
    print(create_token(find_user(options.name)))

"""Making projects, and deciding who belongs to them."""

import re
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.projects.models import Invitation, Membership, Project, Role
from apps.web.secrets import digest, new_secret
from dialoom import DialoomError

INVITATION_LIFE = timedelta(days=7)


def find_project(slug: str) -> Project:
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True))
        raise DialoomError(f"There is no project named {slug!r}. Projects: {known or 'none yet'}.")
    return project


def check_slug(slug: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,60}", slug):
        raise DialoomError(f"{slug!r} cannot name a project: use up to 60 of a-z, 0-9, - and _.")


def may_create_projects(user: User) -> bool:
    return user.is_owner or user.memberships.filter(role=Role.MANAGER).exists()


@transaction.atomic
def create_project(*, slug: str, manager: User, name: str = "") -> Project:
    check_slug(slug)
    project = Project.objects.create(slug=slug, name=name or slug)
    project.memberships.create(user=manager, role=Role.MANAGER)
    return project


@transaction.atomic
def set_role(*, project: Project, user: User, role: str | None) -> None:
    """Add, move or, with no role, remove a member. Their work stays."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    if role is None:
        project.memberships.filter(user=user).delete()
    else:
        project.memberships.update_or_create(user=user, defaults={"role": role})
    if role in (None, Role.RESEARCHER):
        project.seats.filter(meant_for=user).update(meant_for=None)
    if role != Role.MANAGER:
        project.invitations.filter(sender=user).delete()
    if not project.memberships.filter(role=Role.MANAGER).exists():
        raise DialoomError(_("A project needs at least one manager."))


def invite(*, sender: Membership, role: str) -> str:
    secret = new_secret()
    sender.project.invitations.create(
        role=role,
        digest=digest(secret),
        sender=sender.user,
        expires=timezone.now() + INVITATION_LIFE,
    )
    return secret


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now())


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> bool:
    """Use the invitation up and save the user, unless somebody else was quicker."""
    if not open_invitations().filter(pk=invitation.pk).delete()[0]:
        return False
    if user.pk is None:
        user.save()
    invitation.project.memberships.get_or_create(user=user, defaults={"role": invitation.role})
    return True

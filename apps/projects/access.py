"""The one door to a project."""

from typing import Any, Literal

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from apps.accounts.tokens import signed_in
from apps.projects.models import Membership, Project

Right = Literal["annotate", "read_labels", "export", "manage"]
_JOINED = """
SELECT project.*, member.id AS member_id, member.role
FROM projects_project project JOIN projects_membership member ON member.project_id = project.id
WHERE member.user_id = %s
"""


def member_of(request: HttpRequest, project: str | int, right: Right | None = None) -> Membership:
    """The caller's membership of a project, given by slug or id.

    To an outsider, a project looks like one that does not exist.
    """
    user = signed_in(request)
    column = "slug" if isinstance(project, str) else "id"
    joined = Project.objects.raw(f"{_JOINED} AND project.{column} = %s", [user.pk, project])
    found: Any = next(iter(joined), None)
    if found is None:
        raise Http404(_("You belong to no such project."))
    member = Membership(pk=found.member_id, project=found, user=user, role=found.role)
    if right and not getattr(member, f"may_{right}"):
        raise PermissionDenied(_("Your role in this project does not allow that."))
    return member

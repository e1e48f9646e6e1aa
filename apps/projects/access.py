"""The one door to a project."""

from typing import Literal

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from apps.accounts.tokens import signed_in
from apps.projects.models import Membership

Right = Literal["annotate", "read_labels", "export", "manage"]


def member_of(request: HttpRequest, project: str | int, right: Right | None = None) -> Membership:
    """The caller's membership of a project, given by slug or id.

    To an outsider, a project looks like one that does not exist.
    """
    user = signed_in(request)
    lookup = {"project__slug" if isinstance(project, str) else "project_id": project}
    try:
        member = Membership.objects.select_related("project").get(user_id=user.pk, **lookup)
    except Membership.DoesNotExist:
        raise Http404(_("You belong to no such project.")) from None
    if right and not getattr(member, f"may_{right}"):
        raise PermissionDenied(_("Your role in this project does not allow that."))
    member.user = user
    return member

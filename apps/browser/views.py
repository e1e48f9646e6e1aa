from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy
from django.views.decorators.http import require_POST

from apps.annotation.models import Status
from apps.annotation.visiting import visit
from apps.browser import actions
from apps.browser.filters import matching
from apps.browser.forms import FilterForm
from apps.browser.rows import rows_for
from apps.corpus import revisions, transcripts
from apps.exchange import exporting
from apps.exchange.forms import SPLITS, format_choices
from apps.projects.access import member_of
from apps.projects.models import Membership, Role
from dialoom import DialoomError
from dialoom.state import changes, spellings

ROWS_A_PAGE = 50


@login_required
def dialogues(request: HttpRequest, project: str) -> HttpResponse:
    member = member_of(request, project, "read_labels")
    form = FilterForm(request.GET, member.project)
    found = member.project.transcripts.none()
    if form.is_valid():
        found = matching(member.project, form.filters())
    paginator = Paginator(found.defer("search_text").order_by("pk"), ROWS_A_PAGE)
    page = paginator.get_page(request.GET.get("page"))
    team = member.project.memberships.exclude(role=Role.RESEARCHER).select_related("user")
    context = {
        "member": member,
        "form": form,
        "page": page,
        "rows": rows_for(page, request.GET.get("q", "")),
        "team": team.order_by("user__username"),
        "splits": SPLITS,
        "formats": format_choices,
    }
    return render(request, "browser/list.html", context)


_DONE = {
    "restore": ngettext_lazy(
        "Restored %(count)s dialogue.", "Restored %(count)s dialogues.", "count"
    ),
    "move": ngettext_lazy("Moved %(count)s dialogue.", "Moved %(count)s dialogues.", "count"),
    "assign": ngettext_lazy(
        "Assigned %(count)s dialogue.", "Assigned %(count)s dialogues.", "count"
    ),
    "remove": ngettext_lazy(
        "Removed %(count)s dialogue. Filter by the status Removed to restore it.",
        "Removed %(count)s dialogues. Filter by the status Removed to restore them.",
        "count",
    ),
}


def _selected(request: HttpRequest, member: Membership) -> list[int]:
    """The ticked rows, or all that pass the filters in the address."""
    form = FilterForm(request.GET, member.project)
    if "all" in request.POST and form.is_valid():
        found = matching(member.project, form.filters())
    else:
        ticked = [key for key in request.POST.getlist("key") if key.isdecimal() and len(key) < 18]
        found = member.project.transcripts.filter(pk__in=ticked, batch__published=True)
    return list(found.order_by("pk").values_list("pk", flat=True))


def _change(request: HttpRequest, member: Membership, keys: list[int]) -> int:
    project, action = member.project, request.POST.get("action")
    if action in ("remove", "restore"):
        return actions.set_removed(project, keys, action == "remove")
    if action == "move" and request.POST.get("split") in dict(SPLITS):
        return actions.move(project, keys, request.POST["split"])
    if action != "assign":
        raise BadRequest
    name = request.POST.get("user")
    team = project.memberships.exclude(role=Role.RESEARCHER)
    return actions.assign(
        project, keys, get_object_or_404(team, user__username=name).user if name else None
    )


@require_POST
@login_required
def act(request: HttpRequest, project: str) -> HttpResponse:
    is_export = request.POST.get("action") == "export"
    member = member_of(request, project, "export" if is_export else "manage")
    try:
        keys = _selected(request, member)
        if not keys:
            raise DialoomError(_("Select some dialogues first."))
        if is_export:
            exporting.start(member, exporting.Selection(request.POST.get("format", ""), keys=keys))
            return redirect("export", project)
        count = _change(request, member, keys)
        messages.success(request, _DONE[request.POST["action"]] % {"count": count})
    except DialoomError as error:
        messages.error(request, str(error))
    return redirect(reverse("dialogues", args=[project], query=request.GET))


@login_required
def dialogue(request: HttpRequest, project: str, key: int) -> HttpResponse:
    member = member_of(request, project, "read_labels")
    transcript = get_object_or_404(member.project.transcripts, pk=key, batch__published=True)
    labelled = next(revisions.with_labels(member.project, [transcript]))[1]
    trusted = labelled.without_machine_labels()
    said = [
        [(*slot, value and " | ".join(spellings(value))) for slot, value in (change or {}).items()]
        for change in changes(trusted.turns)
    ]
    history = transcript.revisions.defer("labels", "suggestion", "facets").order_by("-pk")
    context = {
        "member": member,
        "transcript": transcript,
        "dialogue": trusted,
        "turns": list(zip(trusted.turns, said, strict=True)),
        "history": history,
        "notes": transcript.notes.select_related("author").order_by("pk"),
        "skips": transcript.assignments.filter(status=Status.SKIPPED).select_related("user"),
    }
    return render(request, "browser/dialogue.html", context)


@require_POST
@login_required
def open_in_editor(request: HttpRequest, project: str, key: int) -> HttpResponse:
    member_of(request, project, "annotate")
    member = member_of(request, project, "read_labels")
    assignment = visit(member, get_object_or_404(transcripts.published(member.project), pk=key))
    query = {"assignment": assignment.pk, **request.GET.dict()}
    return redirect(reverse("annotate", args=[project], query=query))


urlpatterns = [
    path("projects/<slug:project>/dialogues", dialogues, name="dialogues"),
    path("projects/<slug:project>/dialogues/act", act, name="act"),
    path("projects/<slug:project>/dialogues/<int:key>", dialogue, name="dialogue"),
    path("projects/<slug:project>/dialogues/<int:key>/open", open_in_editor, name="open"),
]

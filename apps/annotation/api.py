from datetime import datetime
from typing import Annotated, Literal

import msgspec
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from rest_framework.request import Request

from apps.accounts.tokens import signed_in
from apps.annotation import saving, seats
from apps.annotation.correcting import correct_text
from apps.annotation.models import Assignment, Status
from apps.annotation.work import NoteView, Work, note_view, work
from apps.corpus import transcripts
from apps.projects.access import member_of
from apps.projects.models import Membership
from apps.web.api import Index, Paging, Text, endpoint
from dialoom import Dialogue, InputError


class Labelling(Struct):
    dialogue: Dialogue
    base: int | None = None
    seconds: Annotated[float, Meta(ge=0, le=1e8)] | None = None


class Receipt(Struct):
    revision: int | None
    version: int


class Skip(Struct):
    reason: Text = ""


class NewNote(Struct):
    kind: Literal["comment", "flag"] = "comment"
    text: Text = ""
    turn: Index | None = None


class Summary(Struct):
    assignment: int
    id: str
    status: str
    has_draft: bool
    opening: str


class History(Struct):
    count: int
    results: list[Summary]


class Copy(Struct):
    reason: str
    created: datetime
    dialogue: Dialogue


class Copies(Struct):
    results: list[Copy]


class Correction(Struct):
    text: str


class Touched(Struct):
    flagged: list[str]


def own_assignment(request: Request, assignment: int) -> tuple[Membership, Assignment]:
    mine = Assignment.objects.select_related("transcript").defer("transcript__search_text")
    try:
        found = mine.get(pk=assignment, user=signed_in(request))
    except Assignment.DoesNotExist:
        raise Http404(_("You have no such assignment.")) from None
    member = member_of(request, found.project_id, "annotate")
    found.transcript.project = member.project
    return member, found


def _hand_out(request: Request, project: str, status: Status) -> Work | None:
    member = member_of(request, project, "annotate")
    assignment = seats.take(member, status)
    if assignment is None:
        return None
    assignment.transcript.project = member.project
    return work(member, assignment)


@endpoint("POST")
def next_work(request: Request, project: str) -> Work | None:
    """Your open assignment, until you submit or skip it; then a new one; 204 when none is left."""
    return _hand_out(request, project, Status.OPEN)


@endpoint("POST")
def prefetch(request: Request, project: str) -> Work | None:
    """Reserve the assignment that `next` will give after the open one."""
    return _hand_out(request, project, Status.RESERVED)


@endpoint("GET")
def get_work(request: Request, assignment: int) -> Work:
    """One of your assignments, submitted or not."""
    return work(*own_assignment(request, assignment))


def _save(request: Request, assignment: int, body: Labelling) -> saving.Save:
    return saving.Save(*own_assignment(request, assignment), body.dialogue, body.base, body.seconds)


@endpoint("PUT")
def save_draft(request: Request, assignment: int, body: Labelling) -> Receipt:
    """Save unfinished work. 409 if `base` is out of date or the text has changed."""
    saved = saving.save_draft(_save(request, assignment, body))
    return Receipt(saved.revision_id, saved.version)


@endpoint("POST")
def submit(request: Request, assignment: int, body: Labelling) -> Receipt:
    """Submit labels. Safe to repeat. Turns with `"checked": false` stay machine-only."""
    saved = saving.submit(_save(request, assignment, body))
    return Receipt(saved.revision_id, saved.version)


@endpoint("POST")
def skip(request: Request, assignment: int, body: Skip) -> None:
    """Give the dialogue back, for somebody else."""
    seats.skip(*own_assignment(request, assignment), body.reason)


@endpoint("POST")
def add_note(request: Request, assignment: int, body: NewNote) -> NoteView:
    """Comment on or flag the dialogue, or one of its turns."""
    member, found = own_assignment(request, assignment)
    if body.turn is not None and body.turn >= len(found.transcript.dialogue().turns):
        raise InputError(f"the dialogue has no turn {body.turn}")
    return note_view(
        found.transcript.notes.create(author=member.user, **msgspec.structs.asdict(body))
    )


@endpoint("DELETE")
def withdraw_note(request: Request, assignment: int, note: int) -> None:
    """Remove a comment or flag of your own. A manager can remove anybody's."""
    member, found = own_assignment(request, assignment)
    chosen = get_object_or_404(found.transcript.notes, pk=note)
    if chosen.author_id != member.user_id and not member.may_manage:
        raise PermissionDenied(_("Only its author or a manager can remove a note."))
    chosen.delete()


@endpoint("GET")
def list_set_aside(request: Request, assignment: int) -> Copies:
    """Saves that were refused with 409, and the drafts that they clashed with, newest first."""
    copies = own_assignment(request, assignment)[1].set_aside.order_by("-pk")
    return Copies(
        [Copy(c.reason, c.created, msgspec.json.decode(c.content, type=Dialogue)) for c in copies]
    )


@endpoint("GET")
def list_assignments(request: Request, project: str, query: Paging) -> History:
    """Your own work, newest first."""
    member = member_of(request, project, "annotate")
    mine = member.project.assignments.filter(user=member.user).exclude(
        status__in=[Status.RESERVED, Status.LAPSED, Status.VISITING], draft=None
    )
    page = mine.select_related("transcript__project").defer("suggestion").order_by("-pk")
    return History(mine.count(), [_summary(each) for each in page[query.rows]])


def _summary(assignment: Assignment) -> Summary:
    opening = assignment.transcript.dialogue().turns[0].text[:200]
    has_draft = assignment.draft is not None
    return Summary(assignment.pk, assignment.transcript.name, assignment.status, has_draft, opening)


@endpoint("PUT")
def correct_turn(request: Request, project: str, key: int, turn: int, body: Correction) -> Touched:
    """Correct a turn's text. Spans move with their words; any that it touches are flagged."""
    member = member_of(request, project, "manage")
    transcript = get_object_or_404(transcripts.published(member.project).only("pk"), pk=key)
    return Touched(correct_text(member, transcript.pk, turn, body.text))


urlpatterns = [
    path("projects/<slug:project>/next", next_work),
    path("projects/<slug:project>/prefetch", prefetch),
    path("projects/<slug:project>/assignments", list_assignments),
    path("projects/<slug:project>/dialogues/<int:key>/turns/<int:turn>/text", correct_turn),
    path("assignments/<int:assignment>", get_work),
    path("assignments/<int:assignment>/draft", save_draft),
    path("assignments/<int:assignment>/submit", submit),
    path("assignments/<int:assignment>/skip", skip),
    path("assignments/<int:assignment>/notes", add_note),
    path("assignments/<int:assignment>/notes/<int:note>", withdraw_note),
    path("assignments/<int:assignment>/set-aside", list_set_aside),
]

"""Drafts and submissions. Whatever cannot be saved in its place is set aside, never dropped."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from apps.annotation import seats, work
from apps.annotation.models import Assignment, Status
from apps.annotation.origins import with_origins
from apps.corpus import labels, revisions, transcripts
from apps.corpus.models import Revision
from apps.learning import schedule
from apps.projects.knowledge import extend_schema, knowledge
from apps.projects.models import Membership
from apps.web.api import Conflict
from dialoom import Dialogue, InputError
from dialoom.metrics import edit_counts
from dialoom.projections.penman_text import check_graph
from dialoom.schema.inference import infer_schema
from dialoom.schema.merging import names_all
from dialoom.state import flatten
from dialoom.validation import validate

MAX_SET_ASIDE = 200


@dataclass
class Save:
    member: Membership
    assignment: Assignment
    dialogue: Dialogue
    base: int | None = None
    seconds: float | None = None


class _Clash(Exception):
    """Its argument is the conflict's code."""


def same_text(first: Dialogue, second: Dialogue) -> bool:
    return [(turn.speaker, turn.text) for turn in first.turns] == [
        (turn.speaker, turn.text) for turn in second.turns
    ]


def save_draft(save: Save) -> Assignment:
    validate(save.dialogue)
    draft = labels.encode(save.dialogue.without_rankings(), knowledge(save.member.project).terms)

    def write(assignment: Assignment) -> None:
        if assignment.draft is None or bytes(assignment.draft) != draft:
            _advance(assignment, save)
            assignment.draft = draft
            assignment.save(update_fields=["draft", "version", "seconds"])
        seats.renew(assignment)

    return _locked(save, write)


def submit(save: Save) -> Assignment:
    project, terms = save.member.project, knowledge(save.member.project).terms
    validate(save.dialogue)
    _check_graphs(save.dialogue)
    suggestion = work.shown(save.member, save.assignment)
    if not same_text(save.dialogue, suggestion):
        raise _refuse(save, "text_changed")
    dialogue = with_origins(save.dialogue, suggestion)
    trusted = dialogue.without_machine_labels()
    revision = Revision(
        project=project,
        transcript_id=save.assignment.transcript_id,
        author=save.member.user,
        annotator=save.member.user.username,
        text_version=save.assignment.transcript.text_version,
        is_review=save.assignment.is_review,
        labels=labels.encode(dialogue, terms),
        suggestion=labels.encode(suggestion.without_rankings(), terms),
    )
    if not revision.is_review:
        revision.edits, revision.edits_unaided = edit_counts(trusted, suggestion)

    def write(assignment: Assignment) -> None:
        if assignment.revision and _same_labels(save.member, assignment, dialogue):
            if assignment.draft is not None and save.base == assignment.version:
                assignment.draft = None
                assignment.save(update_fields=["draft"])
            return
        _advance(assignment, save)
        revision.seconds = assignment.seconds or None
        revisions.append(revision)
        seats.finish(assignment)
        assignment.status, assignment.revision, assignment.draft = Status.SUBMITTED, revision, None
        assignment.save(update_fields=["status", "revision", "draft", "version", "seconds"])
        if not names_all(knowledge(project).whole_schema, trusted):
            extend_schema(project, infer_schema([trusted], values=False))
        schedule.labels_arrived(project)

    return _locked(save, write)


def _same_labels(member: Membership, assignment: Assignment, dialogue: Dialogue) -> bool:
    """Compared as labels, since the order of a state's keys and a turn's origin can vary."""
    assert assignment.revision is not None
    stored = labels.decode(assignment.revision.labels, dialogue, knowledge(member.project).terms)
    return all(
        replace(old, origin=None, state=None) == replace(new, origin=None, state=None)
        and (old.state is None, flatten(old.state)) == (new.state is None, flatten(new.state))
        and (old.origin == "machine") == (new.origin == "machine")
        for old, new in zip(stored.turns, dialogue.turns, strict=True)
    )


def _check_graphs(dialogue: Dialogue) -> None:
    for index, turn in enumerate(dialogue.turns):
        if turn.graph:
            try:
                check_graph(turn.graph)
            except InputError as error:
                raise error.at(place=f"turn {index}, graph") from None


def _advance(assignment: Assignment, save: Save) -> None:
    if save.base not in (None, assignment.version):
        raise _Clash("conflict")
    assignment.version += 1
    assignment.seconds = max(assignment.seconds, save.seconds or 0)


def _locked(save: Save, write: Callable[[Assignment], None]) -> Assignment:
    read = save.assignment.transcript
    try:
        with transaction.atomic():
            seats.lock(save.member)
            text_version = transcripts.lock(read)
            if text_version != read.text_version or not same_text(save.dialogue, read.dialogue()):
                raise _Clash("text_changed")
            assignment = Assignment.objects.defer("suggestion").get(pk=save.assignment.pk)
            write(assignment)
            return assignment
    except _Clash as clash:
        raise _refuse(save, clash.args[0]) from None


def _refuse(save: Save, code: str) -> Conflict:
    assignment = Assignment.objects.select_related("transcript").get(pk=save.assignment.pk)
    held = work.work(save.member, assignment)
    # The held draft is copied too, since the next save may well overwrite it.
    for dialogue in [save.dialogue] if assignment.draft is None else [held.dialogue, save.dialogue]:
        content = msgspec.json.encode(dialogue)
        if not assignment.set_aside.filter(content=content).exists():
            assignment.set_aside.create(reason=code, content=content)
    surplus = assignment.set_aside.order_by("-pk").values_list("pk", flat=True)[MAX_SET_ASIDE:]
    assignment.set_aside.filter(pk__in=list(surplus)).delete()
    if code == "conflict":
        detail = _("This dialogue was saved from another tab. Both versions are kept.")
    else:
        detail = _("The turns are not this dialogue's current text. What you sent is kept aside.")
    return Conflict(code, detail, work=held)

"""What a person is shown when they open an assignment."""

from msgspec import Struct
from msgspec.structs import replace

from apps.annotation.models import Assignment, Note
from apps.corpus import labels
from apps.learning import suggestions
from apps.learning.versions import current_engine
from apps.projects.knowledge import knowledge
from apps.projects.models import Membership
from apps.web import sql
from dialoom import Dialogue
from dialoom.dialogue import BY_PEOPLE
from dialoom.state import spliced

_NOTES = """
SELECT note.id, note.kind, note.text, note.turn, author.username, author.id
FROM annotation_note note JOIN accounts_user author ON author.id = note.author_id
WHERE note.transcript_id = %(transcript)s ORDER BY note.id
"""
_REMEMBER_UNLESS_CORRECTED = """
UPDATE annotation_assignment SET suggestion = %(labels)s
WHERE id = %(id)s AND %(text_version)s =
    (SELECT text_version FROM corpus_transcript WHERE id = annotation_assignment.transcript_id)
"""


class NoteView(Struct):
    id: int
    kind: str
    text: str
    turn: int | None
    author: str
    removable: bool


class Work(Struct, omit_defaults=True):
    assignment: int
    key: int
    dialogue: Dialogue
    status: str
    version: int
    has_draft: bool
    seconds: float
    notes: list[NoteView]
    suggestion: Dialogue | None = None


def note_view(note: Note) -> NoteView:
    return NoteView(note.pk, note.kind, note.text, note.turn, note.author.username, True)


def _notes(member: Membership, assignment: Assignment) -> list[NoteView]:
    rows = sql.rows(_NOTES, transcript=assignment.transcript_id)
    return [
        NoteView(pk, kind, text, turn, name, member.may_manage or author == member.user_id)
        for pk, kind, text, turn, name, author in rows
    ]


def shown(member: Membership, assignment: Assignment) -> Dialogue:
    """The suggestions that the person began from."""
    text = assignment.transcript.dialogue()
    if assignment.suggestion is None:
        return text
    return labels.decode(assignment.suggestion, text, knowledge(member.project).terms)


def saved(member: Membership, assignment: Assignment) -> Dialogue | None:
    """The person's draft, or else what they submitted, or else what they are reviewing."""
    text, terms = assignment.transcript.dialogue(), knowledge(member.project).terms
    if assignment.draft is not None:
        return labels.decode(assignment.draft, text, terms)
    if assignment.revision is not None:
        dialogue = labels.decode(assignment.revision.labels, text, terms)
    elif assignment.is_review:
        dialogue = shown(member, assignment)
    else:
        return None
    for turn in dialogue.turns:
        turn.checked = turn.origin in BY_PEOPLE
    return dialogue


def work(member: Membership, assignment: Assignment) -> Work:
    suggestion, dialogue = None, saved(member, assignment)
    if dialogue is None:
        dialogue = suggestions.suggested(member.project, assignment.transcript)
        for turn in dialogue.turns:
            turn.checked = None
        _remember(member, assignment, dialogue)
    else:
        suggestion = shown(member, assignment)
    return Work(
        assignment.pk,
        assignment.transcript_id,
        dialogue,
        assignment.status,
        assignment.version,
        assignment.draft is not None,
        assignment.seconds,
        _notes(member, assignment),
        suggestion,
    )


def suggest_again(member: Membership, assignment: Assignment, on_screen: Dialogue) -> Dialogue:
    """New suggestions for the unchecked turns, which follow from the checked ones."""
    before = shown(member, assignment)
    stored = assignment.transcript.dialogue()
    kept = [
        bool(turn.checked) or (earlier.is_labelled and earlier.ranking is None)
        for turn, earlier in zip(on_screen.turns, before.turns, strict=True)
    ]  # A suggestion with no ranking was imported, and no model replaces those.
    given = [replace(turn, checked=keep) for turn, keep in zip(on_screen.turns, kept, strict=True)]
    engine, _ = current_engine(member.project)
    predicted = engine.predict([stored.with_turns(given)], keep_checked=True)[0]
    fresh = suggestions.within_layers(member.project, predicted)
    _remember(member, assignment, before.with_turns(spliced(before.turns, fresh.turns, kept)))
    return stored.with_turns(spliced(on_screen.turns, fresh.turns, kept))


def _remember(member: Membership, assignment: Assignment, dialogue: Dialogue) -> None:
    encoded = labels.encode(dialogue, knowledge(member.project).terms)
    if assignment.suggestion is None or bytes(assignment.suggestion) != encoded:
        read = assignment.transcript.text_version
        sql.rows(_REMEMBER_UNLESS_CORRECTED, id=assignment.pk, labels=encoded, text_version=read)

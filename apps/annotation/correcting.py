"""Correcting a turn's text, and carrying everybody's labels over to the new text."""

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _
from msgspec.structs import replace

from apps.corpus import labels, revisions, transcripts
from apps.corpus.models import Transcript
from apps.learning.models import Suggestion
from apps.projects.knowledge import knowledge
from apps.projects.models import Membership
from dialoom import InputError
from dialoom.retext import with_text
from dialoom.validation import validate


@transaction.atomic
def correct_text(member: Membership, transcript_id: int, turn: int, text: str) -> list[str]:
    """Returns the labels whose spans the edit touched, each of which is also flagged."""
    transcript = Transcript.objects.select_for_update(no_key=True).get(pk=transcript_id)
    old, new = transcript.dialogue(), transcript.dialogue()
    if turn >= len(old.turns):
        raise InputError(f"the dialogue has no turn {turn}")
    new.turns[turn] = replace(old.turns[turn], text=text)
    validate(new)
    if new == old:
        return []
    terms = knowledge(member.project).terms
    touched: dict[str, None] = {}

    def moved(blob: labels.Blob, *, flag: bool = False) -> bytes:
        dialogue = labels.decode(blob, old, terms)
        dialogue.turns[turn], frames = with_text(dialogue.turns[turn], text)
        if flag:
            touched.update(
                {f"{frame.slot or frame.intent}: {frame.value}": None for frame in frames}
            )
        return labels.encode(dialogue, terms)

    transcript.past_texts.create(
        version=transcript.text_version, content=transcript.content, corrector=member.user
    )
    transcript.text_version += 1
    transcripts.set_text(transcript, new, terms)
    transcript.save(update_fields=["text_version", "content", "search_text"])

    latest = revisions.latest_by_annotator(transcript.revisions.order_by("pk"))
    for revision in sorted(latest, key=lambda each: each.chosen):
        assignments = transcript.assignments.filter(revision_id=revision.pk)
        revision.labels = moved(revision.labels, flag=True)
        revision.suggestion = revision.suggestion and moved(revision.suggestion)
        revision.pk = revision.seconds = revision.edits = revision.edits_unaided = None
        revision.text_version = transcript.text_version
        revisions.append(revision)
        assignments.update(revision=revision)
    for assignment in transcript.assignments.all():
        transcript.assignments.filter(pk=assignment.pk).update(
            draft=assignment.draft and moved(assignment.draft, flag=True),
            suggestion=assignment.suggestion and moved(assignment.suggestion),
            version=F("version") + 1,
        )
    current = Suggestion.objects.filter(pk=transcript.pk)
    if imported := current.filter(stamp=Suggestion.IMPORTED).first():
        current.update(labels=moved(imported.labels), text_version=transcript.text_version)
    else:
        current.delete()

    for label in touched:
        note = _("The text was corrected inside a span. Please check %(label)s") % {"label": label}
        transcript.notes.create(
            author=member.user, kind="flag", turn=turn, text=note.replace("\0", "")
        )
    return list(touched)

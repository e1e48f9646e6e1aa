"""Making, storing and reading suggestions."""

from collections.abc import Sequence

from msgspec.structs import replace

from apps.corpus import labels, revisions
from apps.corpus.facets import facets_of
from apps.corpus.models import Transcript
from apps.jobs import queueing
from apps.jobs.models import Kind
from apps.learning.models import Suggestion
from apps.learning.versions import current_engine, current_stamp
from apps.projects.knowledge import knowledge
from apps.projects.models import Project
from dialoom import Dialogue, Turn
from dialoom.dialogue import BY_PEOPLE, Ranking


def suggestion_row(
    project: Project, transcript: Transcript, made: Dialogue, stamp: str
) -> Suggestion:
    confidences = [turn.confidence for turn in made.turns if turn.confidence is not None]
    encoded = labels.encode(made, knowledge(project).terms)
    return Suggestion(
        transcript=transcript,
        stamp=stamp,
        text_version=transcript.text_version,
        confidence=min(confidences, default=None),
        facets=facets_of(encoded),
        labels=encoded,
    )


def predict(project: Project, transcripts: Sequence[Transcript]) -> list[Suggestion]:
    """Unsaved suggestions. Labels that were imported for some of the turns are built upon."""
    engine, stamp = current_engine(project)
    given = [
        dialogue.with_turns([replace(turn, checked=turn.is_labelled) for turn in dialogue.turns])
        for _, stored in revisions.with_labels(project, list(transcripts))
        for dialogue in [
            stored.without_machine_labels() if _imported(stored) else stored.unlabelled()
        ]
    ]
    made = engine.predict(given, keep_checked=True)
    return [
        suggestion_row(project, transcript, dialogue, stamp)
        for transcript, dialogue in zip(transcripts, made, strict=True)
    ]


def _imported(dialogue: Dialogue) -> bool:
    """One person's work is never shown to the next as a suggestion."""
    return all(turn.origin not in BY_PEOPLE for turn in dialogue.turns)


def store(suggestions: list[Suggestion]) -> None:
    Suggestion.objects.bulk_create(
        suggestions,
        update_conflicts=True,
        unique_fields=["transcript"],
        update_fields=["stamp", "text_version", "confidence", "facets", "labels"],
    )


def suggested(project: Project, transcript: Transcript) -> Dialogue:
    """A dialogue with the freshest suggestions that there are, made now if there are none."""
    row = Suggestion.objects.filter(pk=transcript.pk, text_version=transcript.text_version).first()
    if row is None or row.stamp not in (Suggestion.IMPORTED, current_stamp(project)):
        queueing.ensure(project, Kind.PRELABEL)
    if row is None:
        row = predict(project, [transcript])[0]
    return within_layers(
        project, labels.decode(row.labels, transcript.dialogue(), knowledge(project).terms)
    )


def within_layers(project: Project, dialogue: Dialogue) -> Dialogue:
    """Without suggestions for the speakers and layers that the project does not annotate."""
    return dialogue.with_turns(
        [_trim(project, turn) if turn.origin == "machine" else turn for turn in dialogue.turns]
    )


def _trim(project: Project, turn: Turn) -> Turn:
    if turn.speaker not in project.speakers:
        return turn.unlabelled()
    turn = replace(turn, checked=None)
    if "frames" not in project.layers:
        turn.frames = None
        turn.ranking = turn.ranking and replace(turn.ranking, frames=[])
    if "state" not in project.layers:
        turn.state = turn.domain = turn.active_intent = turn.requested = None
        turn.ranking = turn.ranking and Ranking(frames=turn.ranking.frames)
    if "graph" not in project.layers:
        turn.graph = None
    return turn if turn.is_labelled else turn.unlabelled()

"""The second pass of an import: write hidden rows in short transactions, then publish them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from msgspec.structs import replace

from apps.annotation import seats
from apps.corpus import labels, revisions, transcripts
from apps.corpus.models import Revision, Transcript
from apps.exchange.effects import note_effects
from apps.exchange.identity import Identities, digest_before_export
from apps.exchange.survey import Survey
from apps.jobs import queueing
from apps.jobs.models import Kind
from apps.jobs.running import Run
from apps.learning import schedule, suggestions
from apps.learning.models import Suggestion
from apps.projects.knowledge import change_schema, extend_schema, knowledge, replace_tables
from apps.projects.models import Project
from apps.projects.terms import with_current_names
from dialoom import Dialogue, Turn
from dialoom.engines import Progress
from dialoom.schema.revising import revised

CHUNK_DIALOGUES = 400
CHUNK_TURNS = 3000


@dataclass
class _Labels:
    """Unsaved rows that label transcripts."""

    revisions: list[Revision] = field(default_factory=list)
    suggestions: dict[str, Suggestion] = field(default_factory=dict)
    complete: dict[str, Transcript] = field(default_factory=dict)
    """By digest, the dialogues that need no annotator."""

    def save(self) -> None:
        for start in range(0, len(self.revisions), CHUNK_DIALOGUES):
            chunk = self.revisions[start : start + CHUNK_DIALOGUES]
            for revision in chunk:
                revision.transcript_id = revision.transcript.pk
            revisions.append(*chunk)
        suggestions.store(list(self.suggestions.values()))


def store(run: Run, survey: Survey, progress: Progress) -> dict[str, Any]:
    """Returns the job's result: counts, and ``notes`` for the user."""
    discard_unpublished(run.project)
    importer = _Importer(run, survey)
    try:
        done = 0
        for chunk in _chunks(survey.replay()):
            progress(done / survey.dialogues, f"Stored {done:,} dialogues")
            importer.add(chunk)
            done += len(chunk)
        return importer.publish()
    except BaseException:
        discard(Transcript.objects.filter(batch=importer.batch, batch__published=False))
        raise


def discard_unpublished(project: Project) -> None:
    """What a killed import left. Only one import runs in a project at a time."""
    discard(project.transcripts.filter(batch__published=False))
    project.batches.filter(published=False).delete()


def discard(hidden: QuerySet[Transcript]) -> None:
    while keys := list(hidden.values_list("pk", flat=True)[:CHUNK_DIALOGUES]):
        Transcript.objects.filter(pk__in=keys).only("pk").delete()


def _chunks(dialogues: Iterable[Dialogue]) -> Iterator[list[Dialogue]]:
    chunk, turns = list[Dialogue](), 0
    for dialogue in dialogues:
        chunk.append(dialogue)
        turns += len(dialogue.turns)
        if len(chunk) == CHUNK_DIALOGUES or turns >= CHUNK_TURNS:
            yield chunk
            chunk, turns = [], 0
    if chunk:
        yield chunk


class _Importer:
    def __init__(self, run: Run, survey: Survey) -> None:
        self._run, self._project, self._survey = run, run.project, survey
        self._terms = knowledge(run.project).terms
        self._identities = Identities()
        self._for_existing = _Labels()
        self._labelled = False
        self._repeats = self._relabelled = 0
        self.batch = run.project.batches.create()

    def add(self, chunk: list[Dialogue]) -> None:
        named = [(who, each) for each in chunk if (who := self._identities.of(each))]
        self._repeats += len(chunk) - len(named)
        earlier = {digest: digest_before_export(each) for (_, digest), each in named}
        wanted = [*earlier, *filter(None, earlier.values())]
        stored = self._project.transcripts.filter(digest__in=wanted)
        known = {each.digest: each for each in stored.defer("content", "search_text")}
        before = {digest: each for digest, each in known.items() if each.batch_id != self.batch.pk}
        held = Revision.objects.filter(transcript__in=known.values()).defer("suggestion", "facets")
        latest = {(each.transcript_id, each.annotator): each for each in held.order_by("pk")}
        new, for_new = list[Transcript](), _Labels()
        for (name, digest), dialogue in named:
            transcript = known.get(digest) or before.pop(earlier[digest] or "", None)
            if transcript is None:
                transcript = known[digest] = self._transcript(name, digest, dialogue)
                new.append(transcript)
            if transcript.batch_id == self.batch.pk:
                self._label(transcript, dialogue, for_new)
            elif transcript.text_version == 1 and self._label(
                transcript,
                dialogue,
                self._for_existing,
                latest.get((transcript.pk, dialogue.annotator or "")),
            ):
                self._relabelled += 1
            else:
                self._repeats += 1
        with self._run.holding():
            Transcript.objects.bulk_create(new)
            for_new.save()
            seats.add_seats(self._project, (t for t in new if t.digest not in for_new.complete))
        self.batch.size += len(new)

    def _transcript(self, name: str, digest: str, dialogue: Dialogue) -> Transcript:
        transcript = Transcript(
            project_id=self._project.pk,
            batch_id=self.batch.pk,
            name=name,
            digest=digest,
            split=transcripts.split_for(dialogue),
        )
        transcripts.set_text(transcript, dialogue, self._terms)
        return transcript

    def _label(
        self, transcript: Transcript, given: Dialogue, rows: _Labels, held: Revision | None = None
    ) -> bool:
        """Add the rows for a dialogue's labels, and say whether there was anything new in them."""
        if not given.is_labelled or (held and held.author_id):
            return False
        dialogue = given.with_turns([self._with_origin(turn) for turn in given.turns])
        trusted, news = dialogue.without_machine_labels(), False
        if trusted.is_labelled:
            encoded = labels.encode(trusted, self._terms)
            if held is None or bytes(held.labels) != encoded:
                rows.revisions.append(
                    Revision(
                        project_id=self._project.pk,
                        transcript=transcript,
                        annotator=given.annotator or "",
                        labels=encoded,
                    )
                )
                news = self._labelled = True
        wanted = [turn for turn in trusted.turns if turn.speaker == "user"] or trusted.turns
        if all(turn.is_labelled for turn in wanted):
            rows.complete[transcript.digest] = transcript
        elif any(turn.origin == "machine" for turn in dialogue.turns):
            row = suggestions.suggestion_row(
                self._project, transcript, dialogue, Suggestion.IMPORTED
            )
            stored = Suggestion.objects
            if not (transcript.pk and stored.filter(pk=transcript.pk, labels=row.labels).exists()):
                rows.suggestions[transcript.digest] = row
                news = True
        return news

    def _with_origin(self, turn: Turn) -> Turn:
        if not turn.is_labelled:
            return turn.unlabelled()
        if self._survey.mode == "suggestions" or turn.origin == "machine" or turn.checked is False:
            return replace(turn, origin="machine", ranking=None, checked=None)
        origin = "synthetic" if turn.origin == "synthetic" else "imported"
        return replace(turn, origin=origin, confidence=None, ranking=None, checked=None)

    def publish(self) -> dict[str, Any]:
        project, survey = self._project, self._survey
        survey.report.note("Dialogues already in the project, not added again", count=self._repeats)
        survey.report.note("Dialogues already there that got new labels", count=self._relabelled)
        note_effects(project, survey)
        result = {
            "dialogues": survey.dialogues,
            "turns": survey.turns,
            "added": self.batch.size,
            "formats": survey.report.formats,
            "tables": {domain: len(rows) for domain, rows in survey.tables.items()},
            "notes": survey.report.lines(),
        }
        with self._run.finishing(result):
            replace_tables(project, survey.tables)
            extend_schema(project, *survey.schemas)
            if survey.own_schema and survey.revises_schema:
                edited = with_current_names(survey.own_schema, knowledge(project).terms)
                change_schema(project, lambda schema: revised(schema, edited))
            if survey.has_graphs:
                self._add_graph_layer()
            self._label_existing()
            self.batch.published = True
            self.batch.save()
            if self._labelled:
                schedule.labels_arrived(project)
            queueing.ensure(project, Kind.PRELABEL)
        return result

    def _label_existing(self) -> None:
        rows = self._for_existing
        if rows.revisions or rows.suggestions:
            # Locks out submits and text corrections, which may have come since the first look.
            everything = self._project.transcripts.select_for_update(no_key=True)
            moved = {
                key for key, version in everything.values_list("pk", "text_version") if version > 1
            }
            rows.revisions = [each for each in rows.revisions if each.transcript.pk not in moved]
            rows.save()
        done = list(rows.complete.values())
        for start in range(0, len(done), CHUNK_DIALOGUES):
            free = self._project.seats.filter(holder=None, meant_for=None)
            free.filter(transcript__in=done[start : start + CHUNK_DIALOGUES]).delete()

    def _add_graph_layer(self) -> None:
        project = self._project
        project.refresh_from_db()
        schema = knowledge(project).schema
        only_graphs = not (schema.domains or schema.intents or schema.labels)
        if "graph" not in project.layers:
            first_import = not transcripts.published(project).exists()
            project.layers = (
                ["graph"] if only_graphs and first_import else [*project.layers, "graph"]
            )
            project.save(update_fields=["layers"])

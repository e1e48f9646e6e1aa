"""Writing a project's dialogues to a file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from uuid import uuid4

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from msgspec import Meta, Struct
from msgspec.structs import replace

from apps.corpus import labels, revisions, transcripts
from apps.corpus.models import Transcript
from apps.jobs import queueing
from apps.jobs.models import Job, Kind
from apps.jobs.running import Run
from apps.learning.models import Suggestion
from apps.learning.suggestions import within_layers
from apps.projects.knowledge import knowledge
from apps.projects.models import Membership, Project
from dialoom import Dialogue
from dialoom.dialogue import Split
from dialoom.engines import Progress
from dialoom.formats import FORMATS, Report, write
from dialoom.formats.renaming import Renames, follow_renames


class Selection(Struct, forbid_unknown_fields=True):
    format: str = "jsonl"
    split: Split | None = None
    all_annotators: bool = False
    """A copy of each dialogue for everyone who labelled it."""
    labelled_only: bool = False
    suggestions: bool = False
    """Also labels that no person has checked; they have the origin ``machine``."""
    keys: list[Annotated[int, Meta(ge=0, le=2**62)]] | None = None
    """Only these dialogues."""


def export(
    project: Project, selection: Selection, path: Path, progress: Progress
) -> dict[str, Any]:
    report, known = Report(), knowledge(project)
    # For the formats that pack them beside the dialogues.
    report.schema, report.kb = known.schema, known.kb.rows_by_domain()
    dialogues = _dialogues(project, selection, report, progress)
    count = write(dialogues, path, selection.format, report=report)
    return {"dialogues": count, "notes": report.lines()}


def _chunks(chosen: QuerySet[Transcript], keys: list[int] | None) -> Iterator[list[Transcript]]:
    if keys is None:
        yield from revisions.in_chunks(chosen)
        return
    ordered = sorted(set(keys))
    for start in range(0, len(ordered), revisions.CHUNK):
        wanted = chosen.filter(pk__in=ordered[start : start + revisions.CHUNK])
        yield list(wanted.defer("search_text").order_by("pk"))


def _dialogues(
    project: Project, selection: Selection, report: Report, progress: Progress
) -> Iterator[Dialogue]:
    chosen = transcripts.published(project)
    if selection.split:
        chosen = chosen.filter(split=selection.split)
    terms = knowledge(project).terms
    renames = Renames(
        partial(terms.current, "domain"),
        lambda domain, slot: terms.current("slot", slot, terms.known_id("domain", domain)),
    )
    total, done = len(selection.keys) if selection.keys else chosen.count(), 0
    for chunk in _chunks(chosen, selection.keys):
        progress(min(1, done / max(1, total)), f"Wrote {done:,} dialogues")
        done += len(chunk)
        waiting = Suggestion.objects.filter(transcript__in=chunk if selection.suggestions else [])
        suggested = waiting.defer("facets").in_bulk()
        for transcript, dialogue in revisions.with_labels(
            project, chunk, all_annotators=selection.all_annotators
        ):
            if not selection.suggestions:
                dialogue = dialogue.without_machine_labels()
            elif not dialogue.is_labelled and (row := suggested.get(transcript.pk)):
                dialogue = _with_suggestions(project, transcript, row)
            if project.renames:
                follow_renames(dialogue, renames)
            if dialogue.is_labelled:
                yield dialogue
            elif not selection.labelled_only:
                report.note("Dialogues that nobody has labelled")
                yield dialogue


def _with_suggestions(project: Project, transcript: Transcript, row: Suggestion) -> Dialogue:
    text = transcript.dialogue()
    if row.text_version != transcript.text_version:
        return text
    made = within_layers(project, labels.decode(row.labels, text, knowledge(project).terms))
    return made.with_turns([replace(turn, ranking=None, checked=None) for turn in made.turns])


def start(member: Membership, selection: Selection) -> Job:
    FORMATS.get(selection.format)
    payload = msgspec.to_builtins(selection)
    return queueing.start(member.project, Kind.EXPORT, creator=member.user, payload=payload)


def export_to_storage(run: Run) -> None:
    selection = msgspec.convert(run.job.payload, Selection)
    writer = FORMATS.get(selection.format)
    stem = "-".join(filter(None, [run.project.slug, selection.split]))
    name = stem + (".zip" if writer.several_files else writer.extension)
    with TemporaryDirectory() as scratch:
        path = Path(scratch, name)
        result = export(run.project, selection, path, run.report)
        with path.open("rb") as content:
            stored = default_storage.save(f"exports/{uuid4().hex}", File(content))
        result |= {"name": name, "bytes": path.stat().st_size, "stored": stored}
    with run.finishing(result):
        pass

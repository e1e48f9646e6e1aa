"""The training job: gather trusted labels, have them learned, and publish the model."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from django.db.models import Max

from apps.corpus import revisions, transcripts
from apps.jobs import queueing
from apps.jobs.models import Kind
from apps.jobs.running import Run
from apps.learning import versions
from apps.projects.knowledge import extend_schema, knowledge
from dialoom import Dialogue
from dialoom.engines import Progress
from dialoom.kb import Row
from dialoom.schema import Schema
from dialoom.schema.inference import SchemaObserver

MAX_SCORED = 500


@dataclass
class Lesson:
    """All that training needs, as library objects, so that it can cross to another process."""

    schema: Schema
    tables: dict[str, list[Row]]
    training: list[Dialogue]
    held_out: list[Dialogue]
    folder: Path


Learner = Callable[[Lesson, Progress], dict[str, Any] | None]
"""Saves a model in the lesson's folder, and returns its scores on the held-out dialogues."""


def retrain(run: Run, learn: Learner) -> None:
    project, started = run.project, time.monotonic()
    dialogues, renames = transcripts.published(project), project.renames
    visible = project.revisions.filter(transcript__batch__published=True)
    last_revision = visible.aggregate(last=Max("pk"))["last"]
    training = list(revisions.trusted(project, dialogues.filter(split="train")))
    if not training:
        return
    held_out = list(islice(revisions.trusted(project, dialogues.filter(split="dev")), MAX_SCORED))
    # Links between frames and state are learned from the labels too.
    observer = SchemaObserver()
    for dialogue in training:
        observer.add(dialogue)
    extend_schema(project, observer.schema(values=False))
    seen = {d.name: {slot.name: slot.values for slot in d.slots} for d in observer.schema().domains}
    project.refresh_from_db()
    known = knowledge(project)
    with TemporaryDirectory() as folder:
        lesson = Lesson(known.schema, known.kb.rows_by_domain(), training, held_out, Path(folder))
        scores = learn(lesson, run.report)
        archive = versions.store_archive(project, lesson.folder)
    with run.finishing({"dialogues": len(training)}):
        previous = versions.current_version(project)
        project.model_versions.create(
            number=previous.number + 1 if previous else 1,
            archive=archive,
            dialogues=len(training),
            last_revision=last_revision,
            renames=renames,
            seconds=time.monotonic() - started,
            scores=scores,
            seen_values=msgspec.json.encode(seen),
        )
        queueing.ensure(project, Kind.PRELABEL)
    versions.prune_archives(project)

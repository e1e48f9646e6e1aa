"""The pre-labelling job: bring the suggestions on open work up to date, next in line first."""

import time

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.corpus import transcripts
from apps.corpus.models import Transcript
from apps.jobs import queueing
from apps.jobs.models import Kind, Status
from apps.jobs.running import Run
from apps.learning import suggestions
from apps.learning.models import Suggestion
from apps.learning.versions import current_stamp, current_version
from apps.projects.models import Project

SLICE_SECONDS = 5
"""After this long the job queues its own remainder, so that other projects get their turn."""
HEAD_OF_LINE = 50
LARGEST_BATCH = 256


def prelabel(run: Run) -> None:
    project, deadline = run.project, time.monotonic() + SLICE_SECONDS
    after, stamp, size = run.job.payload.get("after", 0), current_stamp(project), 4
    while time.monotonic() < deadline:
        project.refresh_from_db()
        if current_stamp(project) != stamp:
            after, stamp, size = 0, current_stamp(project), 4
        waiting = _open(project)
        if _training(project):
            # Its model will replace these suggestions, and it needs the processor more.
            waiting = waiting.filter(
                pk__in=list(waiting.values_list("pk", flat=True)[:HEAD_OF_LINE])
            )
        if (version := current_version(project)) and version.renames < project.renames:
            # Stored suggestions have followed the rename, which the model has yet to learn.
            waiting = waiting.filter(suggestion=None)
        batch = list(_stale(waiting.filter(pk__gt=after), stamp)[:size])
        if not batch:
            return
        run.report(0, f"Dialogue {batch[0].name}")
        started = time.monotonic()
        made = suggestions.predict(project, batch)
        with run.holding():
            suggestions.store(made)
        after = batch[-1].pk
        if time.monotonic() - started < 0.25:
            size = min(2 * size, LARGEST_BATCH)
    queueing.ensure(project, Kind.PRELABEL, payload={"after": after})


def _open(project: Project) -> QuerySet[Transcript]:
    unfinished = project.seats.filter(transcript=OuterRef("pk"), done=False)
    return (
        transcripts.published(project)
        .filter(Exists(unfinished))
        .defer("search_text")
        .order_by("pk")
    )


def _stale(waiting: QuerySet[Transcript], stamp: str) -> QuerySet[Transcript]:
    return waiting.filter(
        Q(suggestion=None) | ~Q(suggestion__stamp__in=[stamp, Suggestion.IMPORTED])
    )


def _training(project: Project) -> bool:
    active = [Status.QUEUED, Status.RUNNING]
    return project.jobs.filter(kind=Kind.TRAIN, status__in=active, due__lte=timezone.now()).exists()

"""How far a project is, counted from its rows each time."""

from datetime import datetime
from typing import Any

from django.db.models import Sum
from msgspec import Struct

from apps.annotation.models import Status as WorkStatus
from apps.corpus.models import Transcript
from apps.jobs import queueing
from apps.jobs.models import Kind
from apps.jobs.models import Status as JobStatus
from apps.learning.versions import current_version
from apps.projects.models import Membership, Project

RECENT_SUBMISSIONS = 50


class Model(Struct):
    version: int
    dialogues: int
    """How many it was trained on."""
    seconds: float
    created: datetime
    scores: dict[str, Any] | None
    """On the labelled part of the dev split."""


class Status(Struct):
    total: int
    done: int
    mine: int
    worker_running: bool
    training: bool
    model: Model | None

    @property
    def waiting(self) -> int:
        return self.total - self.done


def status(member: Membership) -> Status:
    project, version = member.project, current_version(member.project)
    # Counted from narrow indexes, since a transcript's row holds all its text.
    removed = project.transcripts.filter(removed=True)
    imported = project.batches.filter(published=True).aggregate(size=Sum("size"))["size"] or 0
    hidden = Transcript.objects.filter(batch__in=project.batches.filter(published=False))
    unfinished = project.seats.filter(done=False).exclude(transcript__in=removed)
    total = imported - removed.count()
    waiting = unfinished.exclude(transcript__in=hidden).values("transcript").distinct().count()
    return Status(
        total,
        max(0, total - waiting),
        project.assignments.filter(user=member.user, status=WorkStatus.SUBMITTED).count(),
        queueing.workers_running(),
        project.jobs.filter(kind=Kind.TRAIN, status=JobStatus.RUNNING).exists(),
        Model(version.number, version.dialogues, version.seconds, version.created, version.scores)
        if version
        else None,
    )


def recent_edit_ratio(project: Project) -> float | None:
    """The edits that people made lately, over those that they would have made unaided."""
    measured = project.revisions.filter(edits__isnull=False).order_by("-pk")
    counts = measured.values_list("edits", "edits_unaided")[:RECENT_SUBMISSIONS]
    unaided = sum(needed or 0 for _, needed in counts)
    return sum(made or 0 for made, _ in counts) / unaided if unaided else None

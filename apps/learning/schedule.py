"""When to retrain."""

from datetime import timedelta

from apps.jobs import queueing
from apps.jobs.models import Kind
from apps.learning.versions import current_version
from apps.projects.models import Project

FIRST_AFTER = 2
GROWTH = 0.05
"""Retraining at this share of new labels keeps the total cost a fixed multiple of the last run."""
PATIENCE = timedelta(minutes=10)
"""How long fewer new labels than that wait."""


def labels_arrived(project: Project) -> None:
    version = current_version(project)
    enough = max(1, round(version.dialogues * GROWTH)) if version else FIRST_AFTER
    news = project.revisions.filter(pk__gt=version.last_revision if version else 0)
    news = news.exclude(transcript__split="test")  # These change neither the model nor its score.
    due = news.values("pk")[:enough].count() == enough
    queueing.ensure(project, Kind.TRAIN, delay=timedelta(0) if due else PATIENCE)


def labels_rearranged(project: Project) -> None:
    """After a rename, or a change in which dialogues may be trained on."""
    queueing.ensure(project, Kind.TRAIN)
    queueing.ensure(project, Kind.PRELABEL)

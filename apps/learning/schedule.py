"""When to retrain."""

from datetime import timedelta

from apps.jobs import queueing
from apps.jobs.models import Kind
from apps.projects.models import Project

FIRST_AFTER = 2
GROWTH = 0.05
"""Retraining at this share of new labels keeps the total cost a fixed multiple of the last run."""
PATIENCE = timedelta(minutes=10)
"""How long fewer new labels than that wait."""


def labels_arrived(project: Project) -> None:
    latest = project.model_versions.order_by("-number").values_list("dialogues", "last_revision")
    trained_on, last_revision = latest.first() or (0, 0)
    enough = max(1, round(trained_on * GROWTH)) if trained_on else FIRST_AFTER
    # Labels on the test split change neither the model nor its score.
    news = project.revisions.filter(pk__gt=last_revision, transcript__split__in=["train", "dev"])
    due = news[enough - 1 :].exists()
    queueing.ensure(project, Kind.TRAIN, delay=timedelta(0) if due else PATIENCE)


def labels_rearranged(project: Project) -> None:
    """After a rename, or a change in which dialogues may be trained on."""
    queueing.ensure(project, Kind.TRAIN)
    queueing.ensure(project, Kind.PRELABEL)

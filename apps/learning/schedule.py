"""When to retrain."""

from datetime import timedelta

from apps.jobs import queueing
from apps.jobs.models import Kind
from apps.learning.versions import latest_training
from apps.projects.models import Project
from apps.web import sql

FIRST_AFTER = 2
GROWTH = 0.05
"""Retraining at this share of new labels keeps the total cost a fixed multiple of the last run."""
PATIENCE = timedelta(minutes=10)
"""How long fewer new labels than that wait."""
# Labels on the test split change neither the model nor its score.
_NEWS = """
SELECT 1 FROM corpus_revision revision
JOIN corpus_transcript transcript ON transcript.id = revision.transcript_id
WHERE revision.project_id = %(project)s AND revision.id > %(after)s
    AND transcript.split IN ('train', 'dev')
LIMIT 1 OFFSET %(skip)s
"""


def labels_arrived(project: Project) -> None:
    _, trained_on, last_revision = latest_training(project)
    enough = max(1, round(trained_on * GROWTH)) if trained_on else FIRST_AFTER
    due = sql.first_row(_NEWS, project=project.pk, after=last_revision, skip=enough - 1)
    queueing.ensure(project, Kind.TRAIN, delay=timedelta(0) if due else PATIENCE)


def labels_rearranged(project: Project) -> None:
    """After a rename, or a change in which dialogues may be trained on."""
    queueing.ensure(project, Kind.TRAIN)
    queueing.ensure(project, Kind.PRELABEL)

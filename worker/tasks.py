"""The one Celery task: claim a job's row, and do what its kind says."""

from collections.abc import Callable

from celery import shared_task
from celery.worker import state
from django.db import close_old_connections

from apps.exchange import exporting, uploads
from apps.jobs import running
from apps.jobs.models import Kind
from apps.jobs.queueing import TASK
from apps.learning.prelabelling import prelabel
from apps.learning.training import Lesson, retrain
from dialoom.engines import Progress
from worker import learner


def _learn(lesson: Lesson, progress: Progress) -> learner.Scores:
    return learner.learn_in_child(
        progress, lesson.schema, lesson.tables, lesson.training, lesson.held_out, lesson.folder
    )


WORK: dict[str, Callable[[running.Run], object]] = {
    Kind.PREVIEW: uploads.preview,
    Kind.IMPORT: uploads.import_uploads,
    Kind.EXPORT: exporting.export_to_storage,
    Kind.PRELABEL: prelabel,
    Kind.TRAIN: lambda run: retrain(run, _learn),
}


@shared_task(name=TASK)
def run_job(job_id: int) -> None:
    close_old_connections()
    if run := running.claim(job_id, stopping=lambda: state.should_stop is not None):
        running.perform(run, WORK[run.job.kind])

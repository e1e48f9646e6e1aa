"""Asking for work to be done. A message only wakes a worker, so losing one loses nothing."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from apps.accounts.models import User
from apps.jobs.models import QUEUES, Heartbeat, Job, Kind, Status
from apps.projects.models import Project

TASK = "dialoom.run_job"
_WAITING = "SELECT * FROM jobs_job WHERE project_id = %s AND kind = %s AND absorbing"
logger = logging.getLogger(__name__)
# A thread of its own, so that a slow or absent broker never holds up a request.
_sender = ThreadPoolExecutor(max_workers=1, thread_name_prefix="job-sender")


def _queue_for(kind: Kind) -> str:
    return next(queue for queue, kinds in QUEUES.items() if kind in kinds)


def start(project: Project, kind: Kind, *, creator: User, payload: dict[str, Any]) -> Job:
    job = project.jobs.create(
        kind=kind, queue=_queue_for(kind), creator=creator, payload=payload, sent=timezone.now()
    )
    announce(job.pk, job.queue)
    return job


def ensure(
    project: Project,
    kind: Kind,
    *,
    delay: timedelta = timedelta(0),
    payload: dict[str, Any] | None = None,
) -> None:
    """See that a job of this kind starts within ``delay``. Repeated requests share one job."""
    now = timezone.now()
    timing = {"due": now + delay, "sent": None if delay else now}
    job, created = _waiting_job(project, kind, payload=payload or {}, **timing)
    if not created and job.payload and not payload:
        Job.objects.filter(pk=job.pk, absorbing=True).update(payload={})
    hurried = not created and job.due > now + delay
    if hurried:
        Job.objects.filter(pk=job.pk, absorbing=True).update(**timing)
    if (created or hurried) and not delay:
        announce(job.pk, job.queue)


def _waiting_job(project: Project, kind: Kind, **fields: Any) -> tuple[Job, bool]:
    """Not ``get_or_create``: a worker may claim a rival's job before that has read it."""
    while True:
        for job in Job.objects.raw(_WAITING, [project.pk, kind]):
            return job, False
        with suppress(IntegrityError), transaction.atomic():
            job = project.jobs.create(kind=kind, absorbing=True, queue=_queue_for(kind), **fields)
            return job, True


def announce(job_id: int, queue: str) -> None:
    if settings.JOB_BROKER:
        transaction.on_commit(lambda: _sender.submit(_send, job_id, queue))


def announce_due(jobs: QuerySet[Job]) -> None:
    now = timezone.now()
    due = jobs.filter(status=Status.QUEUED, due__lte=now).exclude(queue="").order_by("pk")
    for job_id, queue in due.values_list("pk", "queue"):
        Job.objects.filter(pk=job_id).update(sent=now)
        announce(job_id, queue)


def _send(job_id: int, queue: str) -> None:
    try:
        import_string(settings.JOB_BROKER).send_task(TASK, [job_id], queue=queue, retry=False)
    except Exception as error:
        logger.warning("Job %s waits until the broker answers: %s", job_id, error)


def cancel(job: Job) -> None:
    """A running job stops at its next report, and cannot finish."""
    Job.objects.filter(pk=job.pk, status__in=[Status.QUEUED, Status.RUNNING]).update(
        status=Status.CANCELLED, absorbing=False, finished=timezone.now()
    )


def workers_running() -> bool:
    recently = timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    return Heartbeat.objects.filter(seen__gt=recently).count() >= len(QUEUES)

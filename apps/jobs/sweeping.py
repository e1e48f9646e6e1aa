"""Putting right what a killed worker or a lost message left behind."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone

from apps.jobs.models import Heartbeat, Job, Kind, Status
from apps.jobs.queueing import announce_due

MAX_DEATHS = 3


def recover_abandoned() -> None:
    now = timezone.now()
    abandoned = Job.objects.filter(status=Status.RUNNING, lease_until__lt=now)
    if not abandoned.exists():
        return
    abandoned.filter(queue="").update(status=Status.CANCELLED, finished=now)
    abandoned.filter(deaths__gte=MAX_DEATHS).update(
        status=Status.FAILED,
        finished=now,
        error="The worker died each time it tried this job. It may be short of memory.",
    )
    abandoned.update(status=Status.QUEUED, sent=None, deaths=F("deaths") + 1)


def sweep(queues: Sequence[str], *, starting: bool = False) -> None:
    now = timezone.now()
    for queue in queues:
        Heartbeat.objects.update_or_create(queue=queue, defaults={"seen": now})
    recover_abandoned()
    unanswered = Q(sent=None) | Q(sent__lt=now - timedelta(seconds=settings.JOB_LEASE_SECONDS))
    announce_due(Job.objects.filter(Q() if starting else unanswered, queue__in=queues))


def forget_routine_jobs() -> None:
    """Training and pre-labelling run all day, and their rows say nothing once they are over."""
    yesterday = timezone.now() - timedelta(days=1)
    Job.objects.filter(kind__in=[Kind.PRELABEL, Kind.TRAIN], finished__lt=yesterday).delete()

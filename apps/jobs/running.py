"""Running a job exactly once: claim its row, hold a lease, and finish only while holding it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import (
    DatabaseError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    connection,
    transaction,
)
from django.db.models import F
from django.utils import timezone

from apps.jobs.models import Job, Status
from apps.jobs.queueing import announce_due
from dialoom import DialoomError

REPORT_INTERVAL = 0.3


class Stopped(Exception):
    """The job was cancelled or given to another worker, or this worker is shutting down."""


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


class Run:
    """One worker's hold on one job."""

    def __init__(self, job: Job, stopping: Callable[[], bool]) -> None:
        self.job = job
        self.project = job.project
        self._stopping = stopping
        self._held = Job.objects.filter(pk=job.pk, status=Status.RUNNING, attempt=job.attempt)
        self._reported = 0.0

    def report(self, share: float, step: str) -> None:
        """Record progress, a few times a second at most. Raises ``Stopped`` to end the work."""
        if self._stopping():
            raise Stopped
        if time.monotonic() - self._reported >= REPORT_INTERVAL:
            self._reported = time.monotonic()
            if not self._held.update(progress=share, step=step[:200].replace("\0", "")):
                raise Stopped

    @contextmanager
    def holding(self) -> Iterator[None]:
        """A transaction that runs only if the job is still ours, and keeps it ours meanwhile."""
        with transaction.atomic():
            if not self._held.update(lease_until=_lease_end()):
                raise Stopped
            yield

    @contextmanager
    def finishing(self, result: dict[str, Any]) -> Iterator[None]:
        """Commit the job's visible effects and its end together."""
        with self.holding():
            yield
            self._end(Status.DONE, result=result, progress=1)

    def keep(self, result: dict[str, Any]) -> None:
        """Record what was found, even if the job then fails."""
        self._held.update(result=result)

    def _end(self, status: Status, **fields: Any) -> None:
        self._held.update(status=status, finished=timezone.now(), step="", **fields)

    @contextmanager
    def supervised(self) -> Iterator[None]:
        """Keep the lease while the body runs, and record how it ended."""
        finished = threading.Event()
        threading.Thread(target=self._keep_lease, args=[finished], daemon=True).start()
        try:
            yield
            self._end(Status.DONE, progress=1)
        except (Stopped, KeyboardInterrupt):
            self._held.update(status=Status.QUEUED if self.job.queue else Status.CANCELLED)
            raise
        except DialoomError as error:
            self._end(Status.FAILED, error=str(error).replace("\0", ""))
            raise
        except (OperationalError, InterfaceError):
            raise  # Likely to pass: the lease runs out, and the sweeper tries again.
        except Exception:
            self._end(
                Status.FAILED, error="The job failed unexpectedly. The server's log says why."
            )
            raise
        finally:
            finished.set()

    def _keep_lease(self, finished: threading.Event) -> None:
        while not finished.wait(settings.JOB_LEASE_SECONDS / 5):
            with suppress(DatabaseError):
                self._held.update(lease_until=_lease_end())
            connection.close()


def claim(job_id: int, stopping: Callable[[], bool] = lambda: False) -> Run | None:
    """``None`` if the job is taken or over, or must wait for one of its kind in its project."""
    waiting = Job.objects.filter(pk=job_id, status=Status.QUEUED, due__lte=timezone.now())
    with suppress(IntegrityError), transaction.atomic():
        if waiting.update(
            status=Status.RUNNING,
            absorbing=False,
            attempt=F("attempt") + 1,
            lease_until=_lease_end(),
        ):
            return Run(Job.objects.select_related("project").get(pk=job_id), stopping)
    return None


def perform(run: Run, work: Callable[[Run], object]) -> None:
    """Run claimed work in a worker, where a failure is for the job's row to tell."""
    with suppress(Stopped, DialoomError), run.supervised():
        work(run)
    announce_due(Job.objects.filter(project=run.project, kind=run.job.kind))

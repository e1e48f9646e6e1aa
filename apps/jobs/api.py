from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import path
from msgspec import Struct
from rest_framework.request import Request

from apps.jobs import queueing
from apps.jobs.models import Job, Kind
from apps.projects.access import member_of
from apps.projects.models import Membership
from apps.web.api import endpoint


class JobState(Struct):
    job: int
    kind: str
    status: str
    progress: float
    step: str
    error: str
    result: dict[str, Any]


def describe(job: Job) -> JobState:
    return JobState(job.pk, job.kind, job.status, job.progress, job.step, job.error, job.result)


def own_job(request: HttpRequest, job_id: int, **lookup: Any) -> tuple[Membership, Job]:
    """A job, for a member who could have started it."""
    job = get_object_or_404(Job, pk=job_id, **lookup)
    return member_of(
        request, job.project_id, "export" if job.kind == Kind.EXPORT else "manage"
    ), job


@endpoint("GET")
def job_state(request: Request, job: int) -> JobState:
    """A job's progress, and its result or error once it has ended."""
    return describe(own_job(request, job)[1])


@endpoint("POST")
def cancel_job(request: Request, job: int) -> None:
    """Stop a job. An import that is stopped adds nothing."""
    queueing.cancel(own_job(request, job)[1])


urlpatterns = [
    path("jobs/<int:job>", job_state, name="job-state"),
    path("jobs/<int:job>/cancel", cancel_job, name="cancel-job"),
]

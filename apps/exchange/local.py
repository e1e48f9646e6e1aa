"""An import of files on this machine, run in the caller's own process."""

import time
from typing import Any

from apps.accounts.users import owner
from apps.exchange import importing
from apps.exchange.survey import Order, surveyed
from apps.jobs import queueing, running, sweeping
from apps.jobs.models import Kind
from apps.projects import team
from apps.projects.models import Project
from dialoom import DialoomError
from dialoom.engines import Progress


def import_files(slug: str, order: Order, progress: Progress) -> dict[str, Any]:
    """The project is made if need be, but only once the files have proved sound."""
    team.check_slug(slug)
    with surveyed(order, progress) as survey:
        project = Project.objects.filter(slug=slug).first()
        project = project or team.create_project(slug=slug, manager=owner())
        run = _claim_import(project, progress)
        try:
            with run.supervised():
                return importing.store(run, survey, progress)
        except running.Stopped:
            raise DialoomError("The import was cancelled, and added nothing.") from None


def _claim_import(project: Project, progress: Progress) -> running.Run:
    job = project.jobs.create(kind=Kind.IMPORT)
    try:
        while (run := running.claim(job.pk)) is None:
            job.refresh_from_db()
            if not job.is_active:
                raise DialoomError("The import was cancelled, and added nothing.")
            progress(0, "Waiting for another import into this project")
            sweeping.recover_abandoned()
            time.sleep(0.5)
    except KeyboardInterrupt:
        queueing.cancel(job)
        raise
    return run

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from apps.exchange import exporting, uploads
from apps.exchange.forms import ExportForm, ReadingForm
from apps.jobs import queueing
from apps.jobs.api import own_job
from apps.jobs.models import Job, Kind
from apps.projects.access import member_of
from dialoom import DialoomError

RECENT = 10


@login_required
def upload(request: HttpRequest, project: str) -> HttpResponse:
    member = member_of(request, project, "manage")
    if request.method == "POST":
        try:
            kept = uploads.keep({name: request.FILES.getlist(name) for name in uploads.PURPOSES})
            job = uploads.start(member, kept, uploads.Reading(preview=True))
            return redirect("import-job", project, job.pk)
        except DialoomError as error:
            messages.error(request, str(error))
    jobs = member.project.jobs.filter(kind=Kind.IMPORT).order_by("-pk")[:RECENT]
    recent = [(job, uploads.details(job)[0]) for job in jobs]
    context = {"member": member, "recent": recent, "limit": settings.MAX_UPLOAD_SIZE}
    return render(request, "exchange/upload.html", context)


def _reading_form(request: HttpRequest, job: Job) -> ReadingForm:
    reading = uploads.details(job)[1]
    table = job.result.get("columns") or job.result.get("table") or {}
    columns = table.get("guess", {}) | (reading.columns or {})
    return ReadingForm(
        request.POST or None,
        initial={**columns, "mode": reading.mode, "format": reading.format},
        headers=table.get("headers") or list(filter(None, columns.values())),
        speakers=dict(job.result.get("speakers", ())),
        guessed=not reading.columns and "table" in job.result,
    )


@login_required
def import_job(request: HttpRequest, project: str, job: int) -> HttpResponse:
    kinds = [Kind.PREVIEW, Kind.IMPORT]
    member, found = own_job(request, job, project__slug=project, kind__in=kinds)
    (files, earlier), form = uploads.details(found), _reading_form(request, found)
    if form.is_valid() and files:
        try:
            started = uploads.start(
                member, files, form.reading(earlier, preview="import" not in request.POST)
            )
            return redirect("import-job", project, started.pk)
        except DialoomError as error:
            messages.error(request, str(error))
    context = {
        "member": member,
        "job": found,
        "files": files,
        "tables": list(found.result.get("tables", {}).items()),
        "form": form,
        "worker_running": queueing.workers_running(),
    }
    return render(request, "exchange/import.html", context)


@login_required
def export(request: HttpRequest, project: str) -> HttpResponse:
    member = member_of(request, project, "export")
    form = ExportForm(request.POST or None)
    if form.is_valid():
        exporting.start(member, form.selection())
        return redirect("export", project)
    jobs = list(member.project.jobs.filter(kind=Kind.EXPORT).order_by("-pk")[:RECENT])
    context = {
        "member": member,
        "form": form,
        "jobs": jobs,
        "busy": any(job.is_active for job in jobs),
        "worker_running": queueing.workers_running(),
    }
    return render(request, "exchange/export.html", context)


@require_POST
@login_required
def cancel(request: HttpRequest, project: str, job: int) -> HttpResponse:
    found = own_job(request, job, project__slug=project)[1]
    queueing.cancel(found)
    if found.kind == Kind.EXPORT:
        return redirect("export", project)
    return redirect("import-job", project, job)


urlpatterns = [
    path("projects/<slug:project>/import", upload, name="import"),
    path("projects/<slug:project>/import/<int:job>", import_job, name="import-job"),
    path("projects/<slug:project>/export", export, name="export"),
    path("projects/<slug:project>/jobs/<int:job>/cancel", cancel, name="cancel"),
]

import msgspec
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404
from django.urls import path
from django.utils.translation import gettext as _
from rest_framework.request import Request

from apps.exchange import exporting, uploads
from apps.exchange.exporting import Selection
from apps.exchange.uploads import Reading
from apps.jobs.api import JobState, describe, own_job
from apps.jobs.models import Kind, Status
from apps.projects.access import member_of
from apps.web.api import endpoint
from dialoom import InputError

_FILE = {"type": "string", "format": "binary"}
_UPLOAD_FORM = {
    "type": "object",
    "properties": {
        "files": {"type": "array", "items": _FILE},
        "kb": {"type": "array", "items": _FILE},
        "schema": _FILE,
        "as": {"type": "string", "enum": ["labels", "suggestions", "text"]},
        "format": {"type": "string"},
        "columns": {"type": "string", "description": "JSON: our field to the table's header"},
        "speakers": {"type": "string", "description": "JSON: a name to user or system"},
        "preview": {"type": "boolean"},
    },
}


@endpoint("POST", form=_UPLOAD_FORM)
def start_import(request: Request, project: str) -> JobState:
    """Upload files and import them, all or nothing. With `preview`, only say what they hold."""
    member = member_of(request, project, "manage")
    fields: dict[str, object] = {key: value for key, value in request.POST.dict().items() if value}
    try:
        for name in fields.keys() & {"columns", "speakers"}:
            fields[name] = msgspec.json.decode(request.POST[name])
        reading = msgspec.convert(fields, Reading, strict=False)
    except msgspec.DecodeError as error:
        raise InputError(str(error), place="request") from None
    kept = uploads.keep({name: request.FILES.getlist(name) for name in uploads.PURPOSES})
    return describe(uploads.start(member, kept, reading))


@endpoint("POST")
def import_previewed(request: Request, job: int, body: Reading) -> JobState:
    """Import the files of a preview, or preview them again with other settings."""
    member, earlier = own_job(request, job, kind=Kind.PREVIEW)
    return describe(uploads.start(member, uploads.details(earlier)[0], body))


@endpoint("POST")
def start_export(request: Request, project: str, body: Selection) -> JobState:
    """Write people's and imported labels to a file, to download when the job is done."""
    return describe(exporting.start(member_of(request, project, "export"), body))


@endpoint("GET")
def download(request: Request, job: int) -> FileResponse:
    """The file of a finished export."""
    result = own_job(request, job, kind=Kind.EXPORT, status=Status.DONE)[1].result
    if not default_storage.exists(result["stored"]):
        raise Http404(_("This export has expired. Make it again."))
    return FileResponse(
        default_storage.open(result["stored"]),
        as_attachment=True,
        filename=result["name"],
        content_type="application/octet-stream",
    )


urlpatterns = [
    path("projects/<slug:project>/imports", start_import),
    path("projects/<slug:project>/exports", start_export),
    path("jobs/<int:job>/import", import_previewed),
    path("jobs/<int:job>/download", download, name="download"),
]

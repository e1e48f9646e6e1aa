"""Imports from the browser and the API: the files wait in storage, and a worker reads them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import Any, Literal
from uuid import uuid4

import msgspec
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from msgspec import Struct, field

from apps.exchange import importing
from apps.exchange.effects import note_effects
from apps.exchange.survey import Mode, Order, surveyed
from apps.jobs import queueing
from apps.jobs.models import Job, Kind
from apps.jobs.running import Run
from apps.projects.knowledge import knowledge
from apps.projects.models import Membership
from dialoom import DialoomError, InputError
from dialoom.dialogue import Speaker
from dialoom.formats import FORMATS, ColumnsError, Report
from dialoom.kb import KnowledgeBase
from dialoom.schema.merging import combined

Purpose = Literal["files", "schema", "kb"]
PURPOSES: tuple[Purpose, ...] = ("files", "schema", "kb")
SAMPLE_TURNS = 6
MAX_NAME_LENGTH = 60


class Reading(Struct):
    """How the files are to be read."""

    mode: Mode = field(default="labels", name="as")
    format: str | None = None
    columns: dict[str, str] | None = None
    preview: bool = False
    speakers: dict[str, Speaker] | None = None


class Upload(Struct):
    purpose: Purpose
    name: str
    stored: str


class _Payload(Struct):
    reading: Reading
    uploads: list[Upload]


def keep(files: dict[Purpose, Sequence["UploadedFile[bytes]"]]) -> list[Upload]:
    if not any(files.values()):
        raise DialoomError(_("Choose at least one file."))
    return [
        Upload(purpose, file.name or "upload", default_storage.save(f"uploads/{uuid4().hex}", file))
        for purpose, given in files.items()
        for file in given
    ]


def start(member: Membership, uploads: list[Upload], reading: Reading) -> Job:
    if reading.format:
        FORMATS.get(reading.format)
    if not all(default_storage.exists(upload.stored) for upload in uploads):
        raise DialoomError(
            _("These files are imported already, or have expired. Upload them again.")
        )
    return queueing.start(
        member.project,
        Kind.PREVIEW if reading.preview else Kind.IMPORT,
        creator=member.user,
        payload=msgspec.to_builtins(_Payload(reading, uploads)),
    )


def details(job: Job) -> tuple[list[Upload], Reading]:
    if not job.queue:
        return [], Reading()
    payload = msgspec.convert(job.payload, _Payload)
    return payload.uploads, payload.reading


@contextmanager
def _fetched(job: Job) -> Iterator[Order]:
    """The files under their own names, which say a table's domain and show in messages."""
    uploads, reading = details(job)
    paths: dict[Purpose, list[Path]] = {purpose: [] for purpose in PURPOSES}
    with TemporaryDirectory() as scratch:
        for number, upload in enumerate(uploads):
            fits = len(upload.name.encode()) < 4 * MAX_NAME_LENGTH
            path = Path(
                scratch, str(number), upload.name if fits else upload.name[-MAX_NAME_LENGTH:]
            )
            path.parent.mkdir()
            if not default_storage.exists(upload.stored):
                raise DialoomError("These files are imported already, or have expired.")
            with default_storage.open(upload.stored) as source, path.open("wb") as target:
                copyfileobj(source, target)
            paths[upload.purpose].append(path)
        schema = next(iter(paths["schema"]), None)
        yield Order(
            paths["files"],
            reading.mode,
            reading.format,
            reading.columns,
            schema,
            paths["kb"],
            reading.speakers,
        )


def _choices(report: Report) -> dict[str, Any]:
    """The guesses that a person can overrule."""
    table = {"headers": report.headers, "guess": report.columns}
    return {"table": table, "speakers": list(report.speakers.items())}


def preview(run: Run) -> None:
    """Says what the files hold, or else which columns need mapping."""
    result: dict[str, Any]
    report = Report()
    try:
        with _fetched(run.job) as order, surveyed(order, run.report, report) as survey:
            note_effects(run.project, survey)
            is_first = not knowledge(run.project).schema.domains
            schema = combined(survey.schemas, KnowledgeBase(survey.tables if is_first else {}))
            result = {
                "dialogues": survey.dialogues,
                "turns": survey.turns,
                "labelled": survey.labelled,
                "formats": survey.report.formats,
                "tables": {domain: len(rows) for domain, rows in survey.tables.items()},
                "domains": [domain.name for domain in schema.domains],
                "intents": [intent.name for intent in schema.intents],
                "labels": schema.labels,
                **_choices(report),
                "notes": survey.report.lines(),
                "sample": [each.with_turns(each.turns[:SAMPLE_TURNS]) for each in survey.sample],
            }
    except ColumnsError as error:
        asked = {"headers": error.headers, "guess": error.guess, "sample": error.sample}
        result = {"columns": {"cause": str(error), **asked}}
    except InputError:
        run.keep(_choices(report))
        raise
    with run.finishing(msgspec.to_builtins(result)):
        pass


def import_uploads(run: Run) -> None:
    with (
        _fetched(run.job) as order,
        surveyed(order, lambda share, step: run.report(share / 2, step)) as survey,
    ):
        importing.store(run, survey, lambda share, step: run.report((1 + share) / 2, step))
    for upload in details(run.job)[0]:
        default_storage.delete(upload.stored)

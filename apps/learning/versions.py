"""A project's trained models: keeping them, and loading the current one."""

import shutil
import threading
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import uuid4
from zipfile import ZipFile

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage

from apps.learning.models import ModelVersion
from apps.projects.knowledge import knowledge
from apps.projects.models import Project
from apps.web import sql
from dialoom.engines import Engine, create_engine, load_model

ARCHIVES_KEPT = 5
ENGINES_KEPT = 8
_LATEST = """
SELECT number, dialogues, last_revision FROM learning_modelversion
WHERE project_id = %(project)s ORDER BY number DESC LIMIT 1
"""


def current_version(project: Project) -> ModelVersion | None:
    return project.model_versions.defer("seen_values").order_by("-number").first()


def seen_values(project: Project) -> dict[str, dict[str, list[str]]]:
    latest = project.model_versions.order_by("-number").values_list("seen_values", flat=True)
    return msgspec.json.decode(latest.first() or b"{}", type=dict[str, dict[str, list[str]]])


class Training(NamedTuple):
    number: int = 0
    dialogues: int = 0
    last_revision: int = 0


def latest_training(project: Project) -> Training:
    return Training(*sql.first_row(_LATEST, project=project.pk) or ())


def current_stamp(project: Project) -> str:
    """Differs whenever the project's suggestions would."""
    return f"{latest_training(project).number}:{project.edition.hex}"


def store_archive(project: Project, folder: Path) -> str:
    with TemporaryDirectory() as scratch:
        archive = Path(shutil.make_archive(f"{scratch}/model", "zip", folder))
        with archive.open("rb") as content:
            return default_storage.save(f"models/{project.pk}/{uuid4().hex}.zip", File(content))


def prune_archives(project: Project) -> None:
    for version in project.model_versions.exclude(archive="").order_by("-number")[ARCHIVES_KEPT:]:
        version.archive.delete()


@dataclass
class _Loaded:
    lock: threading.Lock = field(default_factory=threading.Lock)
    stamp: str = ""
    engine: Engine | None = None


_loaded: dict[int, _Loaded] = {}


def current_engine(project: Project) -> tuple[Engine, str]:
    """The engine and its stamp, loaded once in each process."""
    stamp = current_stamp(project)
    loaded = _loaded.setdefault(project.pk, _Loaded())
    for oldest in list(_loaded)[:-ENGINES_KEPT]:
        _loaded.pop(oldest, None)
    with loaded.lock:
        if loaded.engine is None or loaded.stamp != stamp:
            loaded.engine, loaded.stamp = _load(project), stamp
        return loaded.engine, stamp


def _load(project: Project) -> Engine:
    known, version = knowledge(project), current_version(project)
    if version is None:
        return create_engine("auto", known.schema, known.kb)
    with TemporaryDirectory() as folder, version.archive.open("rb") as content:
        ZipFile(content).extractall(folder)
        return load_model(folder, known.schema, known.kb)

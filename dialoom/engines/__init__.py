"""Engines by name, and the model folder that holds a trained one."""

import json
from pathlib import Path

import msgspec

from dialoom.engines.base import Engine, Progress
from dialoom.errors import InputError
from dialoom.kb import KnowledgeBase, Row
from dialoom.plugins import Family
from dialoom.schema import Schema

__all__ = ["ENGINES", "Engine", "Progress", "create_engine", "load_model", "save_model"]

ENGINES = Family[type[Engine]](
    "engine",
    {
        "auto": "dialoom.engines.auto:AutoEngine",
        "fast": "dialoom.engines.fast.engine:FastEngine",
        "matcher": "dialoom.engines.matcher:Matcher",
    },
)
MODEL_VERSION = 1
_MANIFEST = "model.json"


class _Manifest(msgspec.Struct):
    dialoom_model: int
    engine: str = ""


def create_engine(name: str, schema: Schema, kb: KnowledgeBase) -> Engine:
    return ENGINES.get(name)(schema, kb)


def save_model(engine: Engine, folder: str | Path) -> None:
    """Write everything that ``load_model`` needs. The folder is made if need be."""
    folder = Path(folder)
    (folder / "engine").mkdir(parents=True, exist_ok=True)
    # The manifest comes last, so that a half-written folder is never taken for a model.
    (folder / _MANIFEST).unlink(missing_ok=True)
    engine.save(folder / "engine")
    (folder / "schema.json").write_bytes(msgspec.json.encode(engine.schema))
    (folder / "kb.json").write_bytes(msgspec.json.encode(engine.kb.rows_by_domain()))
    manifest = msgspec.to_builtins(_Manifest(MODEL_VERSION, engine.name))
    (folder / _MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")


def load_model(
    folder: str | Path, schema: Schema | None = None, kb: KnowledgeBase | None = None
) -> Engine:
    """A schema or KB that is given takes the place of the one that was saved."""
    folder = Path(folder)
    if not (folder / _MANIFEST).is_file():
        raise InputError(f"not a model folder: it has no {_MANIFEST}", file=str(folder))
    try:
        manifest = msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=_Manifest)
        if manifest.dialoom_model != MODEL_VERSION:
            newer = manifest.dialoom_model > MODEL_VERSION
            remedy = "upgrade Dialoom" if newer else "train it again"
            cause = f"the model has version {manifest.dialoom_model}, not {MODEL_VERSION}; {remedy}"
            raise InputError(cause, file=str(folder))
        if schema is None:
            schema = msgspec.json.decode((folder / "schema.json").read_bytes(), type=Schema)
        if kb is None:
            tables = (folder / "kb.json").read_bytes()
            kb = KnowledgeBase(msgspec.json.decode(tables, type=dict[str, list[Row]]))
        return ENGINES.get(manifest.engine).load(folder / "engine", schema, kb)
    except (OSError, ValueError, KeyError, msgspec.DecodeError) as error:
        raise InputError(f"the model is damaged: {error}", file=str(folder)) from error

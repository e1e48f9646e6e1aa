"""Schemas and knowledge bases as files."""

import msgspec

from dialoom.formats import read
from dialoom.formats.discovery import PathName
from dialoom.formats.kb_files import read_kb
from dialoom.schema.model import Schema

__all__ = ["read_kb", "read_schema", "write_schema"]


def read_schema(path: PathName) -> Schema:
    from dialoom.schema.inference import infer_schema

    return infer_schema(read(path))


def write_schema(schema: Schema) -> str:
    """Our schema file, as YAML."""
    import yaml

    content = msgspec.to_builtins(schema)
    return yaml.safe_dump(content, allow_unicode=True, sort_keys=False, default_flow_style=False)

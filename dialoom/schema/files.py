"""Schemas and knowledge bases as files."""

from contextlib import ExitStack
from functools import reduce

import msgspec

from dialoom.errors import InputError
from dialoom.formats import Report, read
from dialoom.formats.discovery import PathName, discover
from dialoom.formats.kb_files import read_kb
from dialoom.formats.yaml_files import dump_yaml
from dialoom.schema.inference import infer_schema
from dialoom.schema.layouts import is_own_schema, schema_in
from dialoom.schema.merging import merged
from dialoom.schema.model import Schema

__all__ = ["is_schema_file", "read_kb", "read_schema", "write_schema"]


def read_schema(path: PathName) -> Schema:
    """What a schema file states, or else what the dialogues in a file or folder use."""
    with ExitStack() as stack:
        sources = discover(path, Report(), stack)
        if len(sources) == 1 and (schema := schema_in(sources[0])) is not None:
            return schema
    report = Report()
    inferred = infer_schema(read(path, report=report))
    schema = reduce(merged, filter(None, (report.schema, inferred)))
    if schema == Schema():
        raise InputError("it holds neither a schema nor any labels", file=sources[0].name)
    return schema


def is_schema_file(path: PathName) -> bool:
    """Whether it is in our own layout, which alone states all that a schema can say."""
    with ExitStack() as stack:
        sources = discover(path, Report(), stack)
        return len(sources) == 1 and is_own_schema(sources[0])


def write_schema(schema: Schema) -> str:
    """Our schema file, as YAML."""
    return dump_yaml(msgspec.to_builtins(schema))

"""The first pass of an import: read and check everything, and touch no table."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Literal

import msgspec

from dialoom import Dialogue
from dialoom.dialogue import Speaker
from dialoom.engines import Progress
from dialoom.formats import Report, read
from dialoom.kb import Row
from dialoom.schema import Schema
from dialoom.schema.files import is_schema_file, read_kb, read_schema
from dialoom.schema.inference import SchemaObserver
from dialoom.validation import validate_names

Mode = Literal["labels", "suggestions", "text"]
SAMPLE_SIZE = 3


@dataclass
class Order:
    """What somebody asked to have imported."""

    files: Sequence[Path]
    mode: Mode = "labels"
    format: str | None = None
    columns: Mapping[str, str] | None = None
    schema: Path | None = None
    kb: Sequence[Path] = ()
    speakers: Mapping[str, Speaker] | None = None


@dataclass
class Survey:
    mode: Mode
    spool: IO[bytes]
    report: Report = field(default_factory=Report)
    schemas: list[Schema | None] = field(default_factory=list)
    own_schema: Schema | None = None
    """The schema that was given, if it is in our own layout."""
    tables: dict[str, list[Row]] = field(default_factory=dict)
    sample: list[Dialogue] = field(default_factory=list)
    dialogues: int = 0
    turns: int = 0
    labelled: int = 0
    has_graphs: bool = False

    @property
    def revises_schema(self) -> bool:
        """Our schema file, brought with no dialogues, has been edited and has the say."""
        return self.own_schema is not None and not self.dialogues

    def replay(self) -> Iterator[Dialogue]:
        self.spool.seek(0)
        return map(msgspec.json.Decoder(Dialogue).decode, self.spool)

    def add(self, dialogue: Dialogue) -> None:
        self.dialogues += 1
        self.turns += len(dialogue.turns)
        self.labelled += dialogue.is_labelled
        self.has_graphs |= any(turn.graph for turn in dialogue.turns)
        if len(self.sample) < SAMPLE_SIZE:
            self.sample.append(dialogue)
        kept = dialogue.unlabelled() if self.mode == "text" else dialogue
        self.spool.write(msgspec.json.encode(kept) + b"\n")


@contextmanager
def surveyed(order: Order, progress: Progress, report: Report | None = None) -> Iterator[Survey]:
    """The dialogues wait in a temporary file, so that a corpus need not fit in memory."""
    declared = read_schema(order.schema) if order.schema else None
    tables = read_kb(order.kb).rows_by_domain()
    with TemporaryFile() as spool:
        survey, observer = Survey(order.mode, spool, report or Report()), SchemaObserver()
        report = survey.report
        if order.files:
            for dialogue in read(
                order.files,
                order.format,
                report=report,
                columns=order.columns,
                speakers=order.speakers,
            ):
                observer.add(dialogue)
                survey.add(dialogue)
                progress(report.progress, f"Read {survey.dialogues:,} dialogues")
        survey.schemas = [declared, report.schema, observer.schema(values=order.mode != "text")]
        survey.own_schema = declared if order.schema and is_schema_file(order.schema) else None
        survey.tables = {**report.kb, **tables}
        validate_names(*survey.tables)
        yield survey

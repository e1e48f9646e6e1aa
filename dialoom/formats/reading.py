"""From paths to checked dialogues."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from dialoom.dialogue import Dialogue, Speaker
from dialoom.errors import InputError
from dialoom.formats import limits
from dialoom.formats.base import Format
from dialoom.formats.discovery import Paths, discover
from dialoom.formats.registry import FORMATS
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.speakers import SPLITS
from dialoom.validation import validate

COMPANIONS = frozenset(
    {
        *("schema.json", "ontology.json", "domain.yml", "domain.yaml"),
        *("dialog_acts.json", "dialogue_acts.json", "system_acts.json", "seq.out", "label"),
    }
)


def read(
    paths: Paths,
    format: str | None = None,
    *,
    report: Report | None = None,
    columns: Mapping[str, str] | None = None,
    speakers: Mapping[str, Speaker] | None = None,
) -> Iterator[Dialogue]:
    """The dialogues in files, folders and archives, one at a time.

    Each file's format is recognised unless ``format`` names it. ``columns`` maps our fields to a
    table's headers, or to ``""`` for none; ``speakers`` maps names to ``user`` or ``system``. Bad
    input raises ``InputError`` when the reading reaches it.
    """
    report = Report() if report is None else report
    with ExitStack() as stack:
        sources = discover(paths, report, stack)
        for source in sources:
            source.columns, source.speakers = columns, speakers
        chosen = _choose(sources, FORMATS.get(format)() if format else None)
        total, done, count = sum(source.size for source, _ in chosen) or 1, 0, 0
        for source, reader in chosen:
            if reader.name not in report.formats:
                report.formats.append(reader.name)
            source.used = True
            before = count
            with source.blamed():
                source.on_progress = partial(_advance, report, done / total, source.size / total)
                for dialogue in reader.read(source):
                    _finish(dialogue, source, mend_spans=reader.name != "jsonl")
                    count += 1
                    yield dialogue
            if count == before:
                if source.named:
                    raise InputError("there are no dialogues in it", file=source.name)
                source.used = False
            done += source.size
        if not count:
            names = ", ".join(source.name for source in sources[:3]) or None
            raise InputError("found no dialogues in a format that Dialoom reads", file=names)
        for source in sources:
            if not source.used:
                report.note("Files skipped", source.name)
        report.progress = 1.0


def recognise(source: Source) -> Format | None:
    with source.blamed():
        readers = (FORMATS.get(name)() for name in FORMATS.names())
        return next((reader for reader in readers if reader.recognises(source)), None)


def _choose(sources: list[Source], wanted: Format | None) -> list[tuple[Source, Format]]:
    chosen = []
    for source in sources:
        if source.path.name in COMPANIONS and len(sources) > 1:
            continue
        with source.blamed():
            if source.named and not source.opening.strip() and len(source.head) < 1000:
                raise InputError("the file is empty")
            if wanted and (source.named or len(sources) == 1 or wanted.recognises(source)):
                chosen.append((source, wanted))
            elif not wanted and (reader := recognise(source)):
                chosen.append((source, reader))
            elif source.named:
                raise InputError(_unrecognised(source))
    # Beside a corpus, loose text files are its notes and word lists.
    if any(reader.name != "text" for _, reader in chosen):
        return [pair for pair in chosen if pair[0].named or pair[1].name != "text"]
    return chosen


def _unrecognised(source: Source) -> str:
    if source.path.name in COMPANIONS:
        return "this file goes with a file of dialogues, and holds none itself"
    if source.suffix in (".yml", ".yaml") or {"domains", "intents"} & source.sample.keys():
        return "it holds no dialogues; if it is a schema, give it as the schema"
    if source.suffix in (".xls", ".ods", ".numbers"):
        return "this kind of spreadsheet cannot be read; save it as xlsx or CSV"
    if source.is_json and not source.sample:
        return "there are no dialogues in it"
    keys = ", ".join(key[:30] for key in list(source.sample)[:6])
    seen = f" (its first record has {keys})" if keys else ""
    return f"the format is not recognised{seen}; known formats: {', '.join(FORMATS.names())}"


def _advance(report: Report, start: float, length: float, share: float) -> None:
    report.progress = min(1.0, start + length * share)


def _finish(dialogue: Dialogue, source: Source, *, mend_spans: bool) -> None:
    if mend_spans:
        _drop_bad_spans(dialogue, source)
    if dialogue.split is None and source.folder:
        dialogue.split = SPLITS.get(source.folder[-1].lower())
    validate(dialogue)
    for meta in (dialogue.meta, *(turn.meta for turn in dialogue.turns)):
        if meta:
            check_nesting(meta)
    try:
        msgspec.json.encode(dialogue)
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise InputError(f"{half} is half of a character, and not valid Unicode") from None


def _drop_bad_spans(dialogue: Dialogue, source: Source) -> None:
    for number, turn in enumerate(dialogue.turns):
        for index, frame in enumerate(turn.frames or ()):
            if frame.start is None and frame.end is None:
                continue
            span = frame.span
            if span is None or not 0 <= span[0] < span[1] <= len(turn.text):
                source.note_bad_span(number, f"{frame.slot} at {frame.start}-{frame.end}")
                assert turn.frames
                turn.frames[index] = replace(frame, start=None, end=None)


def check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(limits.MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in (dict, list)
        ]
        if not level:
            return
    raise InputError(limits.TOO_DEEP)

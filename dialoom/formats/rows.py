"""Dialogues as a table with a turn in each row. Labels that are not plain text are JSON."""

import re
import sys
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any

import msgspec

from dialoom.dialogue import REQUESTED, Dialogue, Frame, Turn
from dialoom.errors import InputError
from dialoom.formats import limits
from dialoom.formats.base import Record, asks, checked, others, with_unique_ids
from dialoom.formats.chronology import directions, time_header
from dialoom.formats.columns import (
    COLUMN_FIELDS,
    ColumnsError,
    guess_columns,
    lacks_header,
    text_headers,
    turns_of_exchanges,
)
from dialoom.formats.grid import Grid
from dialoom.formats.jsonl import forgiven, parse_json
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.speakers import SPEAKERS, SPLITS, speaker_key
from dialoom.formats.spool import Spool
from dialoom.validation import MAX_TURNS

_OF_DIALOGUE = {"split": "split", "annotator": "annotator", "goal": "goal", "dialogue_meta": "meta"}
_ORDER = ("dialogue", "turn", "speaker", "text", "intent", *Turn.__struct_fields__[2:])
_JSON_FIELDS = ("state", "active_intent", "requested", "ranking", "confidence", "checked", "meta")
_ACT = re.compile(r"([^\s(),;]+)\(([^()]*)\)[\s,;]*")
_REGIONS = re.compile(r'\[\s*\{\s*"')
_SAMPLE_ROWS = 100
_OTHER_COLUMNS = "columns"
"""The key in a turn's ``meta`` for the cells of columns that are not ours."""
_Row = tuple[str, Record, Record]
"""Its place, its cells by our fields, and its other cells by header."""


class _Region(msgspec.Struct):
    start: int
    end: int
    labels: list[str]


def read_grid(grid: Grid, source: Source) -> Iterator[Dialogue]:
    grid.drop_header_if(partial(lacks_header, named=source.columns or {}))
    return read_rows(grid.headers, grid, source)


def read_rows(headers: list[str], rows: Iterable[list[str]], source: Source) -> Iterator[Dialogue]:
    """A dialogue's rows need not be neighbours, as in a log of chats that ran side by side."""
    rows = iter(rows)
    if (source.columns or {}).get("text") not in headers:
        headers, rows = turns_of_exchanges(headers, rows)
    first = [(source.place, row) for row in islice(rows, _SAMPLE_ROWS)]
    columns = _columns(headers, [row for _, row in first], source)
    placed = chain(first, ((source.place, row) for row in rows))
    source.report.headers, source.report.columns = headers, columns
    at = {field: headers.index(header) for field, header in columns.items()}
    extra = [(n, header) for n, header in enumerate(headers) if n not in at.values()]
    with Spool() as spool:
        advance = source.on_progress
        source.on_progress = lambda share: advance(share / 3)
        groups, first_number = _groups(placed, at, spool, source)
        if "turn" not in at and (clock := time_header(headers)):
            _oldest_first([rows for _, rows in groups], headers.index(clock), spool, source)
        for done, (name, offsets) in enumerate(groups, 1):
            advance((1 + 2 * done / len(groups)) / 3)
            found = []
            for place, row in map(spool.at, offsets):
                fields = {field: row[n] for field, n in at.items() if row[n].strip()}
                fields["text"] = row[at["text"]]
                found.append((place, fields, {key: row[n] for n, key in extra if row[n].strip()}))
            for part in _apart(found):
                yield _dialogue(name, part, source, "speaker" in at, first_number)


def _oldest_first(groups: list["array[int]"], clock: int, spool: Spool, source: Source) -> None:
    """Decided once for the file, since one dialogue's timestamps may not tell."""

    def stamp(offset: int) -> str:
        return str(spool.at(offset)[1][clock]).strip()

    found = directions((stamp(rows[0]), stamp(rows[-1])) for rows in groups if len(rows) > 1)
    if found == {-1}:
        source.note("Tables that list the newest turn first, turned round")
        for rows in groups:
            rows.reverse()
    elif -1 in found:
        source.note("Tables whose timestamps run both ways, read in the order of their rows")


def _apart(rows: list[_Row]) -> list[list[_Row]]:
    """Dialogues can share an id. A turn number that comes round again begins the next."""
    parts: list[list[_Row]] = [[]]
    seen, last = set[int](), -1
    for row in rows:
        if (number := _number(row[1].get("turn", ""))) is not None:
            if number < last and number in seen:
                parts.append([])
                seen.clear()
            seen.add(number)
            last = number
        parts[-1].append(row)
    return parts


def _columns(headers: list[str], sample: list[list[str]], source: Source) -> dict[str, str]:
    guess = guess_columns(headers, sample)
    columns = guess
    texts = text_headers(headers)
    if source.columns:
        given = source.columns
        if unknown := given.keys() - {*_ORDER, *_OF_DIALOGUE}:
            raise InputError(f"{min(unknown)!r} is not one of {', '.join(COLUMN_FIELDS)}")
        unnamed = {field: name for field, name in guess.items() if name not in given.values()}
        columns = {field: name for field, name in (unnamed | dict(given)).items() if name}
        if "text" in given:
            texts = [given["text"]] if given["text"] else []
    missing = [header for header in columns.values() if header not in headers]
    if len(texts) == 1 and "text" in columns and not missing:
        return columns
    cause = "several columns could hold the text" if texts else "no column is named text"
    cause = f"there is no column {missing[0]!r}" if missing else cause
    raise ColumnsError(
        f"{cause}; the columns are {', '.join(header[:40] for header in headers[:20])}."
        " Say which holds what, on the import page or with --column text=HEADER",
        file=source.name,
        headers=headers,
        guess={field: header for field, header in guess.items() if field in COLUMN_FIELDS},
        sample=[[cell[:200] for cell in row] for row in sample[:5]],
    )


def _groups(
    rows: Iterable[tuple[str | None, list[str]]],
    at: Mapping[str, int],
    spool: Spool,
    source: Source,
) -> tuple[list[tuple[str | None, "array[int]"]], int]:
    """Each dialogue's id and rows, and whether the table counts turns from 0 or from 1."""
    groups: dict[str | int, array[int]] = {}
    speakers: dict[str | int, set[str]] = {}
    key: str | int = 0
    last_number, first_number = -1, 1
    taken = set[tuple[int, str]]()
    for place, row in rows:
        source.place = place
        name, number, speaker = (
            row[at[field]].strip() if field in at else ""
            for field in ("dialogue", "turn", "speaker")
        )
        if not speaker and not row[at["text"]].strip():
            source.note("Rows without a text or a speaker skipped")
            continue
        position = _number(number)
        first_number = 0 if position == 0 else first_number
        if name:
            key = name  # An empty cell continues the dialogue above, as merged cells do.
        elif "dialogue" not in at and position is not None:
            if position < last_number or (position, speaker) in taken:
                key, taken = len(groups), set()
            taken.add((position, speaker))
            last_number = position
        speakers.setdefault(key, set()).add(sys.intern(speaker))
        groups.setdefault(key, array("q")).append(spool.add((source.place, row)))
    source.cast.expect(map(sorted, speakers.values()))
    if list(groups) == [0] and last_number < 0:
        if len({SPEAKERS.get(speaker_key(name), name) for name in speakers[0]}) == 1:
            return [(None, array("q", [offset])) for offset in groups[0]], 0
        source.note("Tables read as one dialogue, since no column names the dialogues")
    for key, offsets in groups.items():
        if len(offsets) > MAX_TURNS:
            source.place = spool.at(offsets[MAX_TURNS])[0]
            hint = "" if isinstance(key, str) else "; add a column named dialogue"
            raise InputError(f"the dialogue has more than {MAX_TURNS:,} turns{hint}")
    named = [(key if isinstance(key, str) else None, rows) for key, rows in groups.items()]
    return named, first_number


def _number(cell: str) -> int | None:
    found = re.fullmatch(r"([0-9]{1,15})(?:[.,]0+)?", cell.strip())
    return int(found[1]) if found else None


def _dialogue(
    name: str | None,
    rows: list[_Row],
    source: Source,
    has_speakers: bool,
    first_number: int,
) -> Dialogue:
    numbers = [_number(fields.get("turn", "")) for _, fields, _ in rows]
    if is_numbered := None not in numbers:
        rows.sort(key=lambda row: _number(row[1]["turn"]) or 0)
    source.cast.begin(fields.get("speaker", "") for _, fields, _ in rows)
    record: Record = {"id": name, "turns": []}
    turns = []
    for position, (place, fields, extra) in enumerate(rows):
        source.place = place
        if has_speakers:
            speaker = source.cast.speaker(fields.get("speaker", ""))
            if speaker_key(fields["speaker"]) not in SPEAKERS:
                extra["speaker name"] = fields["speaker"].strip()
        else:
            # Where turns are missing from a table, their numbers still tell whose turn it is.
            counted = (_number(fields["turn"]) or 0) - first_number if is_numbered else position
            speaker = "system" if counted % 2 else "user"
        turns.append(_turn(fields | {"speaker": speaker}, extra, source))
        for column, field in _OF_DIALOGUE.items():
            if column in fields and field not in record:
                record[field] = _dialogue_cell(column, fields[column])
    if not has_speakers and len(rows) > 1:
        source.report.note("Dialogues taken to alternate from the user, with no speaker column")
    source.place = rows[0][0]
    return forgiven(record, source).with_turns(turns)


def _dialogue_cell(column: str, cell: str) -> Any:
    if column == "split" and cell.strip().lower() not in SPLITS:
        raise InputError(f"the split {cell[:40]!r} is not train, dev or test")
    if column == "dialogue_meta" or (column == "goal" and cell.lstrip().startswith("{")):
        return _json(column, cell)
    return cell.strip() if column == "split" else cell


def _turn(fields: Record, extra: Record, source: Source) -> Turn:
    record = others(fields, "dialogue", "turn", "intent", *_OF_DIALOGUE)
    for field in record.keys() & _JSON_FIELDS:
        cell = record[field]
        record[field] = _json(field, cell.lower() if field == "checked" else cell)
    if "domain" in record:
        record["domain"] = record["domain"].strip()
    if "frames" in record:
        record["frames"] = _frames(record["frames"].strip())
    intent = fields.get("intent", "").strip()
    if _REGIONS.match(intent) and "frames" not in record:
        record["frames"] = _regions(intent, fields["text"])
    elif intent and isinstance(frames := record.get("frames") or [], list):
        named = [{"intent": intent, **frame} if type(frame) is dict else frame for frame in frames]
        record["frames"] = named or [{"intent": intent}]
    if extra and isinstance(meta := record.setdefault("meta", {}), dict):
        meta[_OTHER_COLUMNS] = extra
    try:
        turn = msgspec.convert(record, Turn)
    except msgspec.ValidationError:
        turn = forgiven({"turns": [record]}, source).turns[0]
    return turn


def _frames(cell: str) -> Any:
    """JSON, or acts as people type them: ``inform(area=north; stars=4) request(phone)``."""
    if cell.startswith("["):
        return _json("frames", cell)
    frames: list[Record] = []
    end = 0
    while act := _ACT.match(cell, end):
        end = act.end()
        intent = act[1]
        pairs = [pair.partition("=") for pair in act[2].split(";") if pair.strip()]
        for slot, equals, value in pairs:
            said = value.strip() if equals else REQUESTED if asks(intent) else None
            frames.append({"intent": intent, "slot": slot.strip() or None, "value": said})
        frames += [] if pairs else [{"intent": intent}]
    if not end and not {"(", "{"} & set(cell):
        return [{"intent": cell}]
    if end < len(cell):
        raise InputError(f"the frames {cell[:40]!r} are neither a JSON list nor intent(slot=value)")
    return frames


def _regions(cell: str, text: str) -> list[Record]:
    """Label Studio's CSV has the spans as JSON, under the name of their control."""
    return [
        {"slot": label, "value": text[one.start : one.end], "start": one.start, "end": one.end}
        for one in checked(_json("intent", cell), list[_Region])
        for label in one.labels
    ]


def _json(column: str, cell: str) -> Any:
    try:
        return parse_json(cell)
    except InputError as error:
        raise InputError(error.cause, place=f"column {column}") from None


@contextmanager
def table_of(dialogues: Iterable[Dialogue], report: Report) -> Iterator[Iterator[list[str]]]:
    """The header and the rows, with only those columns that some row fills."""
    used = dict.fromkeys(_ORDER[:4])
    only_intents = True
    with Spool() as spool:
        for name, dialogue in with_unique_ids(dialogues, report):
            for number, turn in enumerate(dialogue.turns):
                row = {"dialogue": name, "turn": str(number), **_cells(turn)}
                for column, field in _OF_DIALOGUE.items():
                    value = getattr(dialogue, field)
                    if value is not None and (number == 0 or isinstance(value, str)):
                        row[column] = _cell(value)
                only_intents &= ("frames" in row) == ("intent" in row)
                used |= dict.fromkeys(row)
                spool.add(row)
        used.pop("frames" if only_intents else "intent", None)
        ours = [column for column in (*_ORDER, *_OF_DIALOGUE) if column in used]
        headers = list(dict.fromkeys([*ours, *used]))
        yield _with_header(headers, spool)


def _with_header(headers: list[str], rows: Iterable[Record]) -> Iterator[list[str]]:
    yield headers
    for row in rows:
        yield [row.get(header, "") for header in headers]


def _cells(turn: Turn) -> dict[str, str]:
    values = msgspec.structs.asdict(turn)
    extra = (turn.meta or {}).get(_OTHER_COLUMNS)
    if _are_own_columns(extra):
        values["meta"] = others(turn.meta or {}, _OTHER_COLUMNS) or None
        values.update(extra or {})
    intent = turn.frames[0].intent if turn.frames else None
    if intent and turn.frames == [Frame(intent)] and not _REGIONS.match(intent):
        values["intent"] = intent
    return {column: _cell(value) for column, value in values.items() if value is not None}


def _are_own_columns(extra: Any) -> bool:
    """A header that would be read back as one of our fields has to stay inside ``meta``."""
    return (
        isinstance(extra, dict)
        and len(extra) <= limits.MAX_COLUMNS
        and all(isinstance(cell, str) for cell in extra.values())
        and not guess_columns(list(extra))
    )


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()

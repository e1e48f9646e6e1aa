"""Parquet for Hugging Face ``datasets``: a dialogue in each row, with the same columns always.

Whatever is keyed by name in the native format is a list of records here, so that the columns do
not depend on a project's schema.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

import msgspec
from msgspec import Struct

from dialoom.dialogue import Dialogue, State, Turn
from dialoom.errors import InputError
from dialoom.formats import limits
from dialoom.formats.base import Format, Record, checked
from dialoom.formats.chat import Chat
from dialoom.formats.jsonl import forgiven, parse_json
from dialoom.formats.losses import EVERYTHING, Part
from dialoom.formats.report import Report
from dialoom.formats.rows import read_rows
from dialoom.formats.source import Source
from dialoom.state import flatten, spellings

_BATCH = 256


class _Setting(Struct):
    domain: str
    slot: str
    values: list[str]


class _Intent(Struct):
    domain: str
    intent: str


class _Request(Struct):
    domain: str
    slots: list[str]


class Parquet(Format):
    name = "parquet"
    title = "Parquet"
    extension = ".parquet"
    holds = EVERYTHING & ~Part.RANKING

    def recognises(self, source: Source) -> bool:
        return source.head.startswith(b"PAR1") or source.suffix == ".parquet"

    def read(self, source: Source) -> Iterator[Dialogue]:
        import pyarrow
        import pyarrow.parquet

        with source.seekable() as file:
            try:
                table = pyarrow.parquet.ParquetFile(file)
                names = table.schema_arrow.names
                records = _records(table, source)
                if "turns" in names:
                    yield from (_read_dialogue(record, source) for record in records)
                elif "messages" in names or "conversations" in names:
                    yield from (Chat().dialogue(_plain(record)) for record in records)
                else:
                    rows = ([_cell(value) for value in record.values()] for record in records)
                    yield from read_rows(list(dict.fromkeys(names)), rows, source)
            except pyarrow.ArrowException as error:
                raise InputError(f"not a readable Parquet file ({str(error)[:80]})") from None

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        import pyarrow
        import pyarrow.parquet

        schema = _schema()
        records = map(_write_dialogue, dialogues)
        with pyarrow.parquet.ParquetWriter(out, schema) as writer:
            while batch := list(islice(records, _BATCH)):
                writer.write_table(pyarrow.Table.from_pylist(batch, schema))


def _schema() -> Any:
    import pyarrow as pa

    text, texts = pa.string(), pa.list_(pa.string())

    def records(**fields: Any) -> Any:
        return pa.list_(pa.struct(fields))

    state = records(domain=text, slot=text, values=texts)
    frames = records(
        intent=text, slot=text, value=text, start=pa.int32(), end=pa.int32(),
        domain=text, canonical=text,
    )  # fmt: skip
    turns = records(
        speaker=text, text=text, frames=frames, state=state, domain=text,
        active_intent=records(domain=text, intent=text),
        requested=records(domain=text, slots=texts),
        graph=text, origin=text, confidence=pa.float64(), checked=pa.bool_(), meta=text,
    )  # fmt: skip
    goal = pa.struct({"text": text, "state": state, "fallback": state})
    return pa.schema(
        {"id": text, "split": text, "annotator": text, "goal": goal, "turns": turns, "meta": text}
    )


def _records(table: Any, source: Source) -> Iterator[Record]:
    allowed = limits.unpacked_limit(source.size)
    groups = map(table.metadata.row_group, range(table.metadata.num_row_groups))
    columns = [group.column(n) for group in groups for n in range(group.num_columns)]
    if sum(column.total_uncompressed_size + column.num_values for column in columns) > allowed:
        raise InputError(limits.TOO_LARGE)
    number = 0
    # A repeated value is stored once, so only the batches show the true size.
    for batch in table.iter_batches(_BATCH // 8, use_threads=False):
        allowed -= batch.nbytes
        if allowed < 0:
            raise InputError(limits.TOO_LARGE)
        for record in batch.to_pylist():
            number += 1
            source.place = f"row {number}"
            yield record
        source.on_progress(number / max(number, table.metadata.num_rows))


def _plain(value: Any) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=str))


def _cell(value: Any) -> str:
    value = value if isinstance(value, str) else _plain(value)
    return value if isinstance(value, str) else "" if value is None else _json(value)


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _write_dialogue(dialogue: Dialogue) -> Record:
    record = msgspec.structs.asdict(dialogue)
    if goal := dialogue.goal:
        states = {"state": _write_state(goal.state), "fallback": _write_state(goal.fallback)}
        record["goal"] = {"text": goal.text, **states}
    record["turns"] = list(map(_write_turn, dialogue.turns))
    record["meta"] = None if dialogue.meta is None else _json(dialogue.meta)
    return record


def _write_turn(turn: Turn) -> Record:
    record = msgspec.structs.asdict(turn)
    record["frames"] = msgspec.to_builtins(turn.frames)
    record["state"] = _write_state(turn.state)
    if turn.active_intent is not None:
        record["active_intent"] = [
            {"domain": d, "intent": i} for d, i in turn.active_intent.items()
        ]
    if turn.requested is not None:
        record["requested"] = [{"domain": d, "slots": s} for d, s in turn.requested.items()]
    record["meta"] = None if turn.meta is None else _json(turn.meta)
    return record


def _write_state(state: State | None) -> list[Record] | None:
    if state is None:
        return None
    return [
        {"domain": domain, "slot": slot, "values": spellings(value)}
        for (domain, slot), value in flatten(state).items()
    ]


def _read_dialogue(record: Record, source: Source) -> Dialogue:
    turns = record["turns"] if isinstance(record["turns"], list) else []
    for owner in (record, record.get("goal"), *turns):
        if isinstance(owner, dict):
            _restore(owner)
    try:
        return msgspec.convert(record, Dialogue)
    except msgspec.ValidationError:
        return forgiven(_plain(record), source)


def _restore(owner: Record) -> None:
    """Put one dialogue's, goal's or turn's own fields back into their native shape."""
    if isinstance(owner.get("meta"), str):
        owner["meta"] = parse_json(owner["meta"])
    for key in ("state", "fallback"):
        if isinstance(owner.get(key), list):
            state: State = {}
            for one in checked(owner[key], list[_Setting]):
                value = one.values[0] if len(one.values) == 1 else one.values
                state.setdefault(one.domain, {})[one.slot] = value
            owner[key] = state
    if isinstance(given := owner.get("active_intent"), list):
        owner["active_intent"] = {one.domain: one.intent for one in checked(given, list[_Intent])}
    if isinstance(given := owner.get("requested"), list):
        owner["requested"] = {one.domain: one.slots for one in checked(given, list[_Request])}

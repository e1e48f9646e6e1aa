"""The native format: one dialogue a line, exactly as the structs of ``dialoom.dialogue``."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

import msgspec

from dialoom.dialogue import Dialogue, Frame, Goal, Turn
from dialoom.errors import InputError
from dialoom.formats.base import Format, Record, checked, first_of, others, write_lines
from dialoom.formats.losses import EVERYTHING
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.speakers import SPLITS, speaker_named

_DECODER = msgspec.json.Decoder(Dialogue)


class Jsonl(Format):
    name = "jsonl"
    title = "Dialoom JSON Lines"
    extension = ".jsonl"
    holds = EVERYTHING

    def recognises(self, source: Source) -> bool:
        if not isinstance(source.sample.get("turns"), list):
            return False
        first = first_of(source.sample, "turns")
        return "text" in first or (source.named and not any("utterance" in key for key in first))

    def read(self, source: Source) -> Iterator[Dialogue]:
        if not _is_one_a_line(source):
            yield from (forgiven(record, source) for record in source.records())
            return
        for line in source.lines():
            try:
                dialogue = _DECODER.decode(line)
            except msgspec.DecodeError:
                if line.strip("\ufeff \t\n"):
                    yield forgiven(parse_json(line.lstrip("\ufeff").rstrip()), source)
            else:
                yield dialogue

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        write_lines(dialogues, out)


def _is_one_a_line(source: Source) -> bool:
    """As opposed to a JSON list, or to records that are spread over several lines."""
    first = source.opening.lstrip().partition("\n")[0].rstrip()
    return first.startswith("{") and (first.endswith("}") or len(first) > 10_000)


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        cause = f"invalid JSON: {cause[0].lower()}{cause[1:]}"
        raise InputError(cause, place=f"column {error.colno}") from None
    except ValueError as error:
        raise InputError(f"invalid JSON: {str(error).partition(':')[0]}") from None


def forgiven(record: Any, source: Source) -> Dialogue:
    """A native record as people write it by hand, with unknown keys moved to ``meta``."""
    if isinstance(record, dict):
        record = _known_keys(record, Dialogue, source)
        _as_text(record, "id", "annotator")
        if isinstance(split := record.get("split"), str):
            record["split"] = SPLITS.get(split.lower(), split)
        if isinstance(record.get("goal"), str):
            record["goal"] = {"text": record["goal"]}
        elif isinstance(record.get("goal"), dict):
            _mend_goal(record, source)
        if isinstance(turns := record.get("turns"), list):
            record["turns"] = [_mended_turn(turn, n, source) for n, turn in enumerate(turns)]
    return checked(record, Dialogue)


def _mend_goal(record: Record, source: Source) -> None:
    record["goal"], unknown = _split_keys(record["goal"], Goal, source)
    if unknown:
        _add_meta(record, {"goal": unknown})
    _mend_state(record["goal"].get("state"))
    _mend_state(record["goal"].get("fallback"))


def _mended_turn(turn: Any, number: int, source: Source) -> Any:
    if not isinstance(turn, dict):
        return turn
    turn = _known_keys(turn, Turn, source)
    if "speaker" in turn:
        try:
            turn["speaker"] = speaker_named(turn["speaker"])
        except InputError as error:
            raise error.at(place=f"turn {number}") from None
    _as_text(turn, "text")
    _mend_state(turn.get("state"))
    frames = turn.get("frames")
    extras = {}
    for index, frame in enumerate(frames if isinstance(frames, list) else ()):
        if isinstance(frame, dict):
            turn["frames"][index], unknown = _split_keys(frame, Frame, source)
            _as_text(turn["frames"][index], "value", "canonical")
            if unknown:
                extras[str(index)] = unknown
    if extras:
        _add_meta(turn, {"frames": extras})
    return turn


def _split_keys(
    record: Record, kind: type[msgspec.Struct], source: Source
) -> tuple[Record, Record]:
    unknown = others(record, *kind.__struct_fields__)
    for key in unknown:
        source.report.note(f"{kind.__name__}s with the unknown key {key[:40]!a}, kept in meta")
    return others(record, *unknown), unknown


def _known_keys(record: Record, kind: type[msgspec.Struct], source: Source) -> Record:
    record, unknown = _split_keys(record, kind, source)
    if unknown:
        _add_meta(record, unknown)
    return record


def _add_meta(record: Record, entries: Record) -> None:
    meta = record.get("meta") or {}
    if isinstance(meta, dict):
        for key, value in entries.items():
            while key in meta:
                key += "_"
            meta[key] = value
        record["meta"] = meta


def _spelled(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, int | float) else value


def _as_text(record: Record, *keys: str) -> None:
    for key in keys:
        if key in record:
            record[key] = _spelled(record[key])


def _mend_state(state: Any) -> None:
    for slots in state.values() if isinstance(state, dict) else ():
        for slot, value in list(slots.items()) if isinstance(slots, dict) else ():
            if value is None:
                del slots[slot]
            else:
                slots[slot] = (
                    list(map(_spelled, value)) if isinstance(value, list) else _spelled(value)
                )

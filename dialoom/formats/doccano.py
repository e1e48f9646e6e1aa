"""doccano's exports, in the layouts of 2021 and of today, and any JSON records with a ``text``.

doccano's page counts UTF-16 units, so its offsets run ahead after an emoji, while files that
were made for it by programs count code points. Whichever fits the words is taken.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import IO, Any, Literal

from msgspec import Struct

from dialoom.dialogue import Dialogue, Frame, Turn
from dialoom.errors import InputError
from dialoom.formats.base import Format, Record, checked, others, write_lines
from dialoom.formats.losses import CONVERSATION, Part
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.spans import intents_and_spans, marked, span_key, with_intents
from dialoom.formats.utterances import place, placed, regrouped
from dialoom.text import token_spans

_LABEL_KEYS = ("label", "labels", "entities", "annotations", "cats", "intent")


class _Label(Struct):
    label: str | int
    start_offset: int | None = None
    end_offset: int | None = None


class _Kept(Struct):
    key: str = "label"
    """The field that held the spans."""
    classes: Literal["label", "labels"] | None = None
    """The field that held the intents, in a project for classifying texts."""
    details: dict[str, list[Record]] = {}
    """Where labels were objects: their ids, authors and dates."""
    rest: Record = {}


class Doccano(Format):
    name = "doccano"
    title = "doccano"
    extension = ".jsonl"
    holds = CONVERSATION | Part.SPLIT | Part.FRAMES | Part.NO_FRAMES

    def recognises(self, source: Source) -> bool:
        sample = source.sample
        has_labels = any(key in sample for key in _LABEL_KEYS)
        return isinstance(sample.get("text", has_labels and sample.get("data")), str)

    def read(self, source: Source) -> Iterator[Dialogue]:
        return regrouped((self._piece(record, source) for record in source.records()), source)

    def _piece(self, record: Any, source: Source) -> tuple[Dialogue, bool]:
        text_key = "data" if "text" not in checked(record, Record) else "text"
        if not isinstance(text := record.get(text_key), str):
            raise InputError("the record has no text")
        turn = Turn("user", text)
        kept: Record = {}
        given = [(key, raw) for key in _LABEL_KEYS for raw in _listed(record.get(key))]
        labels = [_label(raw) for _, raw in given]
        frames = _frames(text, labels, source)
        for (key, raw), frame in zip(given, frames, strict=True):
            if frame.slot and key != "label":
                kept["key"] = key
            if frame.intent and key in ("label", "labels"):
                kept["classes"] = key
            if isinstance(raw, dict):
                kept["key"] = key
                details = kept.setdefault("details", {}).setdefault(span_key(frame), [])
                details.append(others(raw, "start_offset", "end_offset"))
        if len({str(raw.get("user")) for _, raw in given if isinstance(raw, dict)}) > 1:
            source.report.note("Texts in which several annotators' labels stand together")
        if any(isinstance(label.label, int) for label in labels):
            source.report.note("Texts whose labels are numbers; rename them in the schema")
        if any(record.get(key) is not None for key in _LABEL_KEYS):
            spans = [frame for frame in frames if frame.slot]
            turn.frames = with_intents(spans, (frame.intent or "" for frame in frames))
        rest = others(record, text_key, *_LABEL_KEYS)
        piece = place(turn, rest, rest.get("id"), source)
        turn.meta = self.keep(kept | ({"rest": rest} if rest else {}))
        return piece

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        turns = placed(dialogues, report)
        write_lines((self._record(turn, fields, report) for turn, fields in turns), out)

    def _record(self, turn: Turn, fields: Record, report: Report) -> Record:
        kept = self.kept(turn, _Kept)
        rest = others(kept.get("rest", {}), *_LABEL_KEYS)
        if "turn" not in fields and fields.get("dialogue_id") == str(rest.get("id")):
            del fields["dialogue_id"]
        record = {**rest, **fields, "text": turn.text}
        if turn.frames is None:
            return others(record, "relations")
        intents, spans = intents_and_spans(turn, report, overlaps=True)
        if spans and max(turn.text[: max(frame.end or 0 for frame in spans)]) > "\uffff":
            report.note("Turns with spans after an emoji, which doccano's page shows shifted")
        if kept.get("classes") and not spans:
            return record | {kept["classes"]: intents}
        key = kept["key"] if kept.get("key") in _LABEL_KEYS[:4] else "label"
        if "details" in kept:
            cats = [Frame(intent) for intent in intents if key == "annotations"]
            record[key] = _as_objects(spans + cats, kept["details"])
            intents = [] if cats else intents
            _drop_loose_relations(record, record[key], report)
        else:
            record[key] = [[frame.start, frame.end, frame.slot] for frame in spans]
        return record | ({"cats": intents} if intents else {})


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def _label(raw: Any) -> _Label:
    if isinstance(raw, list):
        start, end, name = checked(raw, tuple[int, int, str | int])
        return _Label(name, start, end)
    return checked(raw if isinstance(raw, dict) else {"label": raw}, _Label)


def _frames(text: str, labels: list[_Label], source: Source) -> list[Frame]:
    offsets = [at for label in labels for at in (label.start_offset, label.end_offset) if at]
    points: dict[int, int] = {}
    if offsets and max(text, default="") > "\uffff":
        edges = {edge for span in token_spans(text) for edge in span}
        ends = accumulate((1 + (char > "\uffff") for char in text), initial=0)
        units = {unit: point for point, unit in enumerate(ends)}
        if sum(units.get(at) in edges for at in offsets) > sum(at in edges for at in offsets):
            points = units
            source.note("Texts whose offsets were counted in UTF-16, and converted")
    return [
        Frame(str(label.label))
        if label.start_offset is None or label.end_offset is None
        else marked(
            text,
            str(label.label),
            points.get(label.start_offset, label.start_offset),
            points.get(label.end_offset, label.end_offset),
        )
        for label in labels
    ]


def _as_objects(frames: list[Frame], details: dict[str, list[Record]]) -> list[Record]:
    waiting = defaultdict(list, {key: list(found) for key, found in details.items()})
    ids = [one.get("id") for found in details.values() for one in found]
    next_id = 1 + max((one for one in ids if isinstance(one, int)), default=-1)
    objects = []
    for frame in frames:
        name, found = frame.slot or frame.intent, waiting[span_key(frame)]
        label: Record = dict(found.pop(0)) if found else {"id": (next_id := next_id + 1)}
        if str(label.get("label")) != name:
            label["label"] = name
        span = {"start_offset": frame.start, "end_offset": frame.end} if frame.span else {}
        objects.append(label | span)
    return objects


def _drop_loose_relations(record: Record, labels: list[Record], report: Report) -> None:
    if isinstance(relations := record.get("relations"), list):
        ids = {str(label.get("id")) for label in labels}
        record["relations"] = [
            one
            for one in relations
            if isinstance(one, dict) and {str(one.get("from_id")), str(one.get("to_id"))} <= ids
        ]
        report.dropped(
            "relations whose span has changed", len(relations) - len(record["relations"])
        )

"""Rasa's NLU training data: YAML with ``[words](entity)``, or the older JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from msgspec import Struct

from dialoom.dialogue import Dialogue, Frame, Turn
from dialoom.errors import InputError
from dialoom.formats.base import Format, Record, checked, others
from dialoom.formats.jsonl import parse_json
from dialoom.formats.losses import Part
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.spans import span_key, with_intents
from dialoom.formats.utterances import examples
from dialoom.formats.yaml_files import SUFFIXES, dump_yaml, load_yaml
from dialoom.schema.layouts import take_schema
from dialoom.validation import MAX_TURN_LENGTH

_MARK = re.compile(
    r"\[([^\][]+)\](?:\(([^:()]+)(?::([^()]+))?\)|(\{[^{}]+\}|\[\s*\{[^][]*\}\s*\]))"
)
_JSON_KEY = "rasa_nlu_data"


class _Entity(Struct):
    entity: str
    start: int
    end: int
    value: Any = None


class _Example(Struct):
    text: str
    metadata: Any = None


class _Block(Struct):
    intent: str
    examples: str | list[_Example | str] | None = None
    metadata: Any = None


class _Message(Struct):
    text: str
    intent: str = ""
    entities: list[Record] = []


class _Kept(Struct):
    entities: dict[str, Record] = {}
    """Roles and groups, by the span's offsets and slot."""
    metadata: Any = None
    intent_metadata: Any = None
    blocks: list[Record] = []
    """The file's synonyms, patterns and lookup tables, kept with its first example."""


class Rasa(Format):
    name = "rasa"
    title = "Rasa NLU"
    extension = ".yml"
    holds = Part.FRAMES | Part.NO_FRAMES | Part.SPEAKER | Part.CANONICAL

    def recognises(self, source: Source) -> bool:
        if source.suffix not in SUFFIXES:
            return _JSON_KEY in source.sample
        return bool(re.search(r"^[\"']?nlu[\"']? *:", source.opening, re.MULTILINE))

    def read(self, source: Source) -> Iterator[Dialogue]:
        take_schema(source, "domain.yml", "domain.yaml")
        if _JSON_KEY in source.sample:
            yield from self._read_json(source)
            return
        content = checked(load_yaml(source), Record)
        for key in others(content, "nlu", "version"):
            source.note("Sections other than nlu skipped", key)
        blocks = checked(content.get("nlu") or [], list[Record])
        shared = [block for block in blocks if "intent" not in block]
        for raw in (block for block in blocks if "intent" in block):
            source.place = f"intent {str(raw['intent'])[:60]}"
            block = checked(raw, _Block)
            for number, example in enumerate(_examples(block), 1):
                source.place = f"intent {block.intent[:60]}, example {number}"
                kept = {"metadata": example.metadata, "intent_metadata": block.metadata}
                yield self._dialogue(
                    block.intent, *_unmarked(example.text), kept | {"blocks": shared}
                )
                shared = []
        if shared:
            source.note("Synonyms, patterns and lookup tables with no examples skipped")

    def _read_json(self, source: Source) -> Iterator[Dialogue]:
        content = checked(source.sample[_JSON_KEY], dict[str, list[Any]])
        for key, entries in others(content, "common_examples").items():
            source.report.dropped(key[:40].replace("_", " "), len(entries))
        for number, record in enumerate(content.get("common_examples", ()), 1):
            source.place = f"example {number}"
            message = checked(record, _Message)
            yield self._dialogue(message.intent, message.text, message.entities, {})

    def _dialogue(self, intent: str, text: str, entities: list[Record], kept: Record) -> Dialogue:
        spans = []
        for raw in entities:
            entity = checked(raw, _Entity)
            words = text[entity.start : entity.end]
            canonical = None if entity.value in (None, words) else str(entity.value)
            frame = Frame(None, entity.entity, words, entity.start, entity.end, None, canonical)
            spans.append(frame)
            if rest := others(raw, *_Entity.__struct_fields__):
                kept.setdefault("entities", {})[span_key(frame)] = rest
        meta = self.keep({key: value for key, value in kept.items() if value})
        frames = with_intents(spans, intent.split("+"))
        return Dialogue(turns=[Turn("user", text, frames, meta=meta)])

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        blocks: dict[str, Record] = {}
        shared = []
        for turn, intent, spans in examples(dialogues, report, rich=True):
            kept = self.kept(turn, _Kept)
            shared += [block for block in kept.get("blocks", ()) if block not in shared]
            if line := _marked(turn.text, spans, kept.get("entities", {}), report):
                block = blocks.setdefault(intent, {"intent": intent})
                if kept.get("intent_metadata"):
                    block["metadata"] = kept["intent_metadata"]
                block.setdefault("examples", []).append((line, kept.get("metadata")))
        for block in blocks.values():
            given = block["examples"]
            if any(metadata for _, metadata in given):
                block["examples"] = [{"text": t} | ({"metadata": m} if m else {}) for t, m in given]
            else:
                block["examples"] = "".join(f"- {line}\n" for line, _ in given)
        out.write(dump_yaml({"version": "3.1", "nlu": [*blocks.values(), *shared]}).encode())


def _examples(block: _Block) -> Iterator[_Example]:
    if not isinstance(block.examples, str):
        for given in block.examples or ():
            example = _Example(given) if isinstance(given, str) else given
            yield _Example(example.text.strip(), example.metadata)
        return
    for line in filter(None, map(str.strip, block.examples.split("\n"))):
        if line.startswith("-"):
            yield _Example(line[1:].strip())
        elif not line.startswith("#"):
            raise InputError(f"the example {line[:60]!r} must begin with a dash")


def _unmarked(example: str) -> tuple[str, list[Record]]:
    if len(example) > 4 * MAX_TURN_LENGTH:
        raise InputError(f"the text is longer than {MAX_TURN_LENGTH:,} characters")
    text, entities, done = "", [], 0
    for mark in _MARK.finditer(example):
        text += example[done : mark.start()]
        given = parse_json(mark[4]) if mark[4] else {"entity": mark[2], "value": mark[3]}
        for entity in checked(given if isinstance(given, list) else [given], list[Record]):
            entities.append(entity | {"start": len(text), "end": len(text) + len(mark[1])})
        text, done = text + mark[1], mark.end()
    return text + example[done:], entities


def _marked(text: str, spans: list[Frame], extras: Record, report: Report) -> str | None:
    flat = re.sub(r"\s", " ", text)
    on_span: dict[tuple[int, int], list[Record]] = {}
    for frame in spans:
        value = frame.value if frame.canonical is None else frame.canonical
        entity = {"entity": frame.slot, **extras.get(span_key(frame), {})}
        words = text[frame.start : frame.end]
        if value not in (None, words):
            entity["value"] = value
        if frame.value not in (None, words, value):
            report.dropped("values that differ from their span's words")
        on_span.setdefault(frame.span or (0, 0), []).append(entity)
    line, done = "", 0
    for (start, end), entities in on_span.items():
        note = json.dumps(entities if entities[1:] else entities[0], ensure_ascii=False)
        if entities == [{"entity": (slot := entities[0]["entity"])}] and re.fullmatch(
            r"[\w .-]+", slot
        ):
            note = f"({slot})"
        line, done = f"{line}{flat[done:start]}[{flat[start:end]}]{note}", end
    line = (line + flat[done:]).strip()
    try:
        read_back, entities = _unmarked(line)
    except InputError:
        read_back, entities = "", []
    if not line or read_back.strip() != flat.strip() or len(entities) != len(spans):
        report.dropped("turns that are empty, or whose own brackets would be misread")
        return None
    report.note("Turns whose white space changed", count=read_back != text)
    return line

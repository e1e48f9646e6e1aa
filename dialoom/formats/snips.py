"""SNIPS: each intent's utterances as chunks of text, some of them naming a slot."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

import msgspec
from msgspec import Struct

from dialoom.dialogue import Dialogue, Frame, Turn
from dialoom.formats.base import Format, Record, checked, first_of, others, write_list
from dialoom.formats.losses import Part
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.spans import with_intents
from dialoom.formats.spool import Spool
from dialoom.formats.utterances import examples


class _Chunk(Struct, omit_defaults=True):
    text: str
    entity: str | None = None
    slot_name: str | None = None


class _Utterance(Struct):
    data: list[_Chunk]


class _Intent(Struct):
    utterances: list[Any]


class _Kept(Struct):
    entities: dict[str, str] = {}
    rest: Record = {}


class Snips(Format):
    name = "snips"
    title = "SNIPS"
    extension = ".json"
    holds = Part.FRAMES | Part.NO_FRAMES | Part.SPEAKER

    def recognises(self, source: Source) -> bool:
        first = first_of(source.sample, next(iter(source.sample), ""))
        return "text" in first_of(first, "data") or _is_dataset(source.sample)

    def read(self, source: Source) -> Iterator[Dialogue]:
        if _is_dataset(source.sample):
            source.report.dropped("lists of entity values", len(source.sample["entities"] or ()))
            for intent, given in checked(source.sample["intents"], dict[str, _Intent]).items():
                for number, record in enumerate(given.utterances, 1):
                    source.place = f"{intent[:60]}, utterance {number}"
                    yield self._dialogue(intent, record)
            return
        with source.json() as stream:
            for _, intent in stream.names():
                for number, (line, record) in enumerate(stream.items(), 1):
                    source.place = f"line {line}, {intent[:60]}, utterance {number}"
                    yield self._dialogue(intent, record)
            stream.finish()

    def _dialogue(self, intent: str, record: Record) -> Dialogue:
        text, spans = "", []
        kept: Record = {}
        for chunk in checked(record, _Utterance).data:
            if slot := chunk.slot_name or chunk.entity:
                # Some chunks take in the space around their words.
                start = len(text) + len(chunk.text) - len(chunk.text.lstrip())
                words = chunk.text.strip()
                spans.append(Frame(None, slot, words, start, start + len(words)))
            if chunk.slot_name and chunk.entity:
                kept.setdefault("entities", {})[chunk.slot_name] = chunk.entity
            text += chunk.text
        if rest := others(record, "data"):
            kept["rest"] = rest
        frames = with_intents(spans, intent.split("+"))
        return Dialogue(turns=[Turn("user", text, frames, meta=self.keep(kept))])

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        offsets: dict[str, list[int]] = {}
        with Spool() as spool:
            for turn, intent, spans in examples(dialogues, report):
                offsets.setdefault(intent, []).append(spool.add(self._record(turn, spans)))
            out.write(b"{")
            for number, (intent, found) in enumerate(offsets.items()):
                out.write(b"," * bool(number) + msgspec.json.encode(intent) + b": ")
                write_list(map(spool.at, found), out)
            out.write(b"}\n")

    def _record(self, turn: Turn, spans: list[Frame]) -> Record:
        kept = self.kept(turn, _Kept)
        chunks, done = [], 0
        for frame in spans:
            entity = kept.get("entities", {}).get(frame.slot)
            words = turn.text[frame.start : frame.end]
            chunks.append(_Chunk(turn.text[done : frame.start]))
            chunks.append(_Chunk(words, entity or frame.slot, frame.slot if entity else None))
            done = frame.end or 0
        chunks.append(_Chunk(turn.text[done:]))
        return {**kept.get("rest", {}), "data": [c for c in chunks if c.text] or chunks}


def _is_dataset(sample: Record) -> bool:
    """The layout of the Snips NLU library, as opposed to that of the benchmark."""
    return isinstance(sample.get("intents"), dict) and isinstance(sample.get("entities"), dict)

"""Machines Talking to Machines. An entry holds the system's turn, then the user's.

The files name no domain, so it is taken from the id: ``movies_00000001``. The slots of any other
domain are written as ``domain-slot``.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import IO

from msgspec import Struct
from msgspec.structs import replace

from dialoom.dialogue import REQUESTED, Dialogue, Frame, Speaker, State, Turn
from dialoom.errors import InputError
from dialoom.formats.base import (
    Format,
    Record,
    asks,
    checked,
    first_of,
    others,
    value_of,
    with_unique_ids,
    write_list,
)
from dialoom.formats.losses import CONVERSATION, Part
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.spans import attach, token_places, word_spans
from dialoom.projections.bio import frames_to_tags
from dialoom.state import flatten, preferred

_INFORM = "INFORM"


class _Act(Struct):
    type: str
    slot: str | None = None
    value: str | None = None


class _Mark(Struct):
    slot: str
    start: int
    exclusive_end: int


class _Utterance(Struct):
    text: str
    tokens: list[str] | None = None
    slots: list[_Mark] = []


class _Setting(Struct):
    slot: str
    value: str


class _Entry(Struct):
    system_utterance: _Utterance | None = None
    system_acts: list[_Act] | None = None
    user_utterance: _Utterance | None = None
    user_acts: list[_Act] | None = None
    user_intents: list[str] = []
    dialogue_state: list[_Setting] | None = None


class _Dialogue(Struct):
    turns: list[_Entry]
    dialogue_id: str | None = None


class _Kept(Struct):
    tokens: list[str] = []
    rest: Record = {}


class M2m(Format):
    name = "m2m"
    title = "M2M simulated dialogues"
    extension = ".json"
    holds = (
        CONVERSATION | Part.FRAMES | Part.NO_FRAMES | Part.STATE | Part.DOMAIN | Part.ACTIVE_INTENT
    )

    def recognises(self, source: Source) -> bool:
        first = first_of(source.sample, "turns")
        return isinstance(first.get("user_utterance") or first.get("system_utterance"), dict)

    def read(self, source: Source) -> Iterator[Dialogue]:
        for record in source.records():
            content = checked(record, _Dialogue)
            domain = _domain(content.dialogue_id)
            turns: list[Turn] = []
            for entry, raw in zip(content.turns, record["turns"], strict=True):
                rest = others(raw, *_Entry.__struct_fields__)
                if entry.system_utterance:
                    kept = {} if entry.user_utterance else rest
                    turns.append(
                        self._turn("system", entry.system_utterance, entry.system_acts, kept)
                    )
                if entry.user_utterance:
                    turn = self._turn("user", entry.user_utterance, entry.user_acts, rest)
                    if entry.dialogue_state is not None:
                        turn.state = _read_state(entry.dialogue_state, domain)
                        turn.domain = _active(turn.state, domain)
                    if entry.user_intents:
                        turn.active_intent = {domain: "+".join(entry.user_intents)}
                    turns.append(turn)
            meta = self.keep(others(record, "dialogue_id", "turns"))
            yield Dialogue(id=content.dialogue_id, turns=turns, meta=meta)

    def _turn(
        self, speaker: Speaker, said: _Utterance, acts: list[_Act] | None, rest: Record
    ) -> Turn:
        turn = Turn(speaker, said.text)
        kept: Record = {"rest": rest} if rest else {}
        if said.tokens not in (None, said.text.split()):
            kept["tokens"] = said.tokens
        if acts is not None or said.slots:
            turn.frames = _read_frames(said, acts or [])
        turn.meta = self.keep(kept)
        return turn

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        named = with_unique_ids(dialogues, report)
        write_list((self._record(name, dialogue, report) for name, dialogue in named), out)

    def _record(self, name: str, dialogue: Dialogue, report: Report) -> Record:
        domain = _domain(name)
        entries: list[Record] = []
        for turn in dialogue.turns:
            if turn.speaker == "system" or not entries or "user_utterance" in entries[-1]:
                entries.append({})
            kept = self.kept(turn, _Kept)
            entry = entries[-1]
            entry.update(others(kept.get("rest", {}), *_Entry.__struct_fields__))
            entry[f"{turn.speaker}_utterance"] = _write_utterance(turn, kept.get("tokens"), report)
            if turn.frames is not None:
                entry[f"{turn.speaker}_acts"] = _write_acts(turn, report)
            if turn.state is not None:
                entry["dialogue_state"] = _write_state(turn.state, domain)
            if turn.domain and (turn.state is None or turn.domain != _active(turn.state, domain)):
                report.dropped("active domains")
            if turn.active_intent:
                entry["user_intents"] = "+".join(turn.active_intent.values()).split("+")
                report.dropped("active intents' domains", len(turn.active_intent.keys() - {domain}))
        return {**self.kept(dialogue), "dialogue_id": name, "turns": entries}


def _domain(dialogue_id: str | None) -> str:
    named = re.fullmatch(r"([^\W\d_]+)_\d+", dialogue_id or "")
    return named[1] if named else "general"


def _active(state: State, domain: str) -> str | None:
    return domain if state.keys() <= {domain} else None


def _read_state(settings: list[_Setting], own: str) -> State:
    state: State = {}
    for setting in settings:
        domain, slot = setting.slot.split("-", 1) if "-" in setting.slot else (own, setting.slot)
        if setting.value:
            state.setdefault(domain, {})[slot] = setting.value
    return state


def _write_state(state: State, own: str) -> list[_Setting]:
    return [
        _Setting(
            slot if domain == own and "-" not in slot else f"{domain}-{slot}", preferred(value)
        )
        for (domain, slot), value in flatten(state).items()
    ]


def _read_frames(said: _Utterance, acts: list[_Act]) -> list[Frame]:
    frames = [
        Frame(a.type, a.slot, REQUESTED if a.slot and a.value is None and asks(a.type) else a.value)
        for a in acts
    ]
    if not said.slots:
        return frames
    tokens = word_spans(said.text) if said.tokens is None else token_places(said.text, said.tokens)
    if tokens is None:
        raise InputError(f"the tokens do not spell the text {said.text[:60]!r}")
    marks = [
        (mark.slot, tokens[mark.start][0], tokens[mark.exclusive_end - 1][1])
        if 0 <= mark.start < mark.exclusive_end <= len(tokens)
        else (mark.slot, -1, -1)
        for mark in said.slots
    ]
    spans = attach(frames, marks, said.text)
    if not spans or Frame(_INFORM) not in frames:
        return frames + spans
    # An INFORM with no slot stands for the spans that no other act claims.
    at = frames.index(Frame(_INFORM))
    return [*frames[:at], *(replace(span, intent=_INFORM) for span in spans), *frames[at + 1 :]]


def _write_utterance(turn: Turn, words: list[str] | None, report: Report) -> _Utterance:
    places = (token_places(turn.text, words) if words else None) or word_spans(turn.text)
    frames = [frame for frame in turn.frames or () if frame.span]
    tokens = frames_to_tags(turn.text, frames, tokens=places).tokens
    starts = [token.start for token in tokens]
    marks = []
    for frame in sorted(frames, key=lambda frame: frame.start or 0):
        first, end = (bisect_left(starts, edge) for edge in frame.span or ())
        if frame.slot and first < end:
            marks.append(_Mark(frame.slot, first, end))
        else:
            report.dropped("spans with no slot or no words")
    return _Utterance(turn.text, [token.text for token in tokens], marks)


def _write_acts(turn: Turn, report: Report) -> list[Record]:
    frames = turn.frames or []
    has_plain_spans = any(frame.intent is None for frame in frames)
    stated = {f.slot for f in frames if f.value and (f.intent != _INFORM or not f.span)}
    acts: list[Record] = []
    for frame in frames:
        value = value_of(frame, turn.text)
        is_verbatim = frame.span is not None and value == turn.text[frame.start : frame.end]
        if frame.intent is None:
            report.dropped("values of frames without an intent", not is_verbatim)
        elif (
            (turn.speaker, frame.intent) == ("user", _INFORM)
            and is_verbatim and frame.slot and frame.slot not in stated and not has_plain_spans
        ):  # fmt: skip
            if {"type": _INFORM} not in acts:
                acts.append({"type": _INFORM})
        else:
            value = None if value == REQUESTED and frame.slot and asks(frame.intent) else value
            act = {"type": frame.intent, "slot": frame.slot, "value": value}
            acts.append({key: part for key, part in act.items() if part is not None})
    return acts

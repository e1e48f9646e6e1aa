"""Whole dialogues. Even turns are the user's, whose state stands in the turn after."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any, cast

from msgspec import Struct

from dialoom.dialogue import Dialogue, State, Turn
from dialoom.formats.base import (
    Format,
    Record,
    checked,
    others,
    with_unique_ids,
    write_object,
)
from dialoom.formats.domains import count_lost_domains, follow_domains
from dialoom.formats.losses import CONVERSATION, Part
from dialoom.formats.multiwoz import acts, states
from dialoom.formats.multiwoz.goals import read_goal, write_goal
from dialoom.formats.renaming import Renames
from dialoom.formats.report import Report
from dialoom.formats.source import Source

_Acts = dict[str, list[tuple[str, str]]] | str
"""The string is "No Annotation"."""
_PADDING = "padding"


class _Entry(Struct):
    text: str
    metadata: dict[str, dict[str, dict[str, Any]]] = {}
    dialog_act: _Acts | None = None
    span_info: list[acts.SpanInfo] | None = None


class _Dialogue(Struct):
    log: list[_Entry]
    goal: Record = {}


class _KeptTurn(acts.Hints, total=False):
    blank: dict[str, dict[str, Record | None] | None]
    rest: Record
    no_spans: bool


class _KeptDialogue(Struct):
    goal: Record = {}


class MultiWoz(Format):
    name = "multiwoz"
    title = "MultiWOZ 2.0, 2.1 and 2.3"
    extension = ".json"
    holds = (
        CONVERSATION | Part.GOAL | Part.FRAMES | Part.NO_FRAMES
        | Part.STATE | Part.ALTERNATIVES | Part.DOMAIN
    )  # fmt: skip

    def recognises(self, source: Source) -> bool:
        first = next(iter(source.sample.values()), None)
        return any(
            isinstance(found, dict) and isinstance(found.get("log"), list)
            for found in (source.sample, first)
        )

    def read(self, source: Source) -> Iterator[Dialogue]:
        system_acts = _system_acts(source)
        listed = "log" in source.sample or source.opening.lstrip().startswith("[")
        records = ((None, record) for record in source.records()) if listed else source.entries()
        for name, record in records:
            extra_acts = system_acts.get((name or "").removesuffix(".json"), {})
            yield self._read_dialogue(name, record, extra_acts, source)

    def _read_dialogue(
        self, name: str | None, record: Record, system_acts: dict[str, _Acts], source: Source
    ) -> Dialogue:
        content = checked(record, _Dialogue)
        blank = states.FIRST_BLANK
        turns: list[Turn] = []
        for number, (entry, raw) in enumerate(zip(content.log, record["log"], strict=True)):
            turn = Turn("system" if number % 2 else "user", entry.text)
            kept: Record = {}
            given = entry.dialog_act
            if given is None and number % 2:
                given = system_acts.get(str(number // 2 + 1))
            if isinstance(given, dict) or entry.span_info:
                turn.frames, hints = acts.read_frames(
                    entry.text,
                    given if isinstance(given, dict) else {},
                    entry.span_info or [],
                    partial(source.note_bad_span, len(turns)),
                )
                kept.update(acts.as_json(hints))
                if entry.span_info is None:
                    kept["no_spans"] = True
            if entry.metadata and turns and (number % 2 == 0 or turns[-1].speaker == "user"):
                state, new_blank = states.read_state(entry.metadata, blank)
                (turns[-1] if number % 2 else turn).state = state
                if patch := states.patch_between(blank, new_blank):
                    kept["blank"] = patch
                blank = new_blank
            if rest := others(raw, *_Entry.__struct_fields__):
                kept["rest"] = rest
            turn.meta = self.keep(kept)
            if entry.text or not raw.get(_PADDING):
                turns.append(turn)
        follow_domains(turns)
        meta = self.keep(
            {key: value for key, value in others(record, "log").items() if value or key != "goal"}
        )
        return Dialogue(id=name, goal=read_goal(content.goal), turns=turns, meta=meta)

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        named = with_unique_ids(dialogues, report)
        write_object(((name, self._record(dialogue, report)) for name, dialogue in named), out)

    def follow_renames(self, dialogue: Dialogue, renames: Renames) -> None:
        renames.within((dialogue.meta or {}).get(self.name), "goal")
        blank = written = states.FIRST_BLANK
        for turn in dialogue.turns:
            kept = self.kept(turn, _KeptTurn)
            blank = states.patched(blank, kept.pop("blank", {}))
            wanted = renames.by_domain(blank)
            if patch := states.patch_between(written, wanted):
                kept["blank"] = patch
            written = wanted
            turn.meta = others(turn.meta or {}, self.name) | (self.keep(kept) or {}) or None

    def _record(self, dialogue: Dialogue, report: Report) -> Record:
        kept = self.kept(dialogue, _KeptDialogue)
        blank = states.FIRST_BLANK
        count_lost_domains(dialogue.turns, report)
        state: State | None = None
        log = []
        for turn in _alternating(dialogue.turns, report):
            hints = self.kept(turn, _KeptTurn) if turn else {}
            blank = states.patched(blank, hints.get("blank", {}))
            entry: Record = {"text": turn.text if turn else "", "metadata": {}}
            if state is not None:
                entry["metadata"] = states.write_state(state, blank or states.FIRST_BLANK)
            state = turn.state if turn and turn.speaker == "user" else None
            if turn is None:
                log.append({**entry, _PADDING: True})
                continue
            entry.update(_write_acts(turn, hints, report))
            log.append(entry | others(hints.get("rest", {}), *_Entry.__struct_fields__))
        goal = write_goal(dialogue.goal, kept.get("goal", {}))
        return {"goal": goal, "log": log, **others(kept, "goal", "log")}


def _write_acts(turn: Turn, kept: Record, report: Report) -> Record:
    if turn.frames is None:
        return {}
    hints = cast(acts.Hints, kept)
    frames = [frame for frame in turn.frames if frame.intent]
    report.dropped("frames without an intent", len(turn.frames) - len(frames))
    entry: Record = {"dialog_act": acts.group_acts(frames, turn.text, hints, report)}
    span_info = acts.write_spans(frames, turn.text, hints, report)
    if span_info or not kept.get("no_spans"):
        entry["span_info"] = span_info
    return entry


def _alternating(turns: list[Turn], report: Report) -> list[Turn | None]:
    """The turns, with a gap wherever the user does not begin or somebody speaks twice."""
    result: list[Turn | None] = []
    for turn in turns:
        if (turn.speaker == "user") != (len(result) % 2 == 0):
            result.append(None)
        result.append(turn)
    if len(result) % 2 and turns[-1].state is not None:
        result.append(None)
    report.note("Empty turns added, so that the speakers alternate", count=len(result) - len(turns))
    return result


def _system_acts(source: Source) -> dict[str, dict[str, _Acts]]:
    """The original 2.0 release keeps the system's acts in a file of their own."""
    companion = source.companion("dialogue_acts.json", "system_acts.json")
    if companion is None:
        return {}
    with companion.blamed():
        return {name: checked(turns, dict[str, _Acts]) for name, turns in companion.entries()}

"""MultiWOZ 2.2: SGD's layout, with the acts and their spans in ``dialog_acts.json``."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, cast

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dialoom.dialogue import Dialogue, Frame, Turn
from dialoom.formats.base import Record, checked, first_of, value_of, write_list, write_object
from dialoom.formats.domains import frame_domain
from dialoom.formats.multiwoz import acts as act_lists
from dialoom.formats.report import Report
from dialoom.formats.services import KeptTurn, ServiceFormat, ServiceTurn
from dialoom.formats.source import Source
from dialoom.formats.spans import marked
from dialoom.formats.spool import Spool
from dialoom.state import equivalent

_ACTS_FILE = "dialog_acts.json"


class _Acts(Struct):
    dialog_act: dict[str, list[tuple[str, str]]] = {}
    span_info: list[act_lists.SpanInfo] = []


class _Copy(Struct):
    slot: str
    value: str | list[str]


class _Kept(KeptTurn, act_lists.Hints, total=False):
    unmarked: list[tuple[str, str | None, int, int]]
    """Acts' spans that the dialogue file does not repeat, such as those of categorical slots."""
    copies: dict[str, list[_Copy]]
    """Values that were copied from another slot."""


class MultiWoz22(ServiceFormat):
    name = "multiwoz22"
    title = "MultiWOZ 2.2"
    extension = ".zip"
    several_files = True
    prefixes_slots = True
    acts_in_parts = False
    schema_files = ("schema.json", "../schema.json")
    kept_turn = _Kept

    def recognises(self, source: Source) -> bool:
        first = first_of(source.sample, "turns")
        has_actions = first_of(first, "frames").get("actions")
        return {"utterance", "turn_id", "frames"} <= first.keys() and not has_actions

    def acts_of(self, dialogue_id: str | None, source: Source) -> Record:
        companion = source.companion(_ACTS_FILE, f"../{_ACTS_FILE}")
        if companion and companion.parsed is None:
            with companion.blamed():
                companion.parsed = {
                    name: msgspec.json.encode(checked(turns, dict[str, _Acts]))
                    for name, turns in companion.entries()
                }
        if companion is None or dialogue_id not in companion.parsed:
            source.report.note(f"Dialogues without acts, since no {_ACTS_FILE} lists them")
            return {}
        return msgspec.json.decode(companion.parsed[dialogue_id], type=dict[str, _Acts])

    def read_frames(self, turn: Turn, given: ServiceTurn, raw: Record, acts: Any) -> Record:
        frames: list[Frame] = []
        kept: Record = {}
        if acts:
            frames = act_lists.act_frames(acts.dialog_act)
            spans = [(*entry[:3], entry[3:]) for entry in acts.span_info]
            kept.update(act_lists.span_hints(*act_lists.attach_spans(frames, spans)))
        unmarked = {_key(frame): None for frame in frames if frame.span}
        of_acts = set(unmarked)
        for part, raw_part in zip(given.frames, raw.get("frames", ()), strict=True):
            for mark, raw_mark in zip(part.slots, raw_part.get("slots", ()), strict=True):
                slot = self.slot_name(part.service, mark.slot)
                key = (part.service, slot, mark.start, mark.exclusive_end)
                if mark.start is None:
                    kept.setdefault("copies", {}).setdefault(part.service, []).append(raw_mark)
                elif key in of_acts:
                    unmarked.pop(key, None)
                elif ("", *key[1:]) in of_acts:
                    # Acts such as SGD's name no domain, so their spans' service is theirs.
                    unmarked.pop(("", *key[1:]), None)
                    frames = [
                        replace(one, domain=part.service) if _key(one) == ("", *key[1:]) else one
                        for one in frames
                    ]
                else:
                    frame = marked(turn.text, *key[1:])
                    value = mark.value if isinstance(mark.value, str) else frame.value
                    frames.append(replace(frame, value=value, domain=part.service or None))
        turn.frames = frames if acts or frames else None
        if unmarked:
            kept["unmarked"] = list(unmarked)
        return act_lists.as_json(kept)

    def frame_services(self, turn: Turn) -> Iterable[str]:
        return ()

    def write_frames(self, turn: Turn, service: str, kept: Record, report: Report) -> Record:
        written = set(map(tuple, kept.get("unmarked", ())))
        parts: Record = {}
        for frame in turn.frames or ():
            if frame.span and frame.slot and _key(frame) not in written:
                written.add(_key(frame))
                domain, words = frame_domain(frame) or "", turn.text[frame.start : frame.end]
                parts.setdefault(domain, {"slots": []})["slots"].append(
                    {
                        "slot": self.written_name(domain, frame.slot),
                        "start": frame.start,
                        "exclusive_end": frame.end,
                        "value": words if frame.intent else value_of(frame, turn.text),
                    }
                )
            elif not frame.intent:
                report.dropped("frames without an intent that have no span of their own")
            if frame.intent and frame.domain and not (frame.span and frame.slot):
                report.dropped("frames' domains")
        for domain, copies in kept.get("copies", {}).items():
            slots = (turn.state or {}).get(domain, {})
            for copy in copies:
                if equivalent(slots.get(self.slot_name(domain, copy["slot"])), copy["value"]):
                    parts.setdefault(domain, {"slots": []})["slots"].append(copy)
        return parts

    def write_files(self, dialogues: Iterable[Dialogue], folder: Path, report: Report) -> None:
        with Spool() as acts:

            def numbered() -> Iterator[Record]:
                for record, dialogue in self.records(dialogues, report):
                    for number, turn in enumerate(record["turns"]):
                        turn["turn_id"] = str(number)
                    acts.add((record["dialogue_id"], dict(self._acts(dialogue, report))))
                    yield record

            with (folder / "dialogues_001.json").open("wb") as out:
                write_list(numbered(), out)
            with (folder / _ACTS_FILE).open("wb") as out:
                write_object(acts, out)

    def _acts(self, dialogue: Dialogue, report: Report) -> Iterator[tuple[str, _Acts]]:
        for number, turn in enumerate(dialogue.turns):
            frames = [frame for frame in turn.frames or () if frame.intent]
            if frames or turn.frames == []:
                hints = cast(act_lists.Hints, self.kept(turn, _Kept))
                spans = [(*act_lists.act_of(f, turn.text), *f.span) for f in frames if f.span]
                acts = act_lists.group_acts(frames, turn.text, hints, report)
                yield str(number), _Acts(acts, act_lists.in_source_order(spans, hints))


def _key(frame: Frame) -> tuple[str, str | None, int | None, int | None]:
    return frame_domain(frame) or "", frame.slot, frame.start, frame.end

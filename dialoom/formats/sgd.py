"""Schema-Guided Dialogue. Each value of each action is one frame."""

from collections.abc import Iterable
from typing import IO, Any

from msgspec.structs import replace

from dialoom.dialogue import REQUESTED, Dialogue, Frame, Turn
from dialoom.formats.base import Record, asks, first_of, value_of, write_list
from dialoom.formats.domains import frame_domain
from dialoom.formats.losses import Part
from dialoom.formats.report import Report
from dialoom.formats.services import ServiceFormat, ServicePart, ServiceTurn
from dialoom.formats.source import Source
from dialoom.formats.spans import attach


class Sgd(ServiceFormat):
    name = "sgd"
    title = "Schema-Guided Dialogue"
    extension = ".json"
    holds = ServiceFormat.holds | Part.CANONICAL

    def recognises(self, source: Source) -> bool:
        first = first_of(source.sample, "turns")
        return "utterance" in first and "utt_idx" not in first and "dialogue_acts" not in first

    def read_frames(self, turn: Turn, given: ServiceTurn, raw: Record, acts: Any) -> Record:
        if given.frames:
            turn.frames = [frame for part in given.frames for frame in _frames(part, turn.text)]
        return {}

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        write_list((record for record, _ in self.records(dialogues, report)), out)

    def write_frames(self, turn: Turn, service: str, kept: Record, report: Report) -> Record:
        parts: Record = {}
        for frame in turn.frames or ():
            part = parts.setdefault(frame_domain(frame) or service, {"actions": [], "slots": []})
            if frame.intent:
                _add_action(part["actions"], frame, turn.text)
            elif not frame.span:
                report.dropped("frames with neither an intent nor a span")
            elif value_of(frame, turn.text) != turn.text[frame.start : frame.end]:
                report.dropped("values that differ from their span's words")
            if frame.span and frame.slot:
                mark = {"slot": frame.slot, "start": frame.start, "exclusive_end": frame.end}
                part["slots"].append(mark)
            elif frame.span:
                report.dropped("spans with no slot")
        return parts


def _frames(part: ServicePart, text: str) -> list[Frame]:
    domain = part.service or None
    frames = []
    for action in part.actions:
        slot, canonicals = action.slot or None, action.canonical_values
        if not action.values:
            asked = REQUESTED if slot and asks(action.act) else None
            frames.append(Frame(action.act, slot, asked, domain=domain))
        for index, value in enumerate(action.values):
            frame = Frame(action.act, slot, value, domain=domain)
            if index < len(canonicals) and canonicals[index] != value:
                frame = replace(frame, canonical=canonicals[index])
            frames.append(frame)
    if part.slots:
        marks = [(mark.slot or None, mark.start, mark.exclusive_end) for mark in part.slots]
        frames += [replace(frame, domain=domain) for frame in attach(frames, marks, text)]
    return frames


def _add_action(actions: list[Record], frame: Frame, text: str) -> None:
    value, slot = value_of(frame, text), frame.slot or ""
    is_empty = value is None or (value == REQUESTED and slot and asks(frame.intent))
    last = actions[-1] if actions else {}
    if is_empty or not last.get("values") or (last["act"], last["slot"]) != (frame.intent, slot):
        actions.append({"act": frame.intent, "slot": slot, "values": [], "canonical_values": []})
    if not is_empty:
        actions[-1]["values"].append(value)
        actions[-1]["canonical_values"].append(
            value if frame.canonical is None else frame.canonical
        )

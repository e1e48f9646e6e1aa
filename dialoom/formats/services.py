"""The layout that SGD and MultiWOZ 2.2 share: each turn has a "frame" for each service.

Such a frame is called a *part* here, since our frames are its single acts. A part states its own
service's state, and the other services keep theirs.
"""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, TypedDict

from msgspec import Struct

from dialoom.dialogue import Dialogue, State, Turn
from dialoom.formats.base import Format, Record, checked, others, with_unique_ids
from dialoom.formats.domains import changed_domains, count_lost_domains, follow_domains
from dialoom.formats.losses import CONVERSATION, UNANNOTATED_MARKS, Part
from dialoom.formats.renaming import Renames
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.speakers import speaker_named
from dialoom.schema.layouts import take_schema
from dialoom.state import spellings

NO_INTENT = "NONE"


class Action(Struct, gc=False):
    act: str
    slot: str = ""
    values: list[str] = []
    canonical_values: list[str] = []


class Mark(Struct, gc=False):
    slot: str
    start: int | None = None
    exclusive_end: int | None = None
    value: Any = None


class _State(Struct, gc=False):
    active_intent: str = NO_INTENT
    requested_slots: list[str] = []
    slot_values: dict[str, list[str]] = {}


class ServicePart(Struct, gc=False):
    service: str
    actions: list[Action] = []
    slots: list[Mark] = []
    state: _State | None = None


class ServiceTurn(Struct, gc=False):
    speaker: str
    utterance: str
    frames: list[ServicePart] = []


class _Dialogue(Struct):
    turns: list[ServiceTurn]
    dialogue_id: str | int | None = None


class KeptTurn(TypedDict, total=False):
    services: list[str]
    """The turn's parts, where the labels alone would give others or another order."""
    parts: dict[str, Record]
    rest: Record


class _KeptDialogue(Struct):
    services: list[str] = []


_PART_KEYS = frozenset(ServicePart.__struct_fields__)
_TURN_KEYS = frozenset({*ServiceTurn.__struct_fields__, "turn_id"})


class ServiceFormat(Format):
    holds = (
        CONVERSATION | Part.FRAMES | Part.NO_FRAMES | Part.FRAME_DOMAIN | Part.STATE
        | Part.ALTERNATIVES | Part.DOMAIN | Part.ACTIVE_INTENT | Part.REQUESTED
    )  # fmt: skip
    prefixes_slots: ClassVar[bool] = False
    acts_in_parts: ClassVar[bool] = True
    schema_files: ClassVar[tuple[str, ...]] = ("schema.json",)
    kept_turn: ClassVar[Any] = KeptTurn

    def read_frames(self, turn: Turn, given: ServiceTurn, raw: Record, acts: Any) -> Record:
        """Set the turn's frames, and return what else its writer will need."""
        raise NotImplementedError

    def write_frames(self, turn: Turn, service: str, kept: Record, report: Report) -> Record:
        """Each service's ``actions`` and ``slots``. Frames with no domain go to ``service``."""
        raise NotImplementedError

    def frame_services(self, turn: Turn) -> Iterable[str]:
        """The services that ``write_frames`` would name for a turn that was just read."""
        return (frame.domain or "" for frame in turn.frames or ())

    def acts_of(self, dialogue_id: str | None, source: Source) -> Record:
        return {}

    def slot_name(self, service: str, written: str) -> str:
        return written.removeprefix(f"{service}-") if self.prefixes_slots else written

    def written_name(self, service: str, slot: str) -> str:
        return f"{service}-{slot}" if self.prefixes_slots else slot

    def read(self, source: Source) -> Iterator[Dialogue]:
        take_schema(source, *self.schema_files)
        for record in source.records():
            content = checked(record, _Dialogue)
            name = None if content.dialogue_id is None else str(content.dialogue_id)
            acts = self.acts_of(name, source)
            state: State = {}
            turns = []
            for number, (given, raw) in enumerate(zip(content.turns, record["turns"], strict=True)):
                turn = Turn(speaker_named(given.speaker), given.utterance)
                self._read_state(turn, given, state)
                kept = self.read_frames(turn, given, raw, acts.get(str(raw.get("turn_id", number))))
                kept.update(_leftovers(raw))
                services = [part.service for part in given.frames]
                if services != _services(turn, state, self.frame_services(turn)):
                    kept["services"] = services
                turn.meta = self.keep(kept)
                state = state if turn.state is None else turn.state
                turns.append(turn)
            follow_domains(turns)
            meta = self.keep(others(record, "dialogue_id", "turns"))
            yield Dialogue(id=name, turns=turns, meta=meta)

    def _read_state(self, turn: Turn, given: ServiceTurn, before: State) -> None:
        for part in given.frames:
            if part.state is None:
                continue
            if turn.state is None or turn.active_intent is None or turn.requested is None:
                turn.state, turn.active_intent, turn.requested = dict(before), {}, {}
            service = part.service
            turn.state[service] = {
                self.slot_name(service, slot): values if len(values) > 1 else values[0]
                for slot, values in part.state.slot_values.items()
                if any(values)
            }
            if not turn.state[service]:
                del turn.state[service]
            if part.state.active_intent not in (NO_INTENT, ""):
                turn.active_intent[service] = part.state.active_intent
            if requested := part.state.requested_slots:
                turn.requested[service] = [self.slot_name(service, slot) for slot in requested]

    def follow_renames(self, dialogue: Dialogue, renames: Renames) -> None:
        for meta in (dialogue.meta, *(turn.meta for turn in dialogue.turns)):
            renames.within((meta or {}).get(self.name), "services", "parts")

    def records(
        self, dialogues: Iterable[Dialogue], report: Report
    ) -> Iterator[tuple[Record, Dialogue]]:
        for name, dialogue in with_unique_ids(dialogues, report):
            count_lost_domains(dialogue.turns, report)
            state: State = {}
            service = ""
            turns = []
            for turn in dialogue.turns:
                service = turn.domain or service
                turns.append(self._write_turn(turn, service, state, report))
                state = state if turn.state is None else turn.state
            kept = self.kept(dialogue, _KeptDialogue)
            used = [
                part["service"]
                for turn in turns
                for part in turn["frames"]
                if part["actions"] or part.get("state", {}).get("slot_values")
            ]
            services = list(filter(None, dict.fromkeys([*kept.get("services", ()), *used])))
            yield {**kept, "dialogue_id": name, "services": services, "turns": turns}, dialogue

    def _write_turn(self, turn: Turn, service: str, before: State, report: Report) -> Record:
        kept = self.kept(turn, self.kept_turn)
        labels = self.write_frames(turn, service, kept, report)
        extras = kept.get("parts", {})
        services = [*kept.get("services", ()), *_services(turn, before, labels), *extras]
        if not services and (turn.state is not None or (turn.frames == [] and self.acts_in_parts)):
            services = [service]
        has_state = turn.state is not None or turn.active_intent or turn.requested
        parts = []
        for name in dict.fromkeys(services):
            part = {**extras.get(name, {}), "service": name, "actions": [], "slots": []}
            part.update(labels.get(name, ()))
            if has_state and turn.speaker == "user":
                part["state"] = self._write_state(turn, name, before)
            parts.append(part)
        if turn.frames is None and parts and self.acts_in_parts:
            report.dropped(UNANNOTATED_MARKS)
        rest = kept.get("rest", {})
        return {**rest, "speaker": turn.speaker.upper(), "utterance": turn.text, "frames": parts}

    def _write_state(self, turn: Turn, service: str, before: State) -> Record:
        slots = (before if turn.state is None else turn.state).get(service, {})
        requested = (turn.requested or {}).get(service, ())
        return {
            "active_intent": (turn.active_intent or {}).get(service, NO_INTENT),
            "requested_slots": [self.written_name(service, slot) for slot in requested],
            "slot_values": {
                self.written_name(service, slot): spellings(value) for slot, value in slots.items()
            },
        }


def _services(turn: Turn, before: State, of_frames: Iterable[str]) -> list[str]:
    services = [*of_frames, *(turn.active_intent or ()), *(turn.requested or ())]
    if turn.state is not None:
        services += changed_domains(before, turn.state)
    return list(dict.fromkeys(services))


def _leftovers(raw: Record) -> Record:
    kept: Record = {}
    for part in raw.get("frames", ()):
        if not _PART_KEYS.issuperset(part):
            kept.setdefault("parts", {})[part["service"]] = others(part, *_PART_KEYS)
    if not _TURN_KEYS.issuperset(raw):
        kept["rest"] = others(raw, *_TURN_KEYS)
    return kept

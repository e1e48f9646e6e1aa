"""ConvLab-3's unified format: ``data/dialogues.json`` with its ontology and databases."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec
from msgspec import Struct, field

from dialoom.dialogue import REQUESTED, Dialogue, Frame, Goal, State, Turn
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
from dialoom.formats.domains import count_lost_domains, follow_domains, frame_domain
from dialoom.formats.kb_files import read_tables
from dialoom.formats.losses import CONVERSATION, Part
from dialoom.formats.multiwoz.goals import without_markup
from dialoom.formats.renaming import Renames
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.speakers import SPLITS, speaker_named
from dialoom.formats.spool import Spool
from dialoom.schema.inference import SchemaObserver
from dialoom.schema.layouts import take_schema
from dialoom.schema.model import Schema
from dialoom.state import flatten, preferred, spellings

_Kind = Literal["categorical", "non-categorical", "binary"]
_KINDS: tuple[_Kind, ...] = get_args(_Kind)
_Slots = dict[str, dict[str, str]]


class _Act(Struct, omit_defaults=True):
    intent: str
    domain: str
    slot: str
    value: str | None = None
    start: int | None = None
    end: int | None = None


class _Turn(Struct):
    speaker: str
    utterance: str
    utt_idx: Any = None
    dialogue_acts: dict[_Kind, list[_Act]] | None = None
    state: _Slots | None = None
    active_intent: dict[str, str] | None = None
    requested_slots: dict[str, list[str]] | None = None


class _Goal(Struct):
    description: str = ""
    inform: _Slots = {}


class _Dialogue(Struct):
    turns: list[_Turn]
    dialogue_id: str | None = None
    data_split: str = ""
    goal: _Goal = field(default_factory=_Goal)


class _KeptTurn(Struct):
    free: list[tuple[str, str]] = []
    """The domains and slots of acts that are non-categorical though they have no span."""
    rest: Record = {}


class _KeptDialogue(Struct):
    goal: _Goal | None = None
    domains: list[str] = []
    blank: dict[str, list[str]] = {}
    """The slots that every state lists, set or not."""


class ConvLab(Format):
    name = "convlab"
    title = "ConvLab-3 unified"
    extension = ".zip"
    several_files = True
    holds = (
        CONVERSATION | Part.GOAL | Part.SPLIT | Part.FRAMES | Part.NO_FRAMES | Part.FRAME_DOMAIN
        | Part.STATE | Part.ALTERNATIVES | Part.DOMAIN | Part.ACTIVE_INTENT | Part.REQUESTED
    )  # fmt: skip

    def recognises(self, source: Source) -> bool:
        first = first_of(source.sample, "turns")
        return "utterance" in first and ("utt_idx" in first or "dialogue_acts" in first)

    def read(self, source: Source) -> Iterator[Dialogue]:
        take_schema(source, "ontology.json")
        _take_databases(source)
        for record in source.records():
            content = checked(record, _Dialogue)
            pairs = zip(content.turns, record["turns"], strict=True)
            turns = [self._read_turn(given, raw) for given, raw in pairs]
            follow_domains(turns)
            split = SPLITS.get(content.data_split)
            kept = others(record, "dialogue_id", "turns", *["data_split"] * bool(split))
            if blank := next((turn.state for turn in content.turns if turn.state), None):
                kept["blank"] = {domain: list(slots) for domain, slots in blank.items()}
            goal, meta = _read_goal(content.goal), self.keep(kept)
            yield Dialogue(id=content.dialogue_id, goal=goal, turns=turns, split=split, meta=meta)

    def _read_turn(self, given: _Turn, raw: Record) -> Turn:
        turn = Turn(speaker_named(given.speaker), given.utterance)
        kept: Record = {}
        if (acts := given.dialogue_acts) is not None:
            turn.frames = [_read_act(act) for kind in _KINDS for act in acts.get(kind, ())]
            unplaced = [act for act in acts.get("non-categorical", ()) if act.start is None]
            if unplaced:
                kept["free"] = [[act.domain, act.slot] for act in unplaced]
        if given.state is not None:
            turn.state = {}
            for domain, slots in given.state.items():
                for slot, text in slots.items():
                    if values := list(filter(None, text.split("|"))):
                        turn.state.setdefault(domain, {})[slot] = values if values[1:] else text
        turn.active_intent, turn.requested = given.active_intent, given.requested_slots
        if rest := others(raw, *_Turn.__struct_fields__):
            kept["rest"] = rest
        turn.meta = self.keep(kept)
        return turn

    def write_files(self, dialogues: Iterable[Dialogue], folder: Path, report: Report) -> None:
        folder = folder / "data"
        folder.mkdir()
        ontology = _Ontology()
        with Spool() as spool:
            for name, dialogue in with_unique_ids(dialogues, report):
                record = self._record(name, dialogue, report)
                ontology.add(dialogue, record)
                spool.add(record)
            described = ontology.described(report.schema)
            with (folder / "dialogues.json").open("wb") as out:
                write_list((_with_unset(record, described["state"]) for record in spool), out)
        (folder / "ontology.json").write_bytes(msgspec.json.format(msgspec.json.encode(described)))
        for domain, rows in report.kb.items():
            with (folder / (re.sub(r"[^\w -]", "_", domain) + "_db.json")).open("wb") as out:
                write_list(rows, out)

    def follow_renames(self, dialogue: Dialogue, renames: Renames) -> None:
        kept = (dialogue.meta or {}).get(self.name)
        if self.kept(dialogue, _KeptDialogue) and isinstance(kept, dict):
            renames.within(kept, "domains", "blank")
            renames.within(kept.get("goal"), "inform", "request")
        for turn in dialogue.turns:
            rest = (turn.meta or {}).get(self.name) if self.kept(turn, _KeptTurn) else None
            renames.within(rest and rest.get("rest"), "booked", "db_results", "service_call")

    def _record(self, name: str, dialogue: Dialogue, report: Report) -> Record:
        kept = self.kept(dialogue, _KeptDialogue)
        count_lost_domains(dialogue.turns, report)
        turns = [self._write_turn(turn, n, report) for n, turn in enumerate(dialogue.turns)]
        domains = [domain for turn in dialogue.turns for domain in turn.state or ()]
        if "domains" not in kept:
            frames = (frame for turn in dialogue.turns for frame in turn.frames or ())
            domains += filter(None, map(frame_domain, frames))
        record = {"dataset": "dialoom", "data_split": "train", **kept, "dialogue_id": name}
        if dialogue.split:
            record["data_split"] = "validation" if dialogue.split == "dev" else dialogue.split
        record["domains"] = list(dict.fromkeys([*kept.get("domains", ()), *domains]))
        record["goal"] = _write_goal(dialogue.goal, kept.get("goal") or {}, report)
        return record | {"turns": turns}

    def _write_turn(self, turn: Turn, number: int, report: Report) -> Record:
        kept = self.kept(turn, _KeptTurn)
        entry: Record = {"speaker": turn.speaker, "utterance": turn.text, "utt_idx": number}
        if turn.frames is not None:
            acts = entry["dialogue_acts"] = {kind: list[_Act]() for kind in _KINDS}
            for frame in turn.frames:
                act = _write_act(frame, turn.text)
                is_free = frame.span or [act.domain, act.slot] in kept.get("free", ())
                acts[_KINDS[2 if act.value is None else bool(is_free)]].append(act)
        if turn.state is not None:
            entry["state"] = {
                domain: {slot: "|".join(spellings(value)) for slot, value in slots.items()}
                for domain, slots in turn.state.items()
            }
        if turn.active_intent is not None:
            entry["active_intent"] = turn.active_intent
        if turn.requested is not None:
            entry["requested_slots"] = turn.requested
        return entry | others(kept.get("rest", {}), *_Turn.__struct_fields__)


def _read_act(act: _Act) -> Frame:
    value = REQUESTED if act.value is None and act.slot and asks(act.intent) else act.value
    return Frame(
        act.intent or None, act.slot or None, value, act.start, act.end, act.domain or None
    )


def _write_act(frame: Frame, text: str) -> _Act:
    value = value_of(frame, text)
    if value == REQUESTED and frame.slot and asks(frame.intent) and not frame.span:
        value = None
    names = (frame.intent or "", frame_domain(frame) or "", frame.slot or "")
    return _Act(*names, value, frame.start, frame.end)


def _read_goal(given: _Goal) -> Goal | None:
    """``3|2`` means that the user asks for 3, and settles for 2."""
    state: State = {}
    fallback: State = {}
    for domain, slots in given.inform.items():
        for slot, text in slots.items():
            tried = list(filter(None, text.split("|")))
            if tried:
                state.setdefault(domain, {})[slot] = tried[-1]
            if tried[1:]:
                fallback.setdefault(domain, {})[slot] = tried[0]
    text = without_markup(given.description)
    return Goal(text or None, state or None, fallback or None) if text or state else None


def _write_goal(goal: Goal | None, original: Record, report: Report) -> Record:
    if original and _read_goal(checked(original, _Goal)) == goal:
        return original
    goal = goal or Goal()
    fallback = flatten(goal.fallback)
    inform: _Slots = {}
    for (domain, slot), value in flatten(goal.state).items():
        tried = filter(None, (fallback.pop((domain, slot), None), value))
        inform.setdefault(domain, {})[slot] = "|".join(map(preferred, tried))
        report.dropped("alternative values from goals", len(spellings(value)) - 1)
    report.dropped("goals' first tries that no other value replaces", len(fallback))
    return {"request": {}, **original, "description": goal.text or "", "inform": inform}


def _with_unset(record: Record, every_slot: _Slots) -> Record:
    blank = record.pop("blank", every_slot)
    for turn in record["turns"]:
        if (state := turn.get("state")) is not None:
            turn["state"] = {
                domain: dict.fromkeys(blank.get(domain, ()), "") | state.get(domain, {})
                for domain in (*blank, *state)
            }
    return record


def _take_databases(source: Source) -> None:
    domains = [domain.name for domain in (source.report.schema or Schema()).domains]
    for other in source.others:
        is_database = other.path.name.lower().endswith("db.json")
        if is_database and other.path.parent == source.path.parent and not other.used:
            other.used = True
            with other.blamed():
                for name, rows in read_tables(other).items():
                    source.report.kb[domains[0] if len(domains) == 1 else name] = rows


class _Ontology:
    def __init__(self) -> None:
        self._observer = SchemaObserver()
        self._acts: dict[tuple[str, str, str, str], set[str]] = {}
        self._state: _Slots = {}

    def add(self, dialogue: Dialogue, record: Record) -> None:
        self._observer.add(dialogue)
        for turn in record["turns"]:
            for kind, acts in turn.get("dialogue_acts", {}).items():
                for act in acts:
                    key = (kind, act.intent, act.domain, act.slot)
                    self._acts.setdefault(key, set()).add(turn["speaker"])
        for listed in (record.get("blank", {}), *(turn.state or {} for turn in dialogue.turns)):
            for domain, slots in listed.items():
                self._state.setdefault(domain, {}).update(dict.fromkeys(slots, ""))

    def described(self, stated: Schema | None) -> Record:
        domains: Record = {}
        intents: Record = {}
        for schema in filter(None, (self._observer.schema(), stated)):
            intents |= {item.name: {"description": item.description} for item in schema.intents}
            for domain in schema.domains:
                entry = domains.setdefault(domain.name, {"slots": {}})
                entry["description"] = domain.description
                for slot in domain.slots:
                    is_closed = slot.type in ("categorical", "boolean")
                    entry["slots"][slot.name] = _slot(slot.description, is_closed, slot.values)
        acts: Record = {kind: [] for kind in _KINDS}
        for (kind, intent, name, slot_name), speakers in sorted(self._acts.items()):
            act = {speaker: speaker in speakers for speaker in ("user", "system")}
            # ConvLab stores each act as the text of a Python dictionary.
            acts[kind].append(str({**act, "intent": intent, "domain": name, "slot": slot_name}))
            if name:
                slots = domains.setdefault(name, {"description": "", "slots": {}})["slots"]
                if slot_name:
                    slots.setdefault(slot_name, _slot("", False, []))
        return {"domains": domains, "intents": intents, "state": self._state, "dialogue_acts": acts}


def _slot(description: str, is_closed: bool, values: list[str]) -> Record:
    return {"description": description, "is_categorical": is_closed, "possible_values": values}

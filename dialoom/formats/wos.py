"""KLUE's Wizard of Seoul: states as lists of ``domain-slot-value``, and no acts."""

from collections.abc import Iterable, Iterator
from typing import IO

from msgspec import Struct

from dialoom.dialogue import Dialogue, State, Turn
from dialoom.errors import InputError
from dialoom.formats.base import (
    Format,
    Record,
    checked,
    first_of,
    others,
    with_unique_ids,
    write_list,
)
from dialoom.formats.domains import count_lost_domains, follow_domains
from dialoom.formats.losses import CONVERSATION, Part
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.speakers import speaker_named
from dialoom.schema.layouts import take_schema
from dialoom.state import flatten, preferred


class _Turn(Struct):
    role: str
    text: str
    state: list[str] | None = None


class _Dialogue(Struct):
    dialogue: list[_Turn]
    guid: str | int | None = None


class _Kept(Struct):
    domains: list[str] = []


class Wos(Format):
    name = "wos"
    title = "KLUE Wizard of Seoul"
    extension = ".json"
    holds = CONVERSATION | Part.STATE | Part.DOMAIN

    def recognises(self, source: Source) -> bool:
        return {"role", "text"} <= first_of(source.sample, "dialogue").keys()

    def read(self, source: Source) -> Iterator[Dialogue]:
        take_schema(source, "ontology.json")
        for record in source.records():
            content = checked(record, _Dialogue)
            turns = []
            for given, raw in zip(content.dialogue, record["dialogue"], strict=True):
                turn = Turn(speaker_named(given.role), given.text)
                if given.state or (given.state is not None and turn.speaker == "user"):
                    turn.state = _read_state(given.state)
                turn.meta = self.keep(others(raw, *_Turn.__struct_fields__))
                turns.append(turn)
            follow_domains(turns)
            name = None if content.guid is None else str(content.guid)
            yield Dialogue(id=name, turns=turns, meta=self.keep(others(record, "guid", "dialogue")))

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        named = with_unique_ids(dialogues, report)
        write_list((self._record(name, dialogue, report) for name, dialogue in named), out)

    def _record(self, name: str, dialogue: Dialogue, report: Report) -> Record:
        kept = self.kept(dialogue, _Kept)
        domains = dict.fromkeys(kept.get("domains", ()))
        turns = []
        for turn in dialogue.turns:
            entry = {"role": "user" if turn.speaker == "user" else "sys", "text": turn.text}
            turns.append(others(self.kept(turn), "state") | entry)
            if turn.state is not None:
                turns[-1]["state"] = _write_state(turn.state, report)
                domains.update(dict.fromkeys(turn.state))
        count_lost_domains(
            [Turn(t.speaker, "", None, t.state, t.domain) for t in dialogue.turns], report
        )
        return {**kept, "guid": name, "domains": list(domains), "dialogue": turns}


def _read_state(entries: list[str]) -> State:
    state: State = {}
    for entry in entries:
        if entry.count("-") < 2:
            raise InputError(f"the state's {entry[:60]!r} is not domain-slot-value")
        domain, slot, value = entry.split("-", 2)
        if state.setdefault(domain, {}).setdefault(slot, value) != value:
            raise InputError(f"the state has two values for {domain}-{slot}")
    return state


def _write_state(state: State, report: Report) -> list[str]:
    entries = {}
    for key, value in flatten(state).items():
        report.note("Hyphens in state slots' names written as _", count="-" in "".join(key))
        name = "-".join(part.replace("-", "_") for part in key)
        entries[name] = f"{name}-{preferred(value)}"
    return list(entries.values())

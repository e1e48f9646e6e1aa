"""A schema arranged for the questions that engines ask of it many times a turn."""

import re
from collections import defaultdict
from typing import NamedTuple

from dialoom.dialogue import Frame, Speaker
from dialoom.schema import Intent, Schema, Slot
from dialoom.state import SlotKey
from dialoom.text import name_key

_NUMBER = re.compile(r"\d+([.,]\d+)?")
_TIME = re.compile(r"\d{1,2}:\d\d")
SPEAKERS: tuple[Speaker, ...] = ("user", "system")


class Head(NamedTuple):
    """What a frame says besides its slot and value. An empty string stands for nothing.

    ``Hotel-Request`` is the act ``request`` on the topic ``hotel``. Learning the two apart lets
    what was seen in one domain serve the others.
    """

    intent: str
    domain: str
    act: str
    topic: str


def shape_of(value: str) -> str | None:
    return "number" if _NUMBER.fullmatch(value) else "time" if _TIME.fullmatch(value) else None


class Layout:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.domains = [domain.name for domain in schema.domains]
        self.slots = dict(schema.informable())
        self.intents = {intent.name: intent for intent in schema.intents}
        self.kinds = {key: _kind(slot) for key, slot in self.slots.items()}
        self.of_kind: dict[str, list[SlotKey]] = defaultdict(list)
        self.of_name: dict[str, list[SlotKey]] = defaultdict(list)
        self._filled: dict[tuple[str, str], SlotKey] = {}
        for key, slot in self.slots.items():
            self.of_kind[self.kinds[key]].append(key)
            self.of_name[slot.name].append(key)
            for name in (slot.name, *slot.links):
                self._filled.setdefault((key[0], name_key(name)), key)
        self._tracked = dict.fromkeys(domain for domain, _ in self.slots)
        self._heads: dict[tuple[str | None, str | None], Head] = {}
        self._fills: dict[tuple[str, str], list[SlotKey]] = {}

    def head(self, frame: Frame) -> Head:
        key = frame.intent, frame.domain
        if key not in self._heads:
            intent = self.intents.get(frame.intent or "")
            topic = frame.domain or (intent and intent.domain) or ""
            act = name_key(frame.intent or "").removeprefix(name_key(topic))
            self._heads[key] = Head(frame.intent or "", frame.domain or "", act, topic)
        return self._heads[key]

    def fills(self, topic: str, slot: str) -> list[SlotKey]:
        """The state slots that a frame's slot may fill: one, or any domain's if it names none."""
        if (topic, slot) not in self._fills:
            domains = [topic] if topic in self._tracked else self._tracked
            keys = (self._filled.get((domain, name_key(slot))) for domain in domains)
            self._fills[topic, slot] = [key for key in keys if key]
        return self._fills[topic, slot]

    def intents_of(self, speaker: Speaker) -> list[Intent]:
        return [one for one in self.schema.intents if not one.speakers or speaker in one.speakers]


def _kind(slot: Slot) -> str:
    """The slot's type, with a closed list of numbers counted as numbers."""
    shapes = {shape_of(value) for value in slot.values}
    return (shapes.pop() or slot.type) if len(shapes) == 1 else slot.type

"""The schema's parts. Encoded as JSON or YAML, these structs are our schema file."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from dialoom.dialogue import Frame, Speaker
from dialoom.state import SlotKey
from dialoom.text import name_key

SlotType = Literal["text", "categorical", "boolean", "number", "time", "date"]


class Slot(Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    description: str = ""
    type: SlotType = "text"
    values: list[str] = []
    """Known values, commonest first. Only a categorical or boolean slot's list is complete."""
    examples: list[str] = []
    informable: bool = True
    """Whether the state tracks this slot."""
    requestable: bool = False
    links: list[str] = []
    """Frame slots that fill this one under another name, as ``Price`` fills ``pricerange``."""
    retired: bool = False
    """No longer offered or suggested, though old labels keep it."""


class Domain(Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    description: str = ""
    slots: list[Slot] = []
    retired: bool = False

    def slot(self, name: str) -> Slot | None:
        return next((slot for slot in self.slots if slot.name == name), None)


class Intent(Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    description: str = ""
    domain: str | None = None
    """The domain that all of this intent's frames are about, if there is one."""
    speakers: list[Speaker] = []
    """Who uses it; empty means anybody."""
    slots: list[str] = []
    """The frame slots that it takes."""
    informs: bool = False
    """Whether a user's frame with this intent normally sets the linked state slot."""
    retired: bool = False


class Schema(Struct, omit_defaults=True, forbid_unknown_fields=True):
    domains: list[Domain] = []
    intents: list[Intent] = []
    labels: list[str] = []
    """Slots for plain spans, which have no intent."""
    retired_labels: list[str] = []
    """Frame slots that are no longer offered, with or without an intent."""

    def domain(self, name: str) -> Domain | None:
        return next((domain for domain in self.domains if domain.name == name), None)

    def intent(self, name: str) -> Intent | None:
        return next((intent for intent in self.intents if intent.name == name), None)

    def informable(self) -> Iterator[tuple[SlotKey, Slot]]:
        for domain in self.domains:
            for slot in domain.slots:
                if slot.informable:
                    yield (domain.name, slot.name), slot

    def domain_of(self, frame: Frame) -> str | None:
        intent = self.intent(frame.intent) if frame.intent else None
        return frame.domain or (intent.domain if intent else None)

    def state_slot(self, frame: Frame) -> SlotKey | None:
        """The state slot that a frame's value belongs to, unless several would fit."""
        if frame.slot is None:
            return None
        named, key = self.domain_of(frame), name_key(frame.slot)
        fitting = [
            (domain.name, slot.name)
            for domain in self.domains
            if named in (None, domain.name)
            for slot in domain.slots
            if slot.informable and (frame.slot in slot.links or name_key(slot.name) == key)
        ]
        return fitting[0] if len(fitting) == 1 or (fitting and named) else None

"""Keeping names out of suggestions once they have left the schema that a model was trained with."""

from collections.abc import Iterable

from dialoom.dialogue import ScoredFrame
from dialoom.engines.matching import normalised
from dialoom.engines.verdict import Verdict
from dialoom.schema import Schema
from dialoom.state import SlotKey

Name = tuple[str, str, str]
"""``frame``, an intent and a slot, or ``state``, a domain and a slot. Either may be empty."""


def names_in(schema: Schema) -> set[Name]:
    return {
        *(("frame", one.name, slot) for one in schema.intents for slot in ("", *one.slots)),
        *(("frame", "", label) for label in schema.labels),
        *(("state", domain.name, "") for domain in schema.domains),
        *(("state", *key) for key, _ in schema.informable()),
    }


class Retired:
    def __init__(self, before: Iterable[Name], now: Schema) -> None:
        self._names = set(before) - names_in(now)

    def _has(self, kind: str, owner: str | None, slot: str | None = None) -> bool:
        return not self._names.isdisjoint([(kind, owner, ""), (kind, owner or "", slot)])

    def allows_slot(self, key: SlotKey) -> bool:
        return not self._has("state", *key)

    def drop_frames(self, frames: Iterable[ScoredFrame]) -> list[ScoredFrame]:
        return [
            one
            for one in frames
            if not self._has("frame", one.frame.intent, one.frame.slot)
            and not self._has("state", one.frame.domain)
        ]

    def drop(self, verdict: Verdict) -> Verdict:
        if not self._names:
            return verdict
        frames, changes = verdict.frames, verdict.changes
        domains = {name: p for name, p in verdict.domains.items() if not self._has("state", name)}
        return Verdict(
            frames and self.drop_frames(frames),
            changes and {key: own for key, own in changes.items() if self.allows_slot(key)},
            normalised(domains),
        )

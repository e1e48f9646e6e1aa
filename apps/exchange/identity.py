"""Telling whether two records are the same dialogue: they are if id and text are the same."""

from collections import Counter
from hashlib import blake2b
from typing import Any

import msgspec

from dialoom import Dialogue


def _hash(*parts: Any) -> str:
    return blake2b(msgspec.json.encode(parts), digest_size=16).hexdigest()


def _text(dialogue: Dialogue) -> str:
    return _hash([(turn.speaker, turn.text) for turn in dialogue.turns])


def digest_before_export(dialogue: Dialogue) -> str | None:
    """Where a format needs unique ids, an export makes the second ``7`` into ``7-2``."""
    name, _, number = (dialogue.id or "").rpartition("-")
    is_suffix = name and number.isdecimal() and len(number) < 4 and number[0] != "0"
    return _hash(name, _text(dialogue), 0) if is_suffix else None


class Identities:
    """Serves one import, in which the same words may well be said twice."""

    def __init__(self) -> None:
        self._records: set[str] = set()
        self._occurrences = Counter[str]()

    def of(self, dialogue: Dialogue) -> tuple[str, str] | None:
        """The dialogue's id and digest; ``None`` for an exact copy of a record with an id."""
        if dialogue.id:
            record = _hash(dialogue)
            if record in self._records:
                return None
            self._records.add(record)
        text = _text(dialogue)
        key = _hash(dialogue.id, text, dialogue.annotator)
        occurrence = self._occurrences[key]
        self._occurrences[key] += 1
        if dialogue.id:
            return dialogue.id, _hash(dialogue.id, text, occurrence)
        # Made from the text, so that the file and its export both match when imported again.
        name = f"d-{_hash(text, occurrence)[:10]}"
        return name, _hash(name, text, 0)

"""``metadata`` as a state.

The file lists every slot on every turn, set or not. That form, with its spellings of "unset" and
its ``booked`` lists, is the *blank*. A turn's ``meta`` keeps only how its blank differs from the
one before, as a JSON merge patch.
"""

import re
from collections.abc import Iterator
from typing import Any

from dialoom.dialogue import DONTCARE, State, Value
from dialoom.formats.base import Record
from dialoom.state import spellings
from dialoom.text import name_key

UNSET = frozenset({"", "not mentioned", "none"})
INDIFFERENT = frozenset({DONTCARE, "dont care", "don't care", "do nt care", "do n't care"})


def _blank_domain(book: str, semi: str) -> Record:
    return {
        "book": {"booked": [], **dict.fromkeys(book.split(), "")},
        "semi": dict.fromkeys(semi.split(), ""),
    }


FIRST_BLANK: Record = {
    "taxi": _blank_domain("", "leaveAt destination departure arriveBy"),
    "police": _blank_domain("", ""),
    "restaurant": _blank_domain("people day time", "food pricerange name area"),
    "hospital": _blank_domain("", "department"),
    "hotel": _blank_domain("people day stay", "name area parking pricerange stars internet type"),
    "attraction": _blank_domain("", "type name area"),
    "train": _blank_domain("people", "leaveAt destination day arriveBy departure"),
}


def state_slot_name(domain: str, listed: str) -> str:
    """An ontology's ``book day``, ``semi-area`` or ``price range``, as the states spell it."""
    plain = name_key(re.sub(r"^(semi|book)[- ]", "", listed))
    slots = (slot for part in FIRST_BLANK.get(domain, {}).values() for slot in part)
    return next((slot for slot in slots if name_key(slot) == plain), listed.removeprefix("semi-"))


def read_value(text: str) -> Value | None:
    plain = text.strip().lower()
    if plain in UNSET:
        return None
    if plain in INDIFFERENT:
        return DONTCARE
    parts = text.split("|")
    return parts if len(parts) > 1 and all(parts) else text


def read_state(metadata: Record, previous_blank: Record) -> tuple[State, Record]:
    """The state and its blank."""
    state: State = {}
    blank = _copied(metadata)
    for domain, part, slot, name in _slots(metadata):
        text = metadata[domain][part][slot]
        if text and (value := read_value(text)):
            state.setdefault(domain, {})[name] = value
            if value != DONTCARE or text == DONTCARE:
                before = previous_blank.get(domain, {}).get(part, {}).get(slot, "")
                is_unset = isinstance(before, str) and read_value(before) is None
                blank[domain][part][slot] = before if is_unset else ""
    return state, blank


def write_state(state: State, blank: Record) -> Record:
    metadata = _copied(blank)
    left = {domain: dict(slots) for domain, slots in state.items()}
    for domain, part, slot, name in _slots(blank):
        value = left[domain].pop(name, None) if domain in left else None
        filler = blank[domain][part][slot]
        meaning = read_value(filler) if filler else None
        if value != meaning:
            metadata[domain][part][slot] = "|".join(spellings(value or ""))
    for domain, slots in left.items():
        for slot, value in slots.items():
            semi = metadata.setdefault(domain, _blank_domain("", "")).setdefault("semi", {})
            semi[slot] = "|".join(spellings(value))
    return metadata


def _slots(metadata: Record) -> Iterator[tuple[str, str, str, str]]:
    """Each slot's domain, part and key, and our name for it."""
    for domain, parts in metadata.items():
        semi = parts.get("semi", {})
        for part in ("semi", "book"):
            for slot, text in parts.get(part, {}).items():
                if type(text) is str:
                    yield (
                        domain,
                        part,
                        slot,
                        f"book {slot}" if part == "book" and slot in semi else slot,
                    )


def _copied(metadata: Record) -> Record:
    return {
        domain: {part: dict(slots) for part, slots in parts.items()}
        for domain, parts in metadata.items()
    }


def patch_between(before: Record, after: Record) -> Record:
    patch: Record = {key: None for key in before if key not in after}
    for key, value in after.items():
        if key not in before or before[key] != value:
            nested = isinstance(value, dict) and isinstance(before.get(key), dict)
            patch[key] = patch_between(before[key], value) if nested else value
    return patch


def patched(before: Any, patch: Any) -> Any:
    if not isinstance(patch, dict):
        return patch
    result = dict(before) if isinstance(before, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = patched(result.get(key), value)
    return result

"""MultiWOZ's goals: constraints by domain, and a message in HTML for the crowd worker."""

import html
import re
from typing import Any

from dialoom.dialogue import Goal, State
from dialoom.formats.base import Record
from dialoom.formats.multiwoz.states import FIRST_BLANK, read_value
from dialoom.state import spellings

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_PARTS = ("info", "book", "fail_info", "fail_book")


def read_goal(goal: Record) -> Goal | None:
    state = _constraints(goal, "info", "book")
    fallback = {
        domain: tried
        for domain, slots in _constraints(goal, "fail_info", "fail_book").items()
        if (
            tried := {
                s: value for s, value in slots.items() if state.get(domain, {}).get(s) != value
            }
        )
    }
    message = goal.get("message") or []
    lines = message if isinstance(message, list) else [message]
    text = "\n".join(without_markup(str(line)) for line in lines)
    return (
        Goal(text or None, state or None, fallback or None) if text or state or fallback else None
    )


def without_markup(message: str) -> str:
    return html.unescape(_TAG.sub("", message))


def write_goal(goal: Goal | None, original: Record) -> Record:
    """The file's own goal if it still says the same, and otherwise one built afresh."""
    if read_goal(original) == goal:
        return original
    if goal is None:
        return {}
    result: Record = {domain: {} for domain in FIRST_BLANK}
    for domain, parts in original.items():
        if isinstance(parts, dict):
            result[domain] = {key: value for key, value in parts.items() if key not in _PARTS}
    for prefix, state in (("", goal.state), ("fail_", goal.fallback)):
        for domain, slots in (state or {}).items():
            booking = FIRST_BLANK.get(domain, {}).get("book", {})
            for slot, value in slots.items():
                part = prefix + ("book" if slot in booking else "info")
                result.setdefault(domain, {}).setdefault(part, {})[slot] = "|".join(
                    spellings(value)
                )
    result["message"] = html.escape(goal.text, quote=False).split("\n") if goal.text else []
    return result


def _constraints(goal: Record, *parts: str) -> State:
    state: State = {}
    for domain, content in goal.items():
        for part in parts:
            slots: Any = content.get(part) if isinstance(content, dict) else None
            for slot, text in slots.items() if isinstance(slots, dict) else ():
                if isinstance(text, str) and (value := read_value(text)):
                    state.setdefault(domain, {})[slot] = value
    return state

"""MultiWOZ's goals: constraints by domain, and a message in HTML for the crowd worker."""

import html
import re
from typing import Any

from dialoom.dialogue import Goal, State
from dialoom.formats.base import Record, others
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
    """The file's own goal, with whatever now differs built afresh."""
    stated = read_goal(original)
    if stated == goal:
        return original
    if goal is None:
        return {}
    stated = stated or Goal()
    before, after = _wishes(stated), _wishes(goal)
    result: Record = dict(original) or {domain: {} for domain in FIRST_BLANK}
    for domain in before | after:
        if before.get(domain) != after.get(domain):
            result[domain] = _write_domain(goal, domain, original.get(domain))
    if stated.text != goal.text or "message" not in result:
        result["message"] = html.escape(goal.text, quote=False).split("\n") if goal.text else []
    return result


def _wishes(goal: Goal) -> Record:
    state, fallback = goal.state or {}, goal.fallback or {}
    return {domain: (state.get(domain), fallback.get(domain)) for domain in state | fallback}


def _write_domain(goal: Goal, domain: str, original: Any) -> Record:
    original = original if isinstance(original, dict) else {}
    booked = original.get("book") if isinstance(original.get("book"), dict) else {}
    booking = {*FIRST_BLANK.get(domain, {}).get("book", ()), *booked}
    parts = others(original, *_PARTS)
    for prefix, state in (("", goal.state), ("fail_", goal.fallback)):
        for slot, value in (state or {}).get(domain, {}).items():
            part = prefix + ("book" if slot in booking else "info")
            parts.setdefault(part, {})[slot] = "|".join(spellings(value))
    return parts


def _constraints(goal: Record, *parts: str) -> State:
    state: State = {}
    for domain, content in goal.items():
        for part in parts:
            slots: Any = content.get(part) if isinstance(content, dict) else None
            for slot, text in slots.items() if isinstance(slots, dict) else ():
                if isinstance(text, str) and (value := read_value(text)):
                    state.setdefault(domain, {})[slot] = value
    return state

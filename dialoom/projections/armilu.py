"""How frames are spelled as an ARMILU graph (Abrougui et al., 2022), with our additions.

    (a / and                                                   several intents
       :op1 (t / Taxi-Inform
          :Dest (d / Dest :name (n / name :op1 "golden" :op2 "wok"))           a span
          :Leave (l / Leave :name (n2 / name :op1 "12:00") :text "noon")       said otherwise
          :People "2"                                          a value with no span
          :Car (e / empty))                                    a slot with no value
       :op2 (a2 / Attraction-Request
          :Post (u / unknown))                                 a request
       :op3 (n3 / no-intent
          :price%20range (y / yes)))                           no intent; a space in a role

Quotes make a name or value literal: ``(a / "and")`` is an intent that is called "and".
"""

import re
from collections.abc import Sequence
from urllib.parse import unquote as percent_decode

from dialoom.dialogue import REQUESTED, Frame
from dialoom.projections.locate import squeeze
from dialoom.projections.penman_text import Edge, Node, Variables, is_symbol, quote

AND, EMPTY, UNKNOWN, NAME, TEXT = "and", "empty", "unknown", "name", "text"
NO_INTENT, NO_SLOT = "no-intent", "no-slot"

# What a role cannot hold, and the spellings to which we or Penman give another meaning.
_UNSAFE_IN_ROLE = re.compile(
    r'[\s\x00-\x1f"()/:~%]|-(?=of\Z)|(?<=\Ano)-(?=slot\Z)|\Ai(?=nstance\Z)'
)
NUMBER = re.compile(r"[-+]?[\d.,]+")


def is_bare(frame: Frame) -> bool:
    return frame.slot is None and frame.value is None and frame.span is None


def intent_groups(frames: Sequence[Frame]) -> list[list[int]]:
    """The indices of the frames that make up each intent node."""
    groups: dict[str | int | None, list[int]] = {}
    for index, frame in enumerate(frames):
        # A bare intent is a node of its own, or it would vanish beside that intent's slots.
        groups.setdefault(index if is_bare(frame) else frame.intent, []).append(index)
    return [_repeats_in_text_order(members, frames) for members in groups.values()]


def _repeats_in_text_order(members: list[int], frames: Sequence[Frame]) -> list[int]:
    """A reader hands out the occurrences of a value in order, as in "2 people for 2 nights"."""
    repeats: dict[str | None, list[int]] = {}
    for index in members:
        if frames[index].span:
            repeats.setdefault(frames[index].value, []).append(index)
    moves: dict[int, int] = {}
    for indices in repeats.values():
        moves.update(zip(indices, sorted(indices, key=lambda i: frames[i].start or 0), strict=True))
    return [moves.get(index, index) for index in members]


def intent_concept(intent: str | None) -> str:
    if intent is None:
        return NO_INTENT
    return intent if is_symbol(intent) and intent not in (AND, EMPTY, NO_INTENT) else quote(intent)


def slot_concept(slot: str | None) -> str:
    return NO_SLOT if slot is None else slot if is_symbol(slot) else quote(slot)


def slot_role(slot: str | None) -> str:
    if slot is None:
        return NO_SLOT
    return _UNSAFE_IN_ROLE.sub(lambda char: "".join(f"%{b:02X}" for b in char[0].encode()), slot)


def role_slot(role: str) -> str | None:
    return None if role == NO_SLOT else percent_decode(role)


def frame_edge(frame: Frame, text: str, variables: Variables) -> Edge:
    """The role that one frame puts on its intent."""
    role, value = slot_role(frame.slot), frame.value
    if frame.span is None:
        return Edge(role, _spanless(value, variables))
    node = variables.node(slot_concept(frame.slot))
    if value is not None:
        node.edges.append(Edge(NAME, variables.node(NAME, name_parts(value))))
    if said := other_words(frame, text):
        node.edges.append(Edge(TEXT, quote(said)))
    return Edge(role, node)


def other_words(frame: Frame, text: str) -> str | None:
    """A span's words, if looking for its value would not find them."""
    if frame.span is None:
        return None
    said = text[frame.start : frame.end]
    return said if frame.value is None or squeeze(said) != squeeze(frame.value) else None


def name_parts(value: str) -> list[Edge]:
    """One ``:opN`` a word, unless joining them with single spaces would change the value."""
    words = value.split(" ")
    words = words if all(words) else [value]
    return [Edge(f"op{number}", quote(word)) for number, word in enumerate(words, 1)]


def _spanless(value: str | None, variables: Variables) -> Node | str:
    if value is None or value == REQUESTED:
        return variables.node(EMPTY if value is None else UNKNOWN)
    if is_symbol(value) and value not in (EMPTY, UNKNOWN) and not NUMBER.fullmatch(value):
        return variables.node(value)
    return quote(value)

"""The work that a suggestion leaves: the edit ratio's numerator and denominator."""

from collections.abc import Iterator
from typing import NamedTuple

from dialoom.dialogue import Dialogue, Frame, State, Turn
from dialoom.metrics.counters import Edits
from dialoom.state import Change, difference, equivalent
from dialoom.text import fold

Item = tuple[str | None, str | None, str | None]
"""Intent, slot and folded value: a frame as the metrics see it."""


def item(frame: Frame, text: str) -> Item:
    value = frame.value
    if value is None and frame.span:
        value = text[frame.start : frame.end]
    return frame.intent, frame.slot, None if value is None else fold(value)


def items(turn: Turn) -> set[Item]:
    return {item(frame, turn.text) for frame in turn.frames or ()}


def frame_edits(gold: Turn, suggested: Turn) -> Edits:
    if gold.frames is None:
        return Edits()
    true, offered = items(gold), items(suggested)
    return Edits(max(len(true - offered), len(offered - true)), len(true))


def state_edits(true: Change, offered: Change) -> Edits:
    wrong = sum(
        key not in true or key not in offered or not equivalent(true[key], offered[key])
        for key in true.keys() | offered.keys()
    )
    return Edits(wrong, len(true))


class TurnEdits(NamedTuple):
    frames: Edits
    state: Edits
    true_change: Change
    suggested_state: State


def turn_edits(gold: Dialogue, suggested: Dialogue) -> Iterator[TurnEdits]:
    """One comparison for each turn of either speaker."""
    true_before: State = {}
    offered_before: State = {}
    offered_now: State = {}
    for true, offered in zip(gold.turns, suggested.turns, strict=True):
        if offered.state is not None:
            offered_now = offered.state
        change: Change = {}
        state = Edits()
        if true.state is not None:
            # Both changes start at the last annotated turn, so that a gap costs neither side.
            change = difference(true_before, true.state, equivalent)
            state = state_edits(change, difference(offered_before, offered_now, equivalent))
            true_before, offered_before = true.state, offered_now
        yield TurnEdits(frame_edits(true, offered), state, change, offered_now)


def edit_counts(gold: Dialogue, suggested: Dialogue) -> tuple[int, int]:
    """Over the user's turns: the edits left, and the edits needed with no suggestion."""
    total = Edits()
    for turn, edits in zip(gold.turns, turn_edits(gold, suggested), strict=True):
        if turn.speaker == "user":
            total += edits.frames + edits.state
    return total.left, total.needed

"""Recording where each turn's labels came from."""

from collections import Counter

from msgspec.structs import replace

from dialoom.dialogue import BY_PEOPLE, Dialogue, Origin, Turn
from dialoom.state import Change, changes, equivalent


def with_origins(submitted: Dialogue, suggestion: Dialogue) -> Dialogue:
    """The server decides origins, by comparing what came back with what it showed."""
    pairs = zip(
        submitted.turns,
        changes(submitted.turns, equivalent),
        suggestion.turns,
        changes(suggestion.turns, equivalent),
        strict=True,
    )
    return submitted.with_turns(
        [
            replace(pair[0], origin=_origin(*pair), checked=None, confidence=None, ranking=None)
            for pair in pairs
        ]
    )


def _origin(
    turn: Turn, change: Change | None, shown: Turn, shown_change: Change | None
) -> Origin | None:
    if not turn.is_labelled:
        return None
    same = (
        Counter(turn.frames or ()) == Counter(shown.frames or ())
        and _same_change(change or {}, shown_change or {})
        and (turn.domain, turn.graph) == (shown.domain, shown.graph)
    )
    if (
        same
        and shown.origin not in (None, "machine")
        and (turn.checked is False or shown.origin in BY_PEOPLE)
    ):
        return shown.origin
    if turn.checked is False:
        return "machine"
    if not shown.is_labelled:
        return "typed"
    return "accepted" if same else "corrected"


def _same_change(first: Change, second: Change) -> bool:
    return first.keys() == second.keys() and all(equivalent(first[k], second[k]) for k in first)

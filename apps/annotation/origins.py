"""Recording where each turn's labels came from."""

from collections import Counter

from msgspec.structs import replace

from dialoom.dialogue import BY_PEOPLE, Dialogue, Origin, State, Turn
from dialoom.state import apply, changes, difference, equivalent


def with_origins(submitted: Dialogue, suggestion: Dialogue) -> Dialogue:
    """The server decides origins, by comparing what came back with what it showed."""
    turns = []
    state: State = {}
    showing = zip(suggestion.turns, changes(suggestion.turns), strict=True)
    for turn, (shown, change) in zip(submitted.turns, showing, strict=True):
        # A fix of an earlier turn carries into this one's state, and is no edit of this one.
        untouched = replace(shown, state=None if change is None else apply(state, change))
        if turn.checked is False and shown.origin not in (None, "machine"):
            turn = untouched
        else:
            turn = replace(turn, origin=_origin(turn, untouched, state))
        turns.append(replace(turn, checked=None, confidence=None, ranking=None))
        state = state if turn.state is None else turn.state
    return submitted.with_turns(turns)


def _origin(turn: Turn, shown: Turn, before: State) -> Origin | None:
    if not turn.is_labelled:
        return None
    if turn.checked is False:
        return "machine"
    if not shown.is_labelled:
        return "typed"
    ours, theirs = (before if each.state is None else each.state for each in (turn, shown))
    same = (
        Counter(turn.frames or ()) == Counter(shown.frames or ())
        and not difference(theirs, ours, equivalent)
        and (turn.domain, turn.graph) == (shown.domain, shown.graph)
    )
    if not same:
        return "corrected"
    return shown.origin if shown.origin in BY_PEOPLE else "accepted"

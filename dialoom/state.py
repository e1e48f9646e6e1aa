"""The cumulative state and the changes that it is the sum of.

>>> before = {"hotel": {"area": "north", "stars": "4"}}
>>> change = difference(before, {"hotel": {"area": "east"}})
>>> change
{('hotel', 'area'): 'east', ('hotel', 'stars'): None}
>>> apply(before, change)
{'hotel': {'area': 'east'}}
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import eq

from msgspec.structs import replace

from dialoom.dialogue import State, Turn, Value
from dialoom.text import fold

SlotKey = tuple[str, str]
Change = dict[SlotKey, Value | None]
"""The slots that one turn sets, with ``None`` for those that it removes."""
Comparison = Callable[[Value | None, Value | None], bool]


def spellings(value: Value) -> list[str]:
    return [value] if isinstance(value, str) else value


def preferred(value: Value) -> str:
    return spellings(value)[0]


def equivalent(first: Value | None, second: Value | None) -> bool:
    """Whether two values share a spelling, case and spacing aside."""
    if first == second:
        return True
    if first is None or second is None:
        return False
    return not {fold(text) for text in spellings(first)}.isdisjoint(map(fold, spellings(second)))


def flatten(state: State | None) -> dict[SlotKey, Value]:
    return {
        (domain, slot): value
        for domain, slots in (state or {}).items()
        for slot, value in slots.items()
    }


def difference(before: State, after: State, same: Comparison = eq) -> Change:
    """Exact by default, for storage. Metrics and engines pass ``equivalent``."""
    old, new = flatten(before), flatten(after)
    change: Change = {key: value for key, value in new.items() if not same(old.get(key), value)}
    change.update({key: None for key in old if key not in new})
    return change


def apply(state: State, change: Change) -> State:
    result = {domain: dict(slots) for domain, slots in state.items()}
    for (domain, slot), value in change.items():
        if value is None:
            result.get(domain, {}).pop(slot, None)
        else:
            result.setdefault(domain, {})[slot] = value
    return {domain: slots for domain, slots in result.items() if slots}


def changes(turns: Iterable[Turn], same: Comparison = eq) -> Iterator[Change | None]:
    """Each turn's change, or ``None`` where the state is not annotated."""
    current: State = {}
    for turn in turns:
        if turn.state is None:
            yield None
        else:
            yield difference(current, turn.state, same)
            current = turn.state


def spliced(
    first: Sequence[Turn], second: Sequence[Turn], from_first: Iterable[bool]
) -> list[Turn]:
    """Each turn from one of two labellings, with its own change, and the states summed anew."""
    options = zip(first, changes(first), second, changes(second), from_first, strict=True)
    turns = []
    state: State = {}
    for one, one_change, other, other_change, take_first in options:
        turn, change = (one, one_change) if take_first else (other, other_change)
        if change is not None:
            state = apply(state, change)
            turn = replace(turn, state=state)
        turns.append(turn)
    return turns

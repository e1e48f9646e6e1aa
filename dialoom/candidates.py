"""The short list of values that each slot offers on one turn.

It is the union of the goal, the KB entities that meet the goal or the state, what has been said so
far, the values of slots of the same kind, and a closed slot's own values.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from msgspec.structs import replace

from dialoom.dialogue import DONTCARE, REQUESTED, Dialogue, Frame, Option, State
from dialoom.kb import KnowledgeBase, Row, cell_texts
from dialoom.schema import Schema, Slot
from dialoom.state import SlotKey, flatten, preferred
from dialoom.text import fold, name_key

MAX_OPTIONS = 30
"""For each slot, besides ``dontcare`` and none."""
MAX_FROM_KB = 12
_ROWS_READ = 60

Sourced = tuple[str, str]


def state_candidates(
    dialogue: Dialogue, turn: int, schema: Schema, kb: KnowledgeBase
) -> dict[str, dict[str, list[Option]]]:
    """Options for every informable slot, those that the turn's ranking scores first."""
    turns = dialogue.turns[: turn + 1]
    state = next((one.state for one in reversed(turns) if one.state is not None), {})
    goal = dialogue.goal
    wanted = [part for part in (goal.state, goal.fallback) if part] if goal else []
    in_goal = _values_by_slot(wanted)
    said = _said(dialogue, turn, schema)
    ranking = dialogue.turns[turn].ranking
    slots = dict(schema.informable())
    held = {key: preferred(value) for key, value in flatten(state).items() if key in slots}

    result: dict[str, dict[str, list[Option]]] = {}
    rows: dict[str, list[Row]] = {}
    for key, slot in slots.items():
        domain = key[0]
        if domain not in rows:
            rows[domain] = _entities(kb, domain, wanted, state)
        closed = slot.values if slot.type in ("categorical", "boolean") else []
        found = chain(
            ((value, "goal") for value in in_goal[key]),
            ((value, "conversation") for value in said[key]),
            _borrowed(key, slots, held, kb),
            ((value, "kb") for value in _column(kb, key, rows[domain])),
            ((value, "schema") for value in closed),
        )
        ranked = ranking.state.get(domain, {}).get(slot.name, []) if ranking else []
        result.setdefault(domain, {})[slot.name] = _options(ranked, found)
    return result


def _options(ranked: list[Option], found: Iterable[Sourced]) -> list[Option]:
    options = {option.value and fold(option.value): option for option in ranked}
    for value, source in found:
        if len(options) >= MAX_OPTIONS:
            break
        if fold(value) != DONTCARE:
            options.setdefault(fold(value), Option(value, 0.0, source))
    for always in (DONTCARE, None):
        options.setdefault(always, Option(always, 0.0, "schema"))
    return sorted(options.values(), key=lambda option: -option.score)


def _values_by_slot(states: Iterable[State]) -> defaultdict[SlotKey, list[str]]:
    values = defaultdict(list)
    for state in states:
        for key, value in flatten(state).items():
            values[key].append(preferred(value))
    return values


def _said(dialogue: Dialogue, turn: int, schema: Schema) -> defaultdict[SlotKey, list[str]]:
    """Values from the states and frames up to a turn, the latest first."""
    values: defaultdict[SlotKey, dict[str, None]] = defaultdict(dict)
    for earlier in reversed(dialogue.turns[: turn + 1]):
        for key, held in flatten(earlier.state).items():
            values[key][preferred(held)] = None
        for frame in earlier.frames or ():
            value = frame.canonical or frame.value
            if value and value != REQUESTED:
                for key in _slots_filled(schema, frame):
                    values[key][value] = None
    return defaultdict(list, {key: list(found) for key, found in values.items()})


def _slots_filled(schema: Schema, frame: Frame) -> list[SlotKey]:
    """A frame that names no tracked domain, such as a booking's, may belong to any."""
    domain = schema.domain(schema.domain_of(frame) or "")
    tracked = domain and any(slot.informable for slot in domain.slots)
    names = [domain.name] if domain and tracked else [one.name for one in schema.domains]
    keys = (schema.state_slot(replace(frame, domain=name)) for name in names)
    return [key for key in keys if key]


def _entities(kb: KnowledgeBase, domain: str, wanted: list[State], state: State) -> list[Row]:
    """Rows that meet the goal, the goal with its fallback values, or the state."""
    queries = [part.get(domain, {}) for part in wanted]
    if len(queries) == 2:
        queries[1] = {**queries[0], **queries[1]}
    queries.insert(0, state.get(domain, {}))
    found = [kb.query(domain, query)[:_ROWS_READ] for query in queries if query]
    return list(chain(*found)) or kb.query(domain, {})[:_ROWS_READ]


def _column(kb: KnowledgeBase, key: SlotKey, rows: list[Row]) -> Iterator[str]:
    table = kb.table(key[0])
    column = table.column(key[1]) if table else None
    cells = (cell_texts(row.get(column)) for row in rows) if column else ()
    return islice(dict.fromkeys(chain.from_iterable(cells)), MAX_FROM_KB)


def _borrowed(
    key: SlotKey, slots: dict[SlotKey, Slot], held: dict[SlotKey, str], kb: KnowledgeBase
) -> Iterator[Sourced]:
    for other, value in held.items():
        if other != key and _can_borrow(key, slots[key], other, slots[other], value, kb):
            yield value, f"slot:{other[0]}.{other[1]}"


def _can_borrow(
    key: SlotKey, slot: Slot, other: SlotKey, lender: Slot, value: str, kb: KnowledgeBase
) -> bool:
    if name_key(slot.name) == name_key(lender.name):
        return slot.type != "boolean"
    if slot.type in ("time", "date"):
        return slot.type == lender.type
    # Free text that no table pins down, like a taxi's destination, can be any named thing.
    table = kb.table(key[0])
    free = slot.type == "text" and not (table and table.column(slot.name))
    return free and lender.type == "text" and key[0] != other[0] and not value[0].isdigit()

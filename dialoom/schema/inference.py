"""Working out a schema from labelled dialogues, or from a KB when there is nothing else."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from dialoom.dialogue import DONTCARE, REQUESTED, Dialogue, Frame, Speaker, Turn
from dialoom.kb import KnowledgeBase, Table
from dialoom.schema.model import Domain, Intent, Schema, Slot, SlotType
from dialoom.state import Change, SlotKey, changes, equivalent, flatten, preferred
from dialoom.text import fold, name_key

MAX_VALUES = 500
MAX_CATEGORIES = 12
FEWEST_TELLING_ROWS = 5
"""In a smaller table, any column may have no value twice."""
_SHAPES: dict[SlotType, re.Pattern[str]] = {
    "boolean": re.compile(r"yes|no|true|false"),
    "number": re.compile(r"-?\d+([.,]\d+)?"),
    "time": re.compile(r"\d{1,2}(:\d\d| ?[ap]m|:\d\d ?[ap]m)"),
    "date": re.compile(r"\d{4}-\d\d-\d\d|\d{1,2}[/.]\d{1,2}[/.]\d{2,4}"),
}
_Use = tuple[str | None, str | None, str]
"""A frame's intent, domain and slot."""


def infer_schema(dialogues: Iterable[Dialogue], values: bool = True) -> Schema:
    """With ``values=False`` the schema has names, types and links, but none of the answers."""
    observer = SchemaObserver()
    for dialogue in dialogues:
        observer.add(dialogue)
    return observer.schema(values)


class SchemaObserver:
    """Counts what dialogues use, one at a time, so that a corpus need not fit in memory."""

    def __init__(self) -> None:
        self._slots: dict[str, dict[str, Counter[str]]] = {}
        self._speakers: dict[str, dict[Speaker, None]] = {}
        self._intent_domains: dict[str, set[str | None]] = defaultdict(set)
        self._uses: dict[_Use, None] = {}
        self._requests: dict[_Use, None] = {}
        self._stated: Counter[_Use] = Counter()
        self._filled: dict[_Use, Counter[SlotKey]] = defaultdict(Counter)

    def add(self, dialogue: Dialogue) -> None:
        for domain, slot in flatten(dialogue.goal.state if dialogue.goal else None):
            self._values((domain, slot))
        for turn, change in zip(dialogue.turns, changes(dialogue.turns), strict=True):
            if turn.domain:
                self._slots.setdefault(turn.domain, {})
            for key, value in (change or {}).items():
                if value is not None:
                    self._values(key)[preferred(value)] += 1
            for frame in turn.frames or ():
                self._add_frame(frame, turn, change)

    def _values(self, key: SlotKey) -> Counter[str]:
        slots = self._slots.setdefault(key[0], {})
        if key[1] not in slots:
            slots[key[1]] = Counter()
        return slots[key[1]]

    def _add_frame(self, frame: Frame, turn: Turn, change: Change | None) -> None:
        if frame.domain:
            self._slots.setdefault(frame.domain, {})
        if frame.intent:
            self._speakers.setdefault(frame.intent, {})[turn.speaker] = None
            self._intent_domains[frame.intent].add(frame.domain)
        if frame.slot is None:
            return
        use = (frame.intent, frame.domain, frame.slot)
        self._uses[use] = None
        if turn.speaker != "user":
            return
        if frame.value == REQUESTED:
            self._requests[use] = None
        elif frame.value and change is not None:
            self._stated[use] += 1
            said = [frame.value, frame.canonical or frame.value]
            self._filled[use].update(key for key, new in change.items() if equivalent(new, said))

    def schema(self, values: bool = True) -> Schema:
        schema = Schema(
            domains=[
                Domain(domain, slots=[_slot(name, seen, values) for name, seen in slots.items()])
                for domain, slots in self._slots.items()
            ],
            intents=self._intents(),
            labels=list(dict.fromkeys(slot for intent, _, slot in self._uses if intent is None)),
        )
        self._link(schema)
        self._mark_requestable(schema)
        return schema

    def _intents(self) -> list[Intent]:
        uses: dict[str | None, list[_Use]] = defaultdict(list)
        for use in self._uses:
            uses[use[0]].append(use)
        intents = []
        for name, speakers in self._speakers.items():
            stated = sum(self._stated[use] for use in uses[name])
            filled = sum(max(self._filled[use].values(), default=0) for use in uses[name])
            intent = Intent(name, domain=self._domain_of(name), speakers=list(speakers))
            intent.slots = list(dict.fromkeys(slot for _, _, slot in uses[name]))
            intent.informs = filled > 0.3 * stated
            intents.append(intent)
        return intents

    def _domain_of(self, intent: str) -> str | None:
        """The domain that begins the intent's name, for frames that don't name their own."""
        if None not in self._intent_domains[intent]:
            return None
        beginnings = {name_key(intent[: mark.start()]) for mark in re.finditer(r"[\W_]", intent)}
        named = [domain for domain in self._slots if name_key(domain) in beginnings]
        return max(named, key=len, default=None)

    def _link(self, schema: Schema) -> None:
        """Link a frame slot to the state slot that most often takes its value in the same turn."""
        votes: dict[tuple[str | None, str], Counter[SlotKey]] = defaultdict(Counter)
        stated: Counter[tuple[str | None, str]] = Counter()
        for use, filled in self._filled.items():
            frame = Frame(intent=use[0], domain=use[1], slot=use[2])
            if schema.state_slot(frame) is None:
                domain = schema.domain_of(frame)
                stated[domain, use[2]] += self._stated[use]
                votes[domain, use[2]].update(
                    {key: count for key, count in filled.items() if domain in (None, key[0])}
                )
        slots = dict(schema.informable())
        for (domain, name), counts in votes.items():
            # Two numbers in one turn can tie, and then the likeness of the names decides.
            best = max(counts, key=lambda key: (counts[key], _overlap(name, key[1])), default=None)
            if best and counts[best] >= 0.3 * stated[domain, name]:
                slots[best].links.append(name)

    def _mark_requestable(self, schema: Schema) -> None:
        for intent, domain_name, name in self._requests:
            frame = Frame(intent=intent, domain=domain_name, slot=name)
            domain = schema.domain(schema.domain_of(frame) or "")
            if domain is None:
                continue
            key = schema.state_slot(frame)
            if slot := domain.slot(key[1] if key else name):
                slot.requestable = True
            else:
                domain.slots.append(Slot(name, informable=False, requestable=True))


def _overlap(first: str, second: str) -> int:
    return len(set(name_key(first)) & set(name_key(second)))


def _slot(name: str, seen: Counter[str], keep_values: bool) -> Slot:
    seen = Counter({value: count for value, count in seen.items() if value != DONTCARE})
    slot = Slot(name, type=_type_of(seen))
    if keep_values:
        slot.values = [value for value, _ in seen.most_common(MAX_VALUES)]
    return slot


def _type_of(seen: Counter[str]) -> SlotType:
    total = seen.total()
    for slot_type, shape in _SHAPES.items():
        if sum(n for value, n in seen.items() if shape.fullmatch(fold(value))) > 0.8 * total:
            return slot_type
    commonest = seen.most_common(MAX_CATEGORIES)
    recurs = total >= 4 * len(commonest) > 0
    return "categorical" if recurs and sum(n for _, n in commonest) >= 0.97 * total else "text"


def schema_from_kb(kb: KnowledgeBase) -> Schema:
    """A domain for each table and a slot for each column that holds plain values."""
    return Schema(
        domains=[Domain(name, slots=_columns(table)) for name, table in kb.tables.items()]
    )


def _columns(table: Table) -> list[Slot]:
    """People search by values that rows share, or by name. The rest they only ask about."""
    values = {column: table.values(column) for column in table.columns if name_key(column) != "id"}
    columns = [column for column, distinct in values.items() if distinct]
    own = [column for column in columns if len(values[column]) > 0.8 * len(table.rows)]
    own = own if len(table.rows) >= FEWEST_TELLING_ROWS else []
    name = next((column for column in columns if name_key(column) == "name"), own[0] if own else "")
    return [
        Slot(
            column,
            type=_type_of(Counter(values[column])),
            informable=column == name or column not in own,
            requestable=True,
        )
        for column in columns
    ]

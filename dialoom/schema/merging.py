"""Growing a schema without changing what it already says."""

from collections.abc import Iterable
from copy import deepcopy
from functools import reduce
from typing import TypeVar

from dialoom.dialogue import Dialogue
from dialoom.kb import KnowledgeBase
from dialoom.schema.inference import schema_from_kb
from dialoom.schema.model import Schema
from dialoom.state import flatten
from dialoom.text import name_key

Item = TypeVar("Item")


def merged(base: Schema, addition: Schema) -> Schema:
    """``base`` with the names, links and values that only ``addition`` has."""
    schema, addition = deepcopy(base), deepcopy(addition)
    for new_domain in addition.domains:
        domain = schema.domain(new_domain.name)
        if domain is None:
            schema.domains.append(new_domain)
            continue
        domain.description = domain.description or new_domain.description
        for new_slot in new_domain.slots:
            slot = domain.slot(new_slot.name)
            if slot is None:
                known = {name_key(name) for old in domain.slots for name in (old.name, *old.links)}
                if new_slot.informable or name_key(new_slot.name) not in known:
                    domain.slots.append(new_slot)
                continue
            slot.description = slot.description or new_slot.description
            slot.informable |= new_slot.informable
            slot.requestable |= new_slot.requestable
            slot.values = _union(slot.values, new_slot.values)
            slot.examples = _union(slot.examples, new_slot.examples)
            slot.links = _union(slot.links, new_slot.links)
    for new_intent in addition.intents:
        intent = schema.intent(new_intent.name)
        if intent is None:
            schema.intents.append(new_intent)
            continue
        intent.description = intent.description or new_intent.description
        intent.slots = _union(intent.slots, new_intent.slots)
        intent.informs |= new_intent.informs
        if intent.speakers:
            intent.speakers = _union(intent.speakers, new_intent.speakers)
    schema.labels = _union(schema.labels, addition.labels)
    schema.retired_labels = _union(schema.retired_labels, addition.retired_labels)
    return schema


def combined(schemas: Iterable[Schema | None], kb: KnowledgeBase) -> Schema:
    """Earlier schemas have the say. If none has a domain, the KB's tables become the domains."""
    schema = reduce(merged, filter(None, schemas), Schema())
    return schema if schema.domains else merged(schema, schema_from_kb(kb))


def _union(first: Iterable[Item], second: Iterable[Item]) -> list[Item]:
    return list(dict.fromkeys((*first, *second)))


def names_all(schema: Schema, dialogue: Dialogue) -> bool:
    """Whether the schema has every domain, slot and intent that the dialogue uses."""
    slots = {key for key, _ in schema.informable()}
    domains = {None, *(domain.name for domain in schema.domains)}
    takes = {intent.name: intent.slots for intent in schema.intents}
    for turn in dialogue.turns:
        if turn.domain not in domains or not slots.issuperset(flatten(turn.state)):
            return False
        for frame in turn.frames or ():
            known = takes.get(frame.intent) if frame.intent else schema.labels
            if known is None or frame.slot not in (None, *known) or frame.domain not in domains:
                return False
    return True

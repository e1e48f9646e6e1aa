"""Renaming, merging and retiring a schema's items. No function here changes its argument."""

from copy import deepcopy
from typing import Literal, NamedTuple

from msgspec.structs import replace

from dialoom.schema.merging import merged
from dialoom.schema.model import Domain, Intent, Schema, Slot
from dialoom.text import name_key

Kind = Literal["domain", "slot", "intent", "label"]
"""A ``slot`` is a state slot; a ``label`` is a frame's slot."""


class Item(NamedTuple):
    kind: Kind
    name: str
    domain: str = ""
    """For a slot."""


def labels_of(schema: Schema) -> list[str]:
    return list(dict.fromkeys([*schema.labels, *(s for i in schema.intents for s in i.slots)]))


def names_beside(schema: Schema, item: Item) -> list[str]:
    """The names of the item's kind, and for a slot in its domain."""
    if item.kind == "label":
        return labels_of(schema)
    return [part.name for part in _siblings(schema, item)]


def _siblings(schema: Schema, item: Item) -> list[Domain] | list[Slot] | list[Intent]:
    if item.kind == "slot":
        return (schema.domain(item.domain) or Domain("")).slots
    return schema.domains if item.kind == "domain" else schema.intents


def part_of(schema: Schema, item: Item) -> Domain | Slot | Intent:
    """The item must be in the schema, and no label."""
    return _siblings(schema, item)[names_beside(schema, item).index(item.name)]


def is_only_slot_named(schema: Schema, item: Item) -> bool:
    """Then frames that name no domain can only mean this slot."""
    return not any(other.slot(item.name) for other in schema.domains if other.name != item.domain)


def renamed(schema: Schema, item: Item, name: str) -> Schema:
    """If the name is taken, the item merges into its bearer."""
    if name == item.name:
        return schema
    schema = deepcopy(schema)
    if item.kind == "label":
        _rename_label(schema, item.name, name)
        return schema
    part, names = part_of(schema, item), names_beside(schema, item)
    if isinstance(part, Slot):
        _rename_frames_of(schema, item, part, name)
    for intent in schema.intents:
        if item.kind == "domain" and intent.domain == item.name:
            intent.domain = name
    part.name = name
    if name not in names:
        return schema
    del _siblings(schema, item)[names.index(item.name)]
    if isinstance(part, Intent):
        return merged(schema, Schema(intents=[part]))
    domain = Domain(item.domain, slots=[part]) if isinstance(part, Slot) else part
    return merged(schema, Schema(domains=[domain]))


def _replaced(names: list[str], old: str, new: str) -> list[str]:
    return list(dict.fromkeys(new if name == old else name for name in names))


def _rename_frames_of(schema: Schema, item: Item, slot: Slot, name: str) -> None:
    """Frame slots of the very same name go along. Other spellings of it stay, and stay linked."""
    only = is_only_slot_named(schema, item)
    for intent in schema.intents:
        if intent.domain == item.domain or (intent.domain is None and only):
            intent.slots = _replaced(intent.slots, item.name, name)
        elif intent.domain is None and item.name in intent.slots and name not in intent.slots:
            intent.slots.append(name)
    if only:
        schema.labels = _replaced(schema.labels, item.name, name)
    for label in labels_of(schema):
        if label not in (item.name, name, *slot.links) and name_key(label) == name_key(item.name):
            slot.links.append(label)


def _rename_label(schema: Schema, old: str, new: str) -> None:
    is_merge = new in labels_of(schema)
    schema.labels = _replaced(schema.labels, old, new)
    retired = schema.retired_labels
    schema.retired_labels = (
        [n for n in retired if n != old] if is_merge else _replaced(retired, old, new)
    )
    for intent in schema.intents:
        intent.slots = _replaced(intent.slots, old, new)
    for domain in schema.domains:
        for slot in domain.slots:
            by_name = name_key(old) == name_key(slot.name) != name_key(new)
            slot.links = _replaced([*slot.links, *([old] if by_name else [])], old, new)


def is_retired(schema: Schema, item: Item) -> bool:
    if item.kind == "label":
        return item.name in schema.retired_labels
    return part_of(schema, item).retired


def with_retired(schema: Schema, item: Item, retired: bool) -> Schema:
    schema = deepcopy(schema)
    if item.kind == "label":
        others = [name for name in schema.retired_labels if name != item.name]
        schema.retired_labels = [*others, item.name] if retired else others
    else:
        part_of(schema, item).retired = retired
    return schema


def in_use(schema: Schema) -> Schema:
    """Without what is retired. A domain takes its intents along, and a slot its frame slots."""
    gone_domains = {domain.name for domain in schema.domains if domain.retired}
    gone_slots = {
        (domain.name, name_key(name))
        for domain in schema.domains
        for slot in domain.slots
        if slot.retired
        for name in (slot.name, *slot.links)
    }

    def offered(names: list[str], domain: str | None = None) -> list[str]:
        return [
            name
            for name in names
            if name not in schema.retired_labels and (domain, name_key(name)) not in gone_slots
        ]

    return Schema(
        [
            replace(domain, slots=[slot for slot in domain.slots if not slot.retired])
            for domain in schema.domains
            if not domain.retired
        ],
        [
            replace(intent, slots=offered(intent.slots, intent.domain))
            for intent in schema.intents
            if not intent.retired and intent.domain not in gone_domains
        ],
        offered(schema.labels),
    )

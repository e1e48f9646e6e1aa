"""The layouts that a schema file comes in: ours, SGD's, ConvLab's, an ontology, Rasa's domain."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct

from dialoom.errors import InputError
from dialoom.formats.base import Record, checked
from dialoom.formats.multiwoz.states import INDIFFERENT, UNSET, state_slot_name
from dialoom.formats.source import Source
from dialoom.formats.yaml_files import SUFFIXES, load_yaml
from dialoom.schema.inference import MAX_CATEGORIES
from dialoom.schema.merging import merged
from dialoom.schema.model import Domain, Intent, Schema, Slot
from dialoom.validation import MAX_NAME_LENGTH

_BOOLEANS = ({"yes", "no"}, {"true", "false"})
_RASA_KEYS = {"version", "entities", "slots", "responses", "forms", "actions", "session_config"}
_RASA_DOMAIN = "bot"


def schema_in(source: Source) -> Schema | None:
    """The schema that a file states, or nothing if it is another kind of file."""
    with source.blamed():
        if "service_name" in source.sample:
            schema = _services(source)
        else:
            is_object = source.is_json and source.opening.lstrip().startswith("{")
            if source.suffix in SUFFIXES and not is_object:
                content = load_yaml(source)
            elif is_object and _reader_of(source.sample):
                content = source.document()
            else:
                return None
            source.place = None
            if not isinstance(content, dict) or not (reader := _reader_of(content)):
                if isinstance(content, dict) and "nlu" in content:
                    return None
                raise InputError("a schema file needs domains, intents or labels at its top level")
            schema = reader(content)
        source.place = None
        _check_names(schema)
        return schema


def is_own_schema(source: Source) -> bool:
    with source.blamed():
        if source.suffix in SUFFIXES and not source.opening.lstrip().startswith("{"):
            content = load_yaml(source)
        else:
            content = source.sample
        return isinstance(content, dict) and _reader_of(content) is _native


def take_schema(source: Source, *names: str) -> None:
    """Add a schema file that lies beside a corpus to the report, once."""
    found = next(filter(None, map(source.beside, names)), None)
    if found and not found.used:
        found.used = True
        if schema := schema_in(found):
            known = source.report.schema
            source.report.schema = merged(known, schema) if known else schema


def _reader_of(content: Record) -> Any:
    if {"turns", "text", "nlu"} & content.keys():
        return None
    if isinstance(content.get("domains"), dict) and "state" in content:
        return _convlab
    intents = content.get("intents")
    unnamed = isinstance(intents, list) and any(isinstance(intent, str) for intent in intents)
    if "domains" not in content and (_RASA_KEYS & content.keys() or unnamed):
        return _rasa
    if {"domains", "intents", "labels"} & content.keys():
        return _native
    is_ontology = all("-" in key and isinstance(value, list) for key, value in content.items())
    return _ontology if content and is_ontology else None


def _native(content: Record) -> Schema:
    return checked(_as_typed(content), Schema)


def _as_typed(value: Any, key: str = "") -> Any:
    """People leave values unquoted and keys empty. Only three of our keys are not text."""
    if isinstance(value, dict):
        return {name: _as_typed(item, name) for name, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_as_typed(item, key) for item in value]
    if key in ("informable", "requestable", "informs"):
        words = {"true": True, "yes": True, "false": False, "no": False}
        return words.get(str(value).lower(), value)
    if key in ("type", "speakers") and isinstance(value, str):
        return value.lower()
    return msgspec.json.encode(value).decode() if isinstance(value, int | float) else value


class _Slot(Struct):
    name: str = ""
    description: str = ""
    is_categorical: bool = False
    possible_values: list[str] = []

    def as_slot(self, name: str, informable: bool) -> Slot:
        slot = _slot(name, self.possible_values, self.is_categorical)
        slot.description, slot.informable = self.description, informable
        slot.requestable = not informable
        return slot


class _Task(Struct):
    required_slots: list[str] = []
    optional_slots: dict[str, Any] = {}
    result_slots: list[str] = []


class _Service(Struct):
    service_name: str
    slots: list[_Slot]
    description: str = ""
    intents: list[_Task] = []


def _services(source: Source) -> Schema:
    """A service's "intents" are its tasks. They say which slots the state tracks."""
    schema = Schema()
    for record in source.records():
        service = checked(record, _Service)
        tasks = service.intents
        tracked = {name for task in tasks for name in (*task.required_slots, *task.optional_slots)}
        results = {name for task in tasks for name in task.result_slots}
        domain = Domain(service.service_name, service.description)
        for stated in service.slots:
            name = stated.name.removeprefix(f"{domain.name}-")
            slot = stated.as_slot(name, informable=not tasks or stated.name in tracked)
            slot.requestable |= stated.name in results
            domain.slots.append(slot)
        schema.domains.append(domain)
    return schema


class _Described(Struct):
    description: str = ""
    slots: dict[str, _Slot] = {}


class _Unified(Struct):
    domains: dict[str, _Described]
    state: dict[str, dict[str, Any]]
    intents: dict[str, _Described] = {}


def _convlab(content: Record) -> Schema:
    ontology = checked(content, _Unified)
    return Schema(
        domains=[
            Domain(
                name,
                domain.description,
                [
                    slot.as_slot(slot_name, slot_name in ontology.state.get(name, ()))
                    for slot_name, slot in domain.slots.items()
                ],
            )
            for name, domain in ontology.domains.items()
        ],
        intents=[Intent(name, intent.description) for name, intent in ontology.intents.items()],
    )


def _ontology(content: Record) -> Schema:
    """``{"domain-slot": [values]}``, with MultiWOZ's slots spelled as its states spell them."""
    domains: dict[str, Domain] = {}
    for key, values in checked(content, dict[str, list[str]]).items():
        name, _, slot = key.partition("-")
        parts = [part for value in values for part in value.split("|")]
        known = [part for part in dict.fromkeys(parts) if part not in UNSET | INDIFFERENT]
        closed = len(known) <= MAX_CATEGORIES and not any(re.search(r"\d:\d", v) for v in known)
        domain = domains.setdefault(name, Domain(name))
        domain.slots.append(_slot(state_slot_name(name, slot), known, closed))
    return Schema(list(domains.values()))


class _RasaSlot(Struct):
    type: str = "text"
    values: list[str] | None = None
    mappings: list[Record] | None = None


class _RasaDomain(Struct):
    intents: list[str | Record] | None = None
    entities: list[str | Record] | None = None
    slots: dict[str, _RasaSlot] | None = None


def _rasa(content: Record) -> Schema:
    """Rasa has no domains, so its slots are put in one."""
    stated = checked(content, _RasaDomain)
    entities = [name for name, _ in _named(stated.entities)]
    schema = Schema(labels=entities)
    for name, options in _named(stated.intents):
        used, ignored = options.get("use_entities"), options.get("ignore_entities") or []
        slots = [e for e in entities if e not in ignored and (type(used) is not list or e in used)]
        schema.intents.append(Intent(name, speakers=["user"], slots=slots))
    domain = Domain(_RASA_DOMAIN)
    for name, given in (stated.slots or {}).items():
        slot = _slot(name, given.values or [], given.type == "categorical")
        slot.type = "boolean" if given.type == "bool" else slot.type
        slot.type = "number" if given.type == "float" else slot.type
        filling = [mapping.get("entity") for mapping in given.mappings or ()]
        slot.links = [entity for entity in entities if entity in filling and entity != name]
        domain.slots.append(slot)
    schema.domains = [domain] if domain.slots else []
    return schema


def _named(items: list[str | Record] | None) -> Iterable[tuple[str, Record]]:
    named: Record = {}
    for item in items or ():
        named.update({item: {}} if isinstance(item, str) else item)
    return [(name, value if isinstance(value, dict) else {}) for name, value in named.items()]


def _slot(name: str, values: list[str], closed: bool) -> Slot:
    slot = Slot(name, values=list(values))
    if closed and values:
        slot.type = "boolean" if set(map(str.lower, values)) in _BOOLEANS else "categorical"
    return slot


def _check_names(schema: Schema) -> None:
    groups = {
        "domain": [domain.name for domain in schema.domains],
        "intent": [intent.name for intent in schema.intents],
        "label": schema.labels,
        **{f"{d.name} slot": [slot.name for slot in d.slots] for d in schema.domains},
    }
    for kind, names in groups.items():
        for name, count in Counter(names).items():
            if not 0 < len(name) <= MAX_NAME_LENGTH or "\0" in name:
                raise InputError(f"a {kind}'s name needs 1 to {MAX_NAME_LENGTH} characters")
            if count > 1:
                raise InputError(f"the {kind} {name!r} is listed twice")
    msgspec.json.encode(schema)  # Refuses half characters, which could not be stored.

"""Taking back a schema file that somebody has edited."""

from collections.abc import Iterator
from copy import deepcopy

from msgspec.structs import asdict

from dialoom.schema.model import Domain, Intent, Schema, Slot

_Part = Domain | Slot | Intent


def _pairs(base: Schema, edited: Schema) -> Iterator[tuple[str, _Part, _Part | None]]:
    """Each of the base's parts, by name, with the part of that name in the file."""
    for domain in base.domains:
        theirs = edited.domain(domain.name)
        yield domain.name, domain, theirs
        for slot in domain.slots if theirs else ():
            yield f"{domain.name} {slot.name}", slot, theirs and theirs.slot(slot.name)
    for intent in base.intents:
        yield intent.name, intent, edited.intent(intent.name)


def _differing(ours: _Part, theirs: _Part) -> list[str]:
    fields = asdict(ours).keys() - ({"slots"} if isinstance(ours, Domain) else set())
    return sorted(field for field in fields if getattr(ours, field) != getattr(theirs, field))


def revised(base: Schema, edited: Schema) -> Schema:
    """``base`` with each part that both have as ``edited`` states it. Nothing is removed."""
    schema = deepcopy(base)
    for _, ours, theirs in _pairs(schema, edited):
        for field in _differing(ours, theirs) if theirs else ():
            setattr(ours, field, deepcopy(getattr(theirs, field)))
    schema.retired_labels = [name for name in schema.retired_labels if name not in edited.labels]
    return schema


def differences(base: Schema, edited: Schema) -> list[str]:
    """Such as ``hotel area: type, values``."""
    return [
        f"{name}: {', '.join(fields)}"
        for name, ours, theirs in _pairs(base, edited)
        if theirs and (fields := _differing(ours, theirs))
    ]


def left_out(base: Schema, edited: Schema) -> list[str]:
    return [name for name, _, theirs in _pairs(base, edited) if theirs is None]

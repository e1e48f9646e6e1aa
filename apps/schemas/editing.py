"""Adding and describing a schema's items."""

from copy import deepcopy
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from apps.jobs import queueing
from apps.jobs.models import Kind
from apps.learning import schedule
from apps.projects.knowledge import change_schema
from apps.projects.models import Project
from apps.schemas.renaming import release, require
from dialoom import DialoomError
from dialoom.schema import Domain, Intent, Schema, Slot
from dialoom.schema.editing import Item, names_beside, part_of, with_retired
from dialoom.schema.merging import merged


@transaction.atomic
def add(project: Project, item: Item, fields: dict[str, Any]) -> None:
    def added(schema: Schema) -> Schema:
        if item.name in (schema.labels if item.kind == "label" else names_beside(schema, item)):
            raise DialoomError(_("The schema has %(name)s already.") % {"name": item.name})
        if item.kind == "label":
            return merged(schema, Schema(labels=[item.name]))
        if item.kind == "intent":
            return merged(schema, Schema(intents=[Intent(item.name, **fields)]))
        if item.kind == "domain":
            return merged(schema, Schema(domains=[Domain(item.name, **fields)]))
        schema = deepcopy(schema)
        domain = schema.domain(item.domain)
        if domain is None:
            raise DialoomError(_("The schema no longer has %(name)s.") % {"name": item.domain})
        domain.slots.append(Slot(item.name, **fields))
        return schema

    change_schema(project, added)
    release(project, item)
    _settle(project, item, fields)


@transaction.atomic
def describe(project: Project, item: Item, fields: dict[str, Any]) -> None:
    def described(schema: Schema) -> Schema:
        require(schema, item)
        schema = deepcopy(schema)
        for name, value in fields.items():
            setattr(part_of(schema, item), name, value)
        return schema

    change_schema(project, described)
    _settle(project, item, fields)


def retire(project: Project, item: Item, *, retired: bool) -> None:
    def changed(schema: Schema) -> Schema:
        require(schema, item)
        return with_retired(schema, item, retired)

    change_schema(project, changed)
    schedule.labels_rearranged(project)


def _settle(project: Project, item: Item, fields: dict[str, Any]) -> None:
    for label in fields["slots"] if item.kind == "intent" else ():
        scope = project.terms.filter(kind="intent", name=item.name).values("pk")
        if project.terms.filter(name=label, scope__in=scope, merged_into__isnull=False).exists():
            release(project, Item("label", label))
    queueing.ensure(project, Kind.PRELABEL)

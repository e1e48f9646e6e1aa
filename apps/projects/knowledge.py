"""A project's schema, KB and terms, read once per edition in each process."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from uuid import UUID, uuid4

import msgspec
from django.db import transaction

from apps.projects.models import KbTable, Project, SchemaDocument
from apps.projects.terms import Terms, with_current_names
from dialoom.kb import KnowledgeBase, Row
from dialoom.schema import Schema
from dialoom.schema.editing import in_use
from dialoom.schema.merging import combined
from dialoom.text import name_key


class Knowledge:
    """Shared between threads: treat what it returns as read-only."""

    def __init__(self, project_id: int) -> None:
        self._project_id = project_id

    @cached_property
    def schema(self) -> Schema:
        return in_use(self.whole_schema)

    @cached_property
    def whole_schema(self) -> Schema:
        """With what has been retired."""
        stored = SchemaDocument.objects.filter(project_id=self._project_id).first()
        return msgspec.json.decode(stored.content, type=Schema) if stored else Schema()

    @cached_property
    def kb(self) -> KnowledgeBase:
        tables = KbTable.objects.filter(project_id=self._project_id).order_by("pk")
        return KnowledgeBase({table.domain: msgspec.json.decode(table.rows) for table in tables})

    @cached_property
    def terms(self) -> Terms:
        return Terms(self._project_id)


@lru_cache(maxsize=32)
def _edition(project_id: int, edition: UUID) -> Knowledge:
    return Knowledge(project_id)


def knowledge(project: Project) -> Knowledge:
    return _edition(project.pk, project.edition)


def new_edition(project: Project) -> None:
    project.edition = uuid4()
    project.save(update_fields=["edition"])


@transaction.atomic
def change_schema(project: Project, change: Callable[[Schema], Schema]) -> None:
    """Apply ``change`` to the latest schema, under the project's lock."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    schema = change(Knowledge(project.pk).whole_schema)
    content = msgspec.json.encode(schema)
    if not SchemaDocument.objects.filter(project=project, content=content).exists():
        SchemaDocument.objects.update_or_create(project=project, defaults={"content": content})
        new_edition(project)


def extend_schema(project: Project, *additions: Schema | None) -> None:
    """A name that has been renamed or merged away does not come back by this route."""

    def extended(schema: Schema) -> Schema:
        latest = Knowledge(project.pk)
        current = [with_current_names(each, latest.terms) for each in additions if each]
        return combined([schema, *current], knowledge(project).kb)

    change_schema(project, extended)


@transaction.atomic
def replace_tables(project: Project, tables: Mapping[str, list[Row]]) -> None:
    stored = {name_key(name): name for name in project.tables.values_list("domain", flat=True)}
    terms = Terms(project.pk)
    for given, rows in tables.items():
        domain = terms.current("domain", given)
        project.tables.update_or_create(
            domain=stored.get(name_key(domain), domain),
            defaults={"rows": msgspec.json.encode(rows)},
        )
    if tables:
        new_edition(project)

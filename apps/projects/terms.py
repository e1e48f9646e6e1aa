"""Translating between a project's names and their stable ids."""

from django.db import connection
from msgspec.structs import replace

from apps.projects.models import Term
from dialoom import InputError
from dialoom.schema import Schema
from dialoom.schema.editing import Item, Kind, renamed
from dialoom.state import SlotKey

MAX_TERMS = 50_000


class Terms:
    """Gives a name its id on first use, and follows merges in both directions."""

    def __init__(self, project_id: int) -> None:
        self._project_id = project_id
        self._ids: dict[tuple[str, int, str], int] = {}
        self._names: dict[int, tuple[int, str]] = {}
        self._load()

    def id(self, kind: Kind, name: str, scope: int = 0) -> int:
        return self._ids.get((kind, scope, name)) or self._create(kind, scope, name)

    def slot_id(self, key: SlotKey) -> int:
        return self.id("slot", key[1], self.id("domain", key[0]))

    def name(self, term: int) -> str:
        return self._entry(term)[1]

    def slot_key(self, term: int) -> SlotKey:
        domain, name = self._entry(term)
        return self.name(domain), name

    def known_id(self, kind: Kind, name: str, scope: int = 0) -> int:
        """-1 for a name that no label has used."""
        return self._ids.get((kind, scope, name), -1)

    def current(self, kind: Kind, name: str, scope: int = 0) -> str:
        """What a name is called now."""
        term = self.known_id(kind, name, scope)
        return self.name(term) if term > 0 else name

    def _entry(self, term: int) -> tuple[int, str]:
        if term not in self._names:
            self._load()
        return self._names[term]

    def _create(self, kind: Kind, scope: int, name: str) -> int:
        if len(self._ids) >= MAX_TERMS:
            raise InputError(f"a project may use {MAX_TERMS:,} different names")
        term, _ = Term.objects.get_or_create(
            project_id=self._project_id, kind=kind, scope=scope, name=name
        )
        # A row made inside a transaction may yet be rolled back, so it is not remembered.
        if not connection.in_atomic_block and term.merged_into_id is None:
            self._names[term.pk] = (scope, name)
            self._ids[kind, scope, name] = term.pk
        return term.merged_into_id or term.pk

    def _load(self) -> None:
        terms = {term.pk: term for term in Term.objects.filter(project_id=self._project_id)}
        for term in terms.values():
            target = terms[term.merged_into_id or term.pk]
            self._names[term.pk] = (target.scope, target.name)
            self._ids[term.kind, term.scope, term.name] = target.pk


def with_current_names(schema: Schema, terms: Terms) -> Schema:
    for domain in schema.domains:
        scope = terms.known_id("domain", domain.name)
        for slot in domain.slots:
            name = terms.current("slot", slot.name, scope)
            schema = renamed(schema, Item("slot", slot.name, domain.name), name)
        schema = renamed(schema, Item("domain", domain.name), terms.current("domain", domain.name))
    for intent in schema.intents:
        schema = renamed(schema, Item("intent", intent.name), terms.current("intent", intent.name))

    def labels(names: list[str], scope: int) -> list[str]:
        return list(dict.fromkeys(terms.current("label", name, scope) for name in names))

    intents = [
        replace(intent, slots=labels(intent.slots, terms.known_id("intent", intent.name)))
        for intent in schema.intents
    ]
    return replace(schema, intents=intents, labels=labels(schema.labels, 0))

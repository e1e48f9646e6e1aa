"""Translating between a project's names and their stable ids."""

from typing import Literal

from django.db import connection

from apps.projects.models import Term
from dialoom import InputError
from dialoom.state import SlotKey

Kind = Literal["domain", "slot", "intent", "label"]
"""A ``slot`` is a state slot; a ``label`` is a frame's slot."""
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

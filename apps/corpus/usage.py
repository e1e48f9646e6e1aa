"""Finding the labels that use a schema's item."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Q, QuerySet

from apps.corpus.facets import using
from apps.projects.knowledge import knowledge
from apps.projects.models import Project, Term
from dialoom.schema.editing import Item, is_only_slot_named


class Usage(NamedTuple):
    labels: int
    dialogues: int


def live_terms(project: Project, item: Item) -> QuerySet[Term]:
    """The terms that bear the item's name. A slot's include frame slots of that name."""
    terms = project.terms.filter(merged_into=None, name=item.name)
    if item.kind != "slot":
        return terms.filter(kind=item.kind)
    return terms.filter(kind__in=["slot", "label"], scope__in=_scopes(project, item))


def _scopes(project: Project, slot: Item) -> list[int]:
    schema = knowledge(project).whole_schema
    only = is_only_slot_named(schema, slot)
    domains = (slot.domain, None) if only else (slot.domain,)
    intents = [intent.name for intent in schema.intents if intent.domain in domains]
    owners = Q(kind="domain", name=slot.domain) | Q(kind="intent", name__in=intents)
    scopes = project.terms.filter(owners, merged_into=None).values_list("pk", flat=True)
    return [*scopes, *([0] if only else [])]


def term_ids(project: Project, item: Item) -> list[int]:
    """Every id under which stored labels may hold the item."""
    live = list(live_terms(project, item).values_list("pk", flat=True))
    if item.kind == "domain":
        live += project.terms.filter(kind="slot", scope__in=live).values_list("pk", flat=True)
    return [*live, *project.terms.filter(merged_into__in=live).values_list("pk", flat=True)]


def any_of(texts: list[str]) -> Q:
    """Matches the rows whose facets hold one of the texts."""
    return reduce(or_, (Q(facets__contains=text) for text in texts), Q(pk__in=[]))


def usage(project: Project, item: Item) -> Usage:
    """Counted in the labels that an export would hold."""
    marks = [using(term) for term in term_ids(project, item)]
    chosen = project.revisions.filter(any_of(marks), chosen=True, transcript__batch__published=True)
    counts = [
        sum(map(facets.count, marks))
        for facets in chosen.values_list("facets", flat=True).iterator()
    ]
    return Usage(sum(counts), len(counts))

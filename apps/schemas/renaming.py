"""Renaming and merging. No label is rewritten: the old name's term points to the new one's."""

from django.db import transaction
from django.db.models import F, Q
from django.utils.translation import gettext as _

from apps.corpus.usage import live_terms
from apps.learning import schedule
from apps.projects.knowledge import change_schema, knowledge, new_edition, replace_tables
from apps.projects.models import Project, Term
from dialoom import DialoomError
from dialoom.schema import Schema
from dialoom.schema.editing import Item, names_beside, renamed
from dialoom.text import name_key


@transaction.atomic
def rename(project: Project, item: Item, name: str) -> None:
    """If the name is taken, the item merges into its bearer."""
    project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
    require(knowledge(project).whole_schema, item)
    if name == item.name:
        return
    # A name that no label has used gets a term too, so that a later import follows the rename.
    terms = knowledge(project).terms
    terms.id(item.kind, item.name, terms.id("domain", item.domain) if item.domain else 0)
    for term in list(live_terms(project, item)):
        _redirect(term, term.scope, name)
    _rename_in_kb(project, item, name)
    change_schema(project, lambda schema: renamed(schema, item, name))
    Project.objects.filter(pk=project.pk).update(renames=F("renames") + 1)
    new_edition(project)
    schedule.labels_rearranged(project)


def require(schema: Schema, item: Item) -> None:
    if item.name not in names_beside(schema, item):
        raise DialoomError(_("The schema no longer has %(name)s.") % {"name": item.name})


def _redirect(term: Term, scope: int, name: str) -> None:
    family = Term.objects.filter(project_id=term.project_id)
    target, _created = family.get_or_create(
        project_id=term.project_id, kind=term.kind, scope=scope, name=name
    )
    if target.merged_into_id not in (None, term.pk):
        _vacate(target)
        target = family.create(project_id=term.project_id, kind=term.kind, scope=scope, name=name)
    family.filter(Q(pk=term.pk) | Q(merged_into=term)).update(merged_into=target)
    family.filter(pk=target.pk).update(merged_into=None)
    children = family.filter(scope=term.pk)
    for child in list(children.filter(merged_into=None)):
        _redirect(child, target.pk, child.name)
    taken = list(family.filter(scope=target.pk).values_list("name", flat=True))
    children.exclude(name__in=taken).update(scope=target.pk)


def _vacate(former: Term) -> None:
    """Labels still hold its id, so the row stays, under a name that nobody can type."""
    Term.objects.filter(pk=former.pk).update(name=f"\x1f{former.pk}")


def release(project: Project, item: Item) -> None:
    """Let a new item bear a name that another had before a rename or merge."""
    former = project.terms.filter(name=item.name, merged_into__isnull=False)
    if item.kind == "slot":
        domain = project.terms.filter(kind="domain", name=item.domain).values("pk")
        former = former.filter(Q(kind="slot", scope__in=domain) | Q(kind="label"))
    else:
        former = former.filter(kind=item.kind)
    for term in former:
        _vacate(term)
    new_edition(project)


def _rename_in_kb(project: Project, item: Item, name: str) -> None:
    kb = knowledge(project).kb
    if item.kind == "domain" and (table := kb.table(item.name)):
        target = kb.table(name)
        rows = [*target.rows, *table.rows] if target and target is not table else table.rows
        stored = [domain for domain in kb.tables if name_key(domain) == name_key(item.name)]
        project.tables.filter(domain__in=stored).delete()
        replace_tables(project, {name: rows})
    elif item.kind == "slot" and (table := kb.table(item.domain)):
        old = table.column(item.name)
        if old and table.column(name) in (None, old):
            rows = [{name if key == old else key: row[key] for key in row} for row in table.rows]
            replace_tables(project, {item.domain: rows})

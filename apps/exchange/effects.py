"""What an import will do to the schema and KB that a project already has."""

from apps.exchange.survey import Survey
from apps.projects.knowledge import knowledge
from apps.projects.models import Project
from apps.projects.terms import with_current_names
from dialoom.kb import KnowledgeBase
from dialoom.schema import revising
from dialoom.schema.merging import combined
from dialoom.text import name_key


def note_effects(project: Project, survey: Survey) -> None:
    known, note = knowledge(project), survey.report.note
    schema = combined([known.whole_schema, *survey.schemas], KnowledgeBase(survey.tables))
    domains = {name_key(domain.name) for domain in schema.domains}
    for given, rows in survey.tables.items():
        name = known.terms.current("domain", given)
        if table := known.kb.table(name):
            sizes = f"{name}: {len(table.rows):,} rows give way to {len(rows):,}"
            note("KB tables that replace the project's own", sizes)
        if name_key(name) not in domains:
            note("KB tables that are named for no domain, and so suggest nothing", name)
    if survey.own_schema is None:
        return
    edited = with_current_names(survey.own_schema, known.terms)
    changes = revising.differences(known.whole_schema, edited)
    if survey.revises_schema:
        for change in changes:
            note("Changes to the schema", change)
        for name in revising.left_out(edited, known.whole_schema):
            note("Changes to the schema", f"{name}: new")
        for name in revising.left_out(known.whole_schema, edited):
            note("Names that the file lacks, which stay until you retire them", name)
    else:
        for change in changes:
            note(
                "Schema entries that are only added to; import the schema alone to replace", change
            )

"""Finding dialogues. Filters on labels look at the chosen ones, or else at the suggestions."""

from typing import Annotated, Literal

from django.db.models import Q, QuerySet
from msgspec import Meta

from apps.annotation.models import Note, Status
from apps.corpus import facets, transcripts, usage
from apps.corpus.models import Transcript
from apps.learning.models import Suggestion
from apps.projects.models import Project
from apps.web.api import Paging, Text
from dialoom.dialogue import Origin, Split
from dialoom.schema.editing import Item

Progress = Literal["waiting", "started", "done", "skipped", "flagged", "removed"]


class Filters(Paging):
    q: Text = ""
    status: Progress | None = None
    split: Split | None = None
    origin: Origin | None = None
    annotator: Text = ""
    intent: Text = ""
    slot: Text = ""
    """A state slot's or a frame slot's name."""
    value: Text = ""
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
    """Waiting dialogues whose most doubtful turn is below this."""

    @property
    def looks_at_labels(self) -> bool:
        return any([self.origin, self.annotator, self.intent, self.slot, self.value])


def matching(project: Project, filters: Filters) -> QuerySet[Transcript]:
    found = project.transcripts.filter(batch__published=True, removed=filters.status == "removed")
    found = transcripts.containing(found, filters.q).filter(_in_status(project, filters.status))
    if filters.split:
        found = found.filter(split=filters.split)
    if filters.annotator:
        theirs = project.revisions.filter(annotator__iexact=filters.annotator)
        found = found.filter(pk__in=theirs.values("transcript"))
    if filters.confidence is not None:
        doubtful = Q(suggestion__confidence__lt=filters.confidence)
        found = found.filter(doubtful, _in_status(project, "waiting"))
    if condition := _on_facets(project, filters):
        chosen = project.revisions.filter(chosen=True)
        suggested = Suggestion.objects.filter(condition, transcript__project=project)
        found = found.filter(
            Q(pk__in=chosen.filter(condition).values("transcript"))
            | Q(pk__in=suggested.values("transcript")) & ~Q(pk__in=chosen.values("transcript"))
        )
    return found


def _in_status(project: Project, status: Progress | None) -> Q:
    unfinished = project.seats.filter(done=False)
    sources = {
        "waiting": unfinished.values("transcript"),
        "started": unfinished.exclude(holder=None).values("transcript"),
        "skipped": project.assignments.filter(status=Status.SKIPPED).values("transcript"),
        "flagged": Note.objects.filter(kind="flag").values("transcript"),
    }
    if status == "done":
        return ~Q(pk__in=sources["waiting"])
    return Q(pk__in=sources[status]) if status in sources else Q()


def _on_facets(project: Project, filters: Filters) -> Q:
    condition = Q()
    if filters.origin:
        condition &= usage.any_of([facets.from_origin(filters.origin)])
    if filters.intent:
        terms = usage.term_ids(project, Item("intent", filters.intent))
        condition &= usage.any_of([facets.using(term) for term in terms])
    if filters.slot:
        named = project.terms.filter(kind__in=["slot", "label"], name__iexact=filters.slot)
        live = named.filter(merged_into=None).values("pk")
        either = project.terms.filter(Q(pk__in=live) | Q(merged_into__in=live))
        marks = [facets.using(term, filters.value) for term in either.values_list("pk", flat=True)]
        condition &= usage.any_of(marks)
    elif filters.value:
        condition &= usage.any_of([facets.using(value=filters.value)])
    return condition

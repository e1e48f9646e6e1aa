from django.urls import path
from msgspec import Struct
from rest_framework.request import Request

from apps.browser.filters import Filters, matching
from apps.corpus import revisions
from apps.projects.access import member_of
from apps.web.api import endpoint
from dialoom import Dialogue


class DialoguePage(Struct):
    count: int
    results: list[Dialogue]
    keys: list[int]
    """One for each result. Unlike an id, a key is unique."""


@endpoint("GET")
def list_dialogues(request: Request, project: str, query: Filters) -> DialoguePage:
    """The project's dialogues that pass the filters. Annotators get the text without labels."""
    member = member_of(request, project, "read_labels" if query.looks_at_labels else None)
    found = matching(member.project, query)
    page = list(found.defer("search_text").order_by("pk")[query.rows])
    if member.may_read_labels:
        labelled = revisions.with_labels(member.project, page)
        results = [dialogue.without_machine_labels() for _, dialogue in labelled]
    else:
        results = [transcript.dialogue() for transcript in page]
    return DialoguePage(found.count(), results, [transcript.pk for transcript in page])


urlpatterns = [path("projects/<slug:project>/dialogues", list_dialogues)]

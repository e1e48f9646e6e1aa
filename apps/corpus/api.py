from django.urls import path
from msgspec import Struct
from rest_framework.request import Request

from apps.corpus import revisions, transcripts
from apps.projects.access import member_of
from apps.web.api import Paging, Text, endpoint
from dialoom import Dialogue


class Search(Paging):
    q: Text = ""


class DialoguePage(Struct):
    count: int
    results: list[Dialogue]


@endpoint("GET")
def list_dialogues(request: Request, project: str, query: Search) -> DialoguePage:
    """The project's dialogues, or those containing `q`. Annotators get the text without labels."""
    member = member_of(request, project)
    found = transcripts.containing(transcripts.published(member.project), query.q)
    page = list(found.defer("search_text").order_by("pk")[query.rows])
    if not member.may_read_labels:
        return DialoguePage(found.count(), [transcript.dialogue() for transcript in page])
    labelled = revisions.with_labels(member.project, page)
    return DialoguePage(found.count(), [each.without_machine_labels() for _, each in labelled])


urlpatterns = [path("projects/<slug:project>/dialogues", list_dialogues)]

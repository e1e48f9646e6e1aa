"""A turn's frames as a graph and as tags. These calls compute, and store nothing."""

from django.urls import path
from msgspec import Struct
from rest_framework.request import Request

from apps.projects.access import member_of
from apps.web.api import endpoint
from dialoom.dialogue import Dialogue, Frame, Turn
from dialoom.errors import InputError
from dialoom.projections.bio import Projection, Tagging, frames_to_tags
from dialoom.projections.drawing import MAX_DRAWN, Drawing, Edit
from dialoom.projections.frame_drawing import draw_frames, edit_frames
from dialoom.projections.graph import frames_to_graph, read_frames
from dialoom.projections.graph_reading import NotFramesError
from dialoom.projections.penman_drawing import draw_graph, edit_graph
from dialoom.projections.penman_text import GraphError
from dialoom.validation import validate


class GraphRequest(Struct, forbid_unknown_fields=True):
    text: str = ""
    frames: list[Frame] | None = None
    graph: str | None = None
    edit: Edit | None = None


class GraphFault(Struct):
    message: str
    line: int
    column: int
    start: int
    end: int
    not_frames: bool


class GraphRemark(Struct):
    message: str
    start: int
    end: int


class GraphAnswer(Struct, omit_defaults=True):
    graph: str | None = None
    frames: list[Frame] | None = None
    drawing: Drawing | None = None
    remarks: list[GraphRemark] = []
    error: GraphFault | None = None


class TokensRequest(Struct, forbid_unknown_fields=True):
    text: str
    frames: list[Frame] = []
    projection: Projection = "multilabel"


@endpoint("POST")
def turn_graph(request: Request, project: str, body: GraphRequest) -> GraphAnswer:
    """Write, read or edit a graph: the projection of `frames` if they are given, or else any."""
    member_of(request, project)
    try:
        answer = _any_graph(body) if body.frames is None else _frames_graph(body, body.frames)
    except GraphError as error:
        not_frames = isinstance(error, NotFramesError)
        where = error.line, error.column, error.start, error.end
        return GraphAnswer(error=GraphFault(error.cause, *where, not_frames))
    if answer.drawing and max(len(answer.drawing.boxes), len(answer.drawing.arrows)) > MAX_DRAWN:
        answer.drawing = None
    return answer


@endpoint("POST")
def turn_tokens(request: Request, project: str, body: TokensRequest) -> Tagging:
    """A turn's BIO tags in one projection, and the frames that it drops."""
    member_of(request, project)
    _validate(body.text, body.frames)
    return frames_to_tags(body.text, body.frames, body.projection)


def _any_graph(body: GraphRequest) -> GraphAnswer:
    graph = edit_graph(body.graph or "", body.edit) if body.edit else body.graph or ""
    return GraphAnswer(graph, drawing=draw_graph(graph))


def _frames_graph(body: GraphRequest, frames: list[Frame]) -> GraphAnswer:
    _validate(body.text, frames)
    graph, remarks = body.graph, []
    if graph is not None:
        frames, found = read_frames(body.text, graph, frames)
        remarks = [GraphRemark(remark.message, *remark.place) for remark in found]
    if body.edit:
        frames = edit_frames(body.text, frames, body.edit)
        _validate(body.text, frames)
        graph, remarks = None, []
    if graph is None:
        graph = frames_to_graph(body.text, frames)
    return GraphAnswer(graph, frames, draw_frames(body.text, frames), remarks)


def _validate(text: str, frames: list[Frame]) -> None:
    try:
        validate(Dialogue(turns=[Turn("user", text, frames)]))
    except InputError as error:
        raise InputError(error.cause) from None


urlpatterns = [
    path("projects/<slug:project>/graph", turn_graph, name="turn-graph"),
    path("projects/<slug:project>/tokens", turn_tokens, name="turn-tokens"),
]

"""What the editor asks while a person works."""

from typing import Any

from django.urls import path
from msgspec import Struct
from rest_framework.request import Request

from apps.annotation.api import own_assignment
from apps.annotation.models import Assignment
from apps.annotation.saving import same_text
from apps.annotation.work import suggest_again
from apps.learning.versions import current_engine, seen_values
from apps.projects.access import member_of
from apps.projects.knowledge import knowledge
from apps.projects.models import Membership
from apps.web.api import Index, endpoint
from dialoom import Dialogue, InputError
from dialoom.candidates import state_candidates
from dialoom.dialogue import Option, ScoredFrame, State
from dialoom.schema import Schema
from dialoom.validation import validate

KB_ROWS_SHOWN = 10


class ProjectView(Struct):
    slug: str
    name: str
    role: str
    layers: list[str]
    speakers: list[str]
    guidelines: str
    schema: Schema
    values: dict[str, dict[str, list[str]]]


class OnScreen(Struct):
    dialogue: Dialogue


class AtTurn(OnScreen):
    turn: Index


class Stretch(AtTurn):
    start: Index
    end: Index


class Matches(Struct):
    count: int
    rows: list[dict[str, Any]]


class Candidates(Struct):
    state: dict[str, dict[str, list[Option]]]
    kb: dict[str, Matches]


class RankedLabels(Struct):
    frames: list[ScoredFrame]


@endpoint("GET")
def get_project(request: Request, project: str) -> ProjectView:
    """The project's settings and schema, and each slot's values in the schema, KB and labels."""
    member = member_of(request, project)
    known, values = knowledge(member.project), dict[str, dict[str, list[str]]]()
    seen = seen_values(member.project)
    for (domain, name), slot in known.schema.informable():
        is_complete = slot.values and slot.type in ("categorical", "boolean")
        used = [] if is_complete else seen.get(domain, {}).get(name, [])
        distinct = dict.fromkeys([*slot.values, *known.kb.values(domain, name), *used])
        values.setdefault(domain, {})[name] = list(distinct)
    settings = member.project
    return ProjectView(
        settings.slug,
        settings.name,
        member.role,
        settings.layers,
        settings.speakers,
        settings.guidelines,
        known.schema,
        values,
    )


def _open(request: Request, assignment: int, body: OnScreen) -> tuple[Membership, Assignment]:
    member, found = own_assignment(request, assignment)
    validate(body.dialogue)
    stored = found.transcript.dialogue()
    if not same_text(body.dialogue, stored):
        raise InputError("the turns are not this dialogue's current text")
    if isinstance(body, AtTurn) and body.turn >= len(stored.turns):
        raise InputError(f"the dialogue has no turn {body.turn}")
    body.dialogue.goal = stored.goal
    return member, found


@endpoint("POST")
def suggest(request: Request, assignment: int, body: OnScreen) -> OnScreen:
    """Predict the unchecked turns again, building on the checked ones."""
    return OnScreen(suggest_again(*_open(request, assignment, body), body.dialogue))


@endpoint("POST")
def candidates(request: Request, assignment: int, body: AtTurn) -> Candidates:
    """The options for each slot at one turn, and the KB rows that match its state."""
    known = knowledge(_open(request, assignment, body)[0].project)
    so_far = body.dialogue.turns[body.turn :: -1]
    state: State = next((turn.state for turn in so_far if turn.state is not None), {})
    matches = {}
    for domain in known.schema.domains:
        if table := known.kb.table(domain.name):
            rows = table.query(state.get(domain.name, {}))
            matches[domain.name] = Matches(len(rows), rows[:KB_ROWS_SHOWN])
    return Candidates(state_candidates(body.dialogue, body.turn, known.schema, known.kb), matches)


@endpoint("POST")
def rank_labels(request: Request, assignment: int, body: Stretch) -> RankedLabels:
    """The frames that a marked stretch of text could be, best first."""
    member, _ = _open(request, assignment, body)
    if not body.start < body.end <= len(body.dialogue.turns[body.turn].text):
        raise InputError(f"span {body.start}-{body.end} is empty or outside its text")
    engine, _stamp = current_engine(member.project)
    return RankedLabels(engine.rank_labels(body.dialogue, body.turn, body.start, body.end))


urlpatterns = [
    path("projects/<slug:project>", get_project),
    path("assignments/<int:assignment>/suggest", suggest),
    path("assignments/<int:assignment>/candidates", candidates),
    path("assignments/<int:assignment>/labels", rank_labels),
]

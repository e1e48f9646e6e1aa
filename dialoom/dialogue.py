"""The dialogue model. Encoded as JSON, these structs are the native format.

A turn's meaning is its frames and, on a user turn, the state. ``None`` means that nobody
annotated a layer, while ``[]`` and ``{}`` mean that somebody did and found nothing. Offsets count
code points and exclude the end.
"""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

Speaker = Literal["user", "system"]
Split = Literal["train", "dev", "test"]
Layer = Literal["frames", "state", "graph"]
Origin = Literal["typed", "accepted", "corrected", "imported", "synthetic", "machine"]
BY_PEOPLE: tuple[Origin, ...] = ("typed", "accepted", "corrected")

Value = str | list[str]
"""One string, or equivalent strings with the preferred one first."""
State = dict[str, dict[str, Value]]

DONTCARE = "dontcare"
REQUESTED = "?"


class Frame(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """Without a slot this is a bare intent; without an intent, a plain labelled span."""

    intent: str | None = None
    slot: str | None = None
    value: str | None = None
    start: int | None = None
    end: int | None = None
    domain: str | None = None
    canonical: str | None = None

    @property
    def span(self) -> tuple[int, int] | None:
        return None if self.start is None or self.end is None else (self.start, self.end)


class Option(Struct, frozen=True, omit_defaults=True, gc=False):
    """One choice for a slot or the active domain. A value of ``None`` leaves the slot unset."""

    value: str | None
    score: float
    source: str = ""
    """Where the value came from: goal, kb, conversation, schema, or slot:DOMAIN.SLOT."""


class ScoredFrame(Struct, frozen=True, gc=False):
    frame: Frame
    score: float


class Ranking(Struct, omit_defaults=True):
    """What an engine weighed for one turn, best first, its own choices included."""

    frames: list[ScoredFrame] = []
    state: dict[str, dict[str, list[Option]]] = {}
    """Only slots that change or well might. The value carried forward is one of the options."""
    domain: list[Option] = []


class Turn(Struct, omit_defaults=True, forbid_unknown_fields=True):
    speaker: Speaker
    text: str
    frames: list[Frame] | None = None
    state: State | None = None
    """Cumulative, and holding only the slots that are set."""
    domain: str | None = None
    active_intent: dict[str, str] | None = None
    requested: dict[str, list[str]] | None = None
    graph: str | None = None
    origin: Origin | None = None
    confidence: float | None = None
    ranking: Ranking | None = None
    checked: bool | None = None
    """Between editor and server: ``False`` on a turn that the person did not check."""
    meta: dict[str, Any] | None = None

    @property
    def is_labelled(self) -> bool:
        labels = (self.frames, self.state, self.domain, self.active_intent, self.requested)
        return self.graph is not None or any(label is not None for label in labels)

    def unlabelled(self) -> "Turn":
        return Turn(self.speaker, self.text, meta=self.meta)


class Goal(Struct, omit_defaults=True, forbid_unknown_fields=True):
    text: str | None = None
    state: State | None = None
    fallback: State | None = None
    """Values that the user tries first and gives up when the search or booking fails."""


class Dialogue(Struct, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    id: str | None = None
    goal: Goal | None = None
    turns: list[Turn]
    split: Split | None = None
    annotator: str | None = None
    meta: dict[str, Any] | None = None

    @property
    def is_labelled(self) -> bool:
        return any(turn.is_labelled for turn in self.turns)

    def with_turns(self, turns: list[Turn]) -> "Dialogue":
        return replace(self, turns=turns)

    def unlabelled(self) -> "Dialogue":
        return replace(self, turns=[turn.unlabelled() for turn in self.turns], annotator=None)

    def without_rankings(self) -> "Dialogue":
        return self.with_turns([replace(turn, ranking=None) for turn in self.turns])

    def without_machine_labels(self) -> "Dialogue":
        """Drop what no person has checked, which must reach neither training nor an export."""
        return self.with_turns(
            [
                turn.unlabelled() if turn.origin == "machine" or turn.checked is False else turn
                for turn in self.turns
            ]
        )

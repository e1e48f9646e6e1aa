"""Pairing two sets of dialogues and adding up every counter."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from dialoom.dialogue import Dialogue
from dialoom.errors import InputError
from dialoom.metrics.counters import Additive, Share
from dialoom.metrics.edits import turn_edits
from dialoom.metrics.layers import FrameScores, StateScores
from dialoom.metrics.report import render


@dataclass
class Scores(Additive):
    dialogues: int = 0
    turns: int = 0
    """User turns that the reference annotates."""
    user: FrameScores = field(default_factory=FrameScores)
    system: FrameScores = field(default_factory=FrameScores)
    state: StateScores = field(default_factory=StateScores)
    domain: Share = field(default_factory=Share)

    def count(self, gold: Dialogue, predicted: Dialogue) -> None:
        self.dialogues += 1
        domains = {name for turn in gold.turns for name in turn.state or ()}
        compared = turn_edits(gold, predicted)
        for true, found, edits in zip(gold.turns, predicted.turns, compared, strict=True):
            if true.frames is not None:
                frames = self.user if true.speaker == "user" else self.system
                frames.count(true, found, edits.frames)
            if true.speaker == "user":
                self.turns += true.is_labelled
                if true.state is not None:
                    self.state.count(true.state, found, edits, domains)
                if true.domain is not None:
                    self.domain.count(true.domain == found.domain)

    def as_dict(self) -> dict[str, Any]:
        """Percentages run from 0 to 100, and an edit ratio of 1 is no help."""
        return {
            "dialogues": self.dialogues,
            "turns": self.turns,
            **self.user.as_dict(),
            **self.state.as_dict(),
            "domain_accuracy": self.domain.percent,
            "edit_ratio": (self.user.edits + self.state.edits).ratio,
            "system": {"turns": self.system.utterances.total, **self.system.as_dict()},
            "partitions": self.user.partitions(),
            "joint_goal_accuracy_by_domain": self.state.by_domain(),
        }

    def render(self) -> str:
        return render(self.as_dict())


def score(gold: Iterable[Dialogue], predicted: Iterable[Dialogue]) -> Scores:
    """Score every reference dialogue. Predictions for other dialogues are left out."""
    scores = Scores()
    for true, found in _pairs(gold, predicted):
        scores.count(true, found)
    return scores


def coverage(few_shot: Mapping[str, float], full_data: Mapping[str, float]) -> float | None:
    """The mean over domains of a tracker's score as a percentage of its full-data score."""
    ratios = [few_shot[domain] / full for domain, full in full_data.items() if full]
    return 100 * fmean(ratios) if ratios else None


def _pairs(
    gold: Iterable[Dialogue], predicted: Iterable[Dialogue]
) -> Iterator[tuple[Dialogue, Dialogue]]:
    references, predictions = list(gold), list(predicted)
    by_id = all(any(one.id is not None for one in side) for side in (references, predictions))
    waiting: defaultdict[str | None, deque[Dialogue]] = defaultdict(deque)
    for found in predictions:
        waiting[found.id if by_id else None].append(found)
    for number, true in enumerate(references, 1):
        place = f"dialogue {true.id}" if true.id else f"dialogue number {number}"
        queue = waiting[true.id if by_id else None]
        if not queue:
            raise InputError("the predictions lack this dialogue", place=place)
        found = queue.popleft()
        _check_same_text(true, found, place)
        yield true, found


def _check_same_text(gold: Dialogue, predicted: Dialogue, place: str) -> None:
    if len(gold.turns) != len(predicted.turns):
        counts = f"{len(gold.turns)} turns and the prediction {len(predicted.turns)}"
        raise InputError(f"the reference has {counts}", place=place)
    for index, (true, found) in enumerate(zip(gold.turns, predicted.turns, strict=True)):
        if (true.speaker, true.text) != (found.speaker, found.text):
            cause = "the prediction's speaker or text differs from the reference's"
            raise InputError(cause, place=f"{place}, turn {index}")

"""The keystroke-level model, and what plain forms cost under it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from bench.effort.labels import Gap, Labels

SECONDS = {"key": 0.28, "point": 1.10, "click": 0.20, "home": 0.40, "think": 1.35}


@dataclass
class Meter:
    """Counts operators, and the moves of the hand between keyboard and mouse that they imply."""

    counts: Counter[str] = field(default_factory=Counter)
    hand: Literal["keyboard", "mouse"] = "keyboard"

    @property
    def seconds(self) -> float:
        return sum(SECONDS[operator] * count for operator, count in self.counts.items())

    def think(self) -> None:
        self.counts["think"] += 1

    def keys(self, count: int = 1) -> None:
        self._move_to("keyboard")
        self.counts["key"] += count

    def clicks(self, count: int = 1) -> None:
        """Each at a new place. A drag or a dropdown choice is two."""
        self._move_to("mouse")
        self.counts.update(point=count, click=count)

    def _move_to(self, device: Literal["keyboard", "mouse"]) -> None:
        self.counts["home"] += self.hand != device
        self.hand = device


def fill_forms(meter: Meter, held: Labels, true: Labels) -> None:
    """One turn in plain forms that hold ``held``, which is empty for the baseline."""
    gap = Gap.between(held, true)
    wrong = set(gap.surplus)
    for frame in sorted(gap.missing, key=repr):
        # A frame in the right place needs only another choice in its dropdown.
        reused = next((old for old in sorted(wrong, key=repr) if old.span == frame.span), None)
        wrong -= {reused}
        meter.think()
        meter.clicks(3 if frame.span and not reused else 2)
    for _ in wrong:
        meter.think()
        meter.clicks()
    for _ in gap.slots:
        meter.think()
        meter.clicks(2)
    meter.think()
    meter.keys()

"""Counts that add. A figure is derived last, and is ``None`` when there was nothing to score."""

from collections.abc import Hashable, Set
from dataclasses import dataclass, fields
from typing import Self


def percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 2) if whole else None


@dataclass
class Additive:
    def __add__(self, other: Self) -> Self:
        names = [field.name for field in fields(self)]
        return type(self)(**{name: getattr(self, name) + getattr(other, name) for name in names})


@dataclass
class Share(Additive):
    hits: int = 0
    total: int = 0

    def count(self, hit: bool) -> None:
        self.hits += hit
        self.total += 1

    @property
    def percent(self) -> float | None:
        return percent(self.hits, self.total)


@dataclass
class Overlap(Additive):
    """Micro-averaged precision, recall and F1."""

    shared: int = 0
    gold: int = 0
    predicted: int = 0

    def count(self, gold: Set[Hashable], predicted: Set[Hashable]) -> None:
        self.shared += len(gold & predicted)
        self.gold += len(gold)
        self.predicted += len(predicted)

    def as_dict(self, name: str) -> dict[str, float | None]:
        return {
            f"{name}_f1": percent(2 * self.shared, self.gold + self.predicted),
            f"{name}_precision": percent(self.shared, self.predicted),
            f"{name}_recall": percent(self.shared, self.gold),
        }


@dataclass
class Edits(Additive):
    left: int = 0
    """Edits that turn the suggestion into the reference."""
    needed: int = 0
    """Edits that build the reference from nothing."""

    @property
    def ratio(self) -> float | None:
        return round(self.left / self.needed, 4) if self.needed else None

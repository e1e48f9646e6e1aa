"""Giving each proposal the probability that it is right.

A proposal comes with a rough guess, which trees then correct, so a ranker with little to learn from
still does something sensible. A second, small forest adds what the goal says. The first never sees
a goal, and so does no worse without one.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from dialoom.engines.fast.effort import Effort
from dialoom.engines.fast.forest import Forest, Growth, grow
from dialoom.engines.fast.linear import Floats, squash

_GOAL_GROWTH = Growth(trees=30, leaves=8, rate=0.2)


class Row(NamedTuple):
    features: Sequence[float]
    """The first is the guess, as log-odds."""
    goal: Sequence[float] | None = None
    """The first is a guess at how far the goal moves the log-odds."""


class Table:
    """Training rows, packed as they come."""

    def __init__(self) -> None:
        self._cells, self._goal_cells = array("f"), array("f")
        self._targets, self._folds, self._with_goal = array("f"), array("i"), array("i")

    def add(self, row: Row, right: bool, fold: int) -> None:
        if row.goal is not None:
            self._with_goal.append(len(self._targets))
            self._goal_cells.extend(row.goal)
        self._cells.extend(row.features)
        self._targets.append(right)
        self._folds.append(fold)

    def fit(
        self, growth: Growth, effort: Effort, pool: Executor, hold_out: bool = True
    ) -> "Fitting":
        """Start the trees growing in the background."""
        targets, odd = np.asarray(self._targets), np.asarray(self._folds) % 2 == 1
        rows = (
            np.asarray(self._cells).reshape(len(targets), -1) if len(targets) else np.zeros((0, 1))
        )
        rough = Growth(growth.trees // 3, growth.leaves, growth.rate * 2.2)

        def score_half(half: np.ndarray) -> Floats:
            forest = grow(rows[~half], targets[~half], rows[~half, 0], rough, effort)
            return forest.predict(rows[half])

        halves = [(half, pool.submit(score_half, half)) for half in (odd, ~odd) if hold_out]
        base = pool.submit(grow, rows, targets, rows[:, 0], growth, effort)

        @cache
        def scores() -> Floats:
            total = rows[:, 0].astype(np.float64)
            for half, correction in halves:
                total[half] += correction.result()
            return total if hold_out else total + base.result().predict(rows)

        def ranker() -> Ranker:
            return Ranker(base.result(), self._fit_goal(scores(), effort))

        return Fitting(ranker, lambda: iter(squash(scores()).tolist()))

    def _fit_goal(self, scores: Floats, effort: Effort) -> Forest:
        if not self._with_goal:
            return Forest.of([])
        chosen = np.asarray(self._with_goal)
        cells = np.asarray(self._goal_cells).reshape(len(chosen), -1)
        prior = scores[chosen] + cells[:, 0]
        cells = np.column_stack([cells, scores[chosen]])
        return grow(cells, np.asarray(self._targets)[chosen], prior, _GOAL_GROWTH, effort)


class Fitting(NamedTuple):
    """Each of these waits for the trees that it needs."""

    ranker: Callable[[], "Ranker"]
    held_out: Callable[[], Iterator[float]]
    """Each row's probability from trees that never saw its dialogue."""


class Ranker(Struct):
    base: Forest
    goal: Forest

    def predict(self, rows: Sequence[Row]) -> list[float]:
        """The rows come from one dialogue, so all have a goal or none has."""
        if not rows:
            return []
        cells = np.array([row.features for row in rows], np.float32)
        scores = cells[:, 0] + self.base.predict(cells)
        if rows[0].goal is not None:
            cells = np.column_stack([np.array([row.goal for row in rows], np.float32), scores])
            scores += cells[:, 0] + self.goal.predict(cells)
        return list(squash(scores).tolist())

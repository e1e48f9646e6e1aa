"""Turning the rankers' probabilities into the chance that a turn needs no edit."""

from math import log1p
from typing import Self

import numpy as np
from msgspec import Struct

from dialoom.dialogue import Turn
from dialoom.engines.fast.linear import squash
from dialoom.engines.verdict import logit, sigmoid

_UNTRAINED = (-0.7, 0.9, 0.0, 0.0)
_PULL = 2.0


def signs(turn: Turn) -> tuple[float, ...]:
    """The raw confidence overlooks what was never proposed, which long or empty turns hide."""
    return 1.0, logit(turn.confidence or 0), not turn.frames, log1p(len(turn.text)) - 4


class Calibration(Struct):
    weights: tuple[float, ...] = _UNTRAINED

    def __call__(self, turn: Turn) -> float:
        return sigmoid(sum(w * sign for w, sign in zip(self.weights, signs(turn), strict=True)))

    @classmethod
    def fit(cls, outcomes: list[tuple[tuple[float, ...], bool]]) -> Self:
        """Logistic regression on held-out turns, drawn towards the untrained weights."""
        if not outcomes:
            return cls()
        from scipy.optimize import minimize

        rows, right = (np.array(column, np.float64) for column in zip(*outcomes, strict=True))

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            scores, drift = rows @ weights, weights - _UNTRAINED
            value = (np.logaddexp(0, scores) - right * scores).sum() + _PULL * drift @ drift / 2
            return value, (squash(scores) - right) @ rows + _PULL * drift

        return cls(tuple(minimize(loss, _UNTRAINED, jac=True).x.tolist()))

"""Boosted trees: grown by LightGBM, but kept and applied as plain arrays.

LightGBM is slow to import and its predictor starts OpenMP, and the web process wants neither.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from msgspec import Struct

from dialoom.engines.fast.effort import Effort
from dialoom.engines.fast.linear import Floats

DEPTH = 6
_ROWS_AT_ONCE = 256


class Growth(NamedTuple):
    trees: int
    leaves: int
    rate: float


class Forest(Struct):
    """The nodes of all trees, with a node's two children side by side. A leaf is its own child."""

    roots: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    value: np.ndarray

    def predict(self, rows: Floats) -> Floats:
        scores = np.zeros(len(rows))
        for first in range(0, len(rows) if len(self.roots) else 0, _ROWS_AT_ONCE):
            part = rows[first : first + _ROWS_AT_ONCE]
            cells, starts = part.ravel(), np.arange(0, part.size, part.shape[1])[:, None]
            nodes = self.roots
            for _ in range(DEPTH):
                cell = cells.take(starts + self.feature.take(nodes))
                nodes = self.left.take(nodes) + (cell > self.threshold.take(nodes))
            scores[first : first + len(part)] = self.value.take(nodes).sum(axis=1)
        return scores

    @classmethod
    def of(cls, trees: list[dict[str, Any]]) -> Self:
        nodes = list(trees)
        left = []
        for number, node in enumerate(nodes):
            left.append(len(nodes) if "left_child" in node else number)
            nodes += [node[side] for side in ("left_child", "right_child") if side in node]
        return cls(
            np.arange(len(trees), dtype=np.int64),
            np.array([node.get("split_feature", 0) for node in nodes], np.int64),
            np.array([node.get("threshold", np.inf) for node in nodes], np.float64),
            np.array(left, np.int64),
            np.array([node.get("leaf_value", 0) for node in nodes], np.float64),
        )


def grow(rows: Floats, targets: Floats, prior: Floats, growth: Growth, effort: Effort) -> Forest:
    """Trees that correct the ``prior`` log-odds. With too little to learn from, there are none."""
    if len(rows) < 30 or targets.min() == targets.max():
        return Forest.of([])
    import lightgbm

    settings = {
        "objective": "binary",
        "learning_rate": growth.rate,
        "num_leaves": growth.leaves,
        "max_depth": DEPTH,
        "min_data_in_leaf": 12,
        "min_sum_hessian_in_leaf": 0.5,
        "lambda_l2": 3,
        "feature_fraction": 0.6,
        # Random thresholds are quicker, and make better use of a few dialogues.
        "extra_trees": True,
        "max_bin": 31,
        "use_missing": False,
        "force_col_wise": True,
        "deterministic": True,
        # OpenMP's threads spin while they wait, which is ruinous on a busy machine.
        "num_threads": 1,
        "verbose": -1,
    }
    data = lightgbm.Dataset(rows, targets, init_score=prior, params=settings)
    booster = lightgbm.Booster(settings, data)
    for _ in range(growth.trees):
        if booster.update() or effort.spent:
            break
    return Forest.of([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]])

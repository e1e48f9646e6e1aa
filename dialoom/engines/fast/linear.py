"""Sparse logistic regression with many labels at once.

The rankers downstream must learn from scores as flawed as those they will meet, so each example
also gets a score from a model that never saw its fold. Those models are extra columns of one weight
matrix, which makes a run several times quicker than fitting each label and fold by itself.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, repeat
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from dialoom.engines.fast.effort import Effort

Floats = NDArray[np.floating[Any]]
Label = tuple[str, ...]
"""Its first part is its kind."""
Chances = dict[Label, float]

CONTEXT_WEIGHT = 0.35
MAX_FEATURES = 40_000
MAX_LABELS = 400
NEGLIGIBLE = 0.004
RATE = 0.25
DAMPING = 0.12


class Features(NamedTuple):
    own: list[str]
    context: Sequence[str] = ()
    """Weaker hints, such as the words of the turn before."""


class Example(NamedTuple):
    features: Features
    labels: Iterable[Label]
    taught: frozenset[str]
    """The kinds of label that this example is annotated for."""
    fold: int


def squash(scores: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * scores)
    return chances


class Linear(Struct):
    features: dict[str, int]
    labels: list[Label]
    weights: np.ndarray
    """A row for each feature. Row 0 is the bias, and the last row is zero, for unknown features."""

    def predict(self, examples: Iterable[Features]) -> Floats:
        rows: list[int] = []
        sizes: list[int] = []
        known, unknown = self.features.get, repeat(-1)
        for own, context in examples:
            rows += (0, *map(known, own, unknown), -1, *map(known, context, unknown))
            sizes += (len(own) + 1, len(context) + 1)
        if not rows or not self.labels:
            return np.zeros((len(sizes) // 2, len(self.labels)), np.float32)
        starts = list(accumulate(sizes[:-1], initial=0))
        sums = np.add.reduceat(self.weights.take(rows, axis=0).astype(np.float32), starts)
        return squash(sums[::2] + CONTEXT_WEIGHT * sums[1::2])

    def chances(self, scores: Floats) -> list[Chances]:
        result: list[Chances] = [{} for _ in scores]
        rows, columns = np.nonzero(scores > NEGLIGIBLE)
        found = zip(rows.tolist(), columns.tolist(), scores[rows, columns].tolist(), strict=True)
        for row, column, chance in found:
            result[row][self.labels[column]] = chance
        return result


class _Numbering(dict[Any, int]):
    def __missing__(self, key: Any) -> int:
        self[key] = len(self)
        return self[key]


class Trainer:
    """Examples are packed into arrays as they come, so that their strings need not be kept."""

    def __init__(self, examples: Iterable[Example], folds: int) -> None:
        self._folds = folds
        self._features = _Numbering({"": 0})
        self._taught = _Numbering()
        self._columns, self._sizes = array("i"), array("i")
        self._fold, self._teaching = array("i"), array("i")
        self._positives: dict[Label, list[int]] = {}
        number = self._features.__getitem__
        for row, ((own, context), labels, taught, fold) in enumerate(examples):
            self._columns.extend((0, *map(number, own), *map(number, context)))
            self._sizes.extend((len(own) + 1, len(context)))
            self._fold.append(fold)
            self._teaching.append(self._taught[taught])
            for label in labels:
                self._positives.setdefault(label, []).append(row)

    def fit(self, effort: Effort, epochs: int) -> tuple[Linear, Floats]:
        """The model, and each example's scores from the model that was kept from its fold."""
        count, copies = len(self._fold), self._folds + 1
        uses = Counter({label: len(rows) for label, rows in self._positives.items()})
        least = 1 if count < 1500 else 2
        labels = sorted(label for label, n in uses.most_common(MAX_LABELS) if n >= least)
        if not labels:
            return Linear({}, [], np.zeros((2, 0), np.float16)), np.zeros((count, 0), np.float32)
        names, inputs = self._matrix()
        targets = np.zeros((count, len(labels)), np.bool_)
        for column, label in enumerate(labels):
            targets[self._positives[label], column] = True
        taught = np.array([[label[0] in kinds for label in labels] for kinds in self._taught])
        teaching, fold = np.asarray(self._teaching), np.asarray(self._fold)
        sees = (np.arange(copies) != fold[:, None]).astype(np.float32)

        weights = np.zeros((len(names), copies * len(labels)), np.float32)
        base_rate = (targets.sum(axis=0) + 0.5) / (np.bincount(teaching) @ taught + 1)
        base_rate = base_rate.clip(max=0.99)
        weights[0] = np.tile(np.log(base_rate / (1 - base_rate)), copies)
        squares = np.full_like(weights, DAMPING)
        present = inputs.T.sign()
        shown = (taught[teaching] & (fold != copy)[:, None] for copy in range(copies))
        pace = np.hstack([_pace(present, targets, own) for own in shown])
        random = np.random.default_rng(0)
        batches = [
            (rows, *_narrowed(inputs[rows]))
            for rows in np.array_split(random.permutation(count), _batch_count(count))
        ]
        del inputs, present
        for epoch in range(epochs):
            step = np.float32(RATE * (1 - 0.7 * epoch / epochs))
            for number in random.permutation(len(batches)):
                rows, used, batch, transposed = batches[number]
                own = weights[used]
                error = squash(batch @ own).reshape(len(rows), copies, -1) - targets[rows, None]
                error *= sees[rows, :, None] * taught[teaching[rows], None]
                gradient = transposed @ error.reshape(len(rows), -1)
                # AdaGrad: a weight's steps shrink as its gradients add up.
                total = squares[used]
                total += gradient * gradient
                squares[used] = total
                gradient /= np.sqrt(total, out=total)
                gradient *= step * pace[used]
                own -= gradient
                weights[used] = own
            if effort.spent:
                break
        del squares, pace

        held_out = np.empty((count, len(labels)), np.float32)
        for rows, used, batch, _ in batches:
            scores = (batch @ weights[used]).reshape(len(rows), copies, -1)
            held_out[rows] = squash(scores[np.arange(len(rows)), fold[rows]])
        final = np.zeros((len(names) + 1, len(labels)), np.float16)
        final[:-1] = weights[:, -len(labels) :]
        return Linear({name: row for row, name in enumerate(names) if row}, labels, final), held_out

    def _matrix(self) -> tuple[list[str], Any]:
        from scipy.sparse import csr_array

        columns, sizes = np.asarray(self._columns), np.asarray(self._sizes)
        scales = np.tile(np.array([1, CONTEXT_WEIGHT], np.float32), len(self._fold))
        starts = np.concatenate([[0], sizes.cumsum()[1::2]]).astype(np.int32)
        uses = np.bincount(columns)
        uses[0] = len(columns) + 1
        kept = np.argsort(-uses, kind="stable")[:MAX_FEATURES]
        kept = kept[uses[kept] >= (1 if len(self._fold) < 500 else 2)]
        names = list(self._features)
        matrix = csr_array((np.repeat(scales, sizes), columns, starts))
        return [names[column] for column in kept], matrix[:, kept]


def _pace(present: Any, targets: NDArray[np.bool_], shown: NDArray[np.bool_]) -> Floats:
    """Each weight learns faster the more its feature and label go together.

    With a handful of examples, this puts the weight on "wifi" and not on the words around it.
    """
    positive = (targets & shown).astype(np.float32)
    together, uses = present @ positive, present @ shown.astype(np.float32)
    positives, count = positive.sum(axis=0), shown.sum(axis=0, dtype=np.float32) + 1
    surplus = together - uses * positives / count
    spread = (uses * (1 - uses / count) + 3) * (positives * (1 - positives / count) + 3)
    pace: Floats = 0.35 + 12 * surplus * surplus / spread
    pace[0] = 1
    return pace


def _batch_count(examples: int) -> int:
    return min(examples, max(12, int(examples**0.5 / 2.5)))


def _narrowed(batch: Any) -> tuple[NDArray[np.int32], Any, Any]:
    """The features that a batch uses, and the batch over those alone, both ways round."""
    used, columns = np.unique(batch.indices, return_inverse=True)
    shape = batch.shape[0], len(used)
    narrow = type(batch)((batch.data, columns.astype(np.int32), batch.indptr), shape=shape)
    return used, narrow, narrow.T.tocsr()

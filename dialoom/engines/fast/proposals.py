"""The first pass: linear models read each turn and propose spans and labels for it.

One model labels the whole turn, one marks where spans begin and end, and one labels each span.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from dialoom.engines.fast.features import span_features, turn_features, word_features
from dialoom.engines.fast.linear import Chances, Floats, Linear
from dialoom.engines.matching import Belief, Match
from dialoom.engines.phrases import Span
from dialoom.engines.reading import Reading

EDGES = [("begins",), ("continues",), ("ends",), ("inside",)]
MAX_SPAN_WORDS = 14
_LEAST_EDGE = 0.04
_LEAST_SPAN = 0.015


class Edges(NamedTuple):
    score: float
    begins: float
    continues: float
    ends: float
    inside: float


@dataclass(slots=True)
class Evidence:
    """All that is known of a turn before ranking."""

    reading: Reading
    match: Match
    labels: Chances = field(default_factory=dict)
    edges: dict[Span, Edges] = field(default_factory=dict)
    spans: dict[Span, Chances] = field(default_factory=dict)
    belief: Belief = field(default_factory=dict)
    """The chance of each domain being the turn's topic."""

    def referring_span(self, slot: str) -> Span | None:
        """The words, if any, that stand for a slot's value without saying it."""
        chances = {
            span: min(labels.get(("refers",), 0), labels.get(("slot", slot), 0))
            for span, labels in self.spans.items()
        }
        return max((s for s in chances if chances[s] > 0.3), key=chances.__getitem__, default=None)


class Proposer(Struct):
    """One speaker's models."""

    turns: Linear
    words: Linear
    spans: Linear

    def propose(self, turns: list[Evidence], chosen: list[int], marked: dict[int, Span]) -> None:
        """Fill in the chosen turns. A ``marked`` span is labelled however unlikely it seems."""
        scores = self.turns.predict(turn_features(turns, at) for at in chosen)
        for at, labels in zip(chosen, self.turns.chances(scores), strict=True):
            turn = turns[at]
            turn.labels = labels
            words = self.words.predict(word_features(turn.reading))
            turn.edges = find_spans(turn.reading, self.words, words, marked.get(at))
            spans = self.spans.predict(span_features(turns, at, list(turn.edges)))
            turn.spans = dict(zip(turn.edges, self.spans.chances(spans), strict=True))


def find_spans(
    reading: Reading, model: Linear, scores: Floats, marked: Span | None = None
) -> dict[Span, Edges]:
    """The likely spans and those that spell a known value, each with its word scores."""
    columns = dict(zip(model.labels, scores.T.tolist(), strict=True))
    begins, continues, ends, inside = (columns.get(edge, [0.0] * len(scores)) for edge in EDGES)

    def edges(first: int, last: int) -> Edges:
        joined = min(continues[first + 1 : last], default=1.0)
        score = (begins[first] * ends[last - 1]) ** 0.75 * joined
        return Edges(score, begins[first], joined, ends[last - 1], min(inside[first:last]))

    def likely() -> Iterator[tuple[Span, Edges]]:
        for first, chance in enumerate(begins):
            limit = min(first + MAX_SPAN_WORDS, len(begins)) if chance > _LEAST_EDGE else first
            for last in range(first + 1, limit + 1):
                if ends[last - 1] > _LEAST_EDGE:
                    yield (first, last), edges(first, last)

    ranked = sorted(likely(), key=lambda pair: -pair[1].score)[: 4 + len(begins) // 2]
    found = {span: scored for span, scored in ranked if scored.score > _LEAST_SPAN}
    for span, mentions in reading.mentions.items():
        scored = edges(*span)
        listed = any(one.quality > 0.6 and one.meaning.tag[0][0] != "@" for one in mentions)
        if scored.score > _LEAST_SPAN / 3 or (listed and not reading.is_nested(span)):
            found[span] = scored
    if marked:
        found[marked] = edges(*marked)
    return found

"""The frames that a turn might have, each with the features that its ranker reads."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import log1p
from typing import NamedTuple
from zlib import crc32

from dialoom.dialogue import DONTCARE, REQUESTED, Frame, Goal
from dialoom.engines.fast.goals import goal_features
from dialoom.engines.fast.linear import Chances
from dialoom.engines.fast.memory import Memory, frame_tag
from dialoom.engines.fast.proposals import Edges, Evidence
from dialoom.engines.fast.ranker import Row
from dialoom.engines.layout import Head, Layout, shape_of
from dialoom.engines.phrases import Span, fold_value, phrase_key, resemblance
from dialoom.engines.verdict import logit

_NO_EDGES = Edges(-1, -1, -1, -1, -1)
_LEAST_GUESS = {"user": 0.004, "system": 0.012}


class Proposal(NamedTuple):
    head: Head
    slot: str
    value: str
    span: Span | None
    guess: float
    traits: tuple[float, ...]
    """The factors of the guess: the slot's, the head's and the value's."""


@lru_cache(maxsize=4096)
def code(name: str) -> int:
    """A number by which trees can single a name out, the same whatever the schema."""
    return crc32(name.encode(errors="replace")) % 1024


def _asking(turn: Evidence) -> float:
    return max((p for label, p in turn.labels.items() if label[0] == "asks"), default=0)


class Framer:
    """Proposes the frames of one turn."""

    def __init__(
        self, turns: list[Evidence], at: int, replied: bool, memory: Memory, layout: Layout
    ) -> None:
        self._turn = turns[at]
        self._reading = self._turn.reading
        self._speaker = self._reading.speaker
        self._earlier = turns[max(0, at - 4) : at][::-1]
        self._reply = turns[at + 1] if replied else None
        neighbours = (self._earlier[0] if self._earlier else None, self._reply)
        self._neighbours = [(turn, _asking(turn) if turn else 0) for turn in neighbours]
        self._at = at
        self._memory = memory
        self._layout = layout
        self._topical: dict[str, float] = {}
        self._matched: dict[tuple[Span | None, str, str], float] = defaultdict(float)
        for guess in self._turn.match.guesses:
            self._matched[guess.span, *guess.key] = guess.score

    def proposals(self) -> list[Proposal]:
        least = _LEAST_GUESS[self._speaker]
        found = list(self._implicit(least))
        for span in self._turn.spans:
            found += self.of_span(span, 3, least)
        return found

    def of_span(self, span: Span, slots: int, least: float) -> list[Proposal]:
        labels = self._turn.spans[span]
        chances = {label[1]: chance for label, chance in labels.items() if label[0] == "slot"}
        exact = (labels.get(("exact",), 0) + self._turn.edges[span].score) / 2
        for slot in chances:
            chances[slot] *= self._topicality(slot)
        total = sum(chances.values()) + 0.05
        found = []
        for slot in sorted(chances, key=chances.__getitem__, reverse=True)[:slots]:
            fit = chances[slot] / total * exact
            if fit <= least:
                break
            values = self._values(span, slot, labels)
            for head, share in self._heads(slot, labels):
                for value, weight in values:
                    if (guess := fit * share * weight) > least:
                        traits = chances[slot] / total, share, weight
                        found.append(Proposal(head, slot, value, span, guess, traits))
        return found

    def _topicality(self, slot: str) -> float:
        """In talk of a taxi, a restaurant's name is more likely a destination than a name."""
        if slot not in self._topical:
            topics = {head.topic for head in self._memory.heads(self._speaker, slot)}
            belief = sum(self._turn.belief.get(topic, 0) if topic else 1 for topic in topics)
            self._topical[slot] = min(1, 0.15 + belief)
        return self._topical[slot]

    def _implicit(self, least: float) -> Iterator[Proposal]:
        for label, chance in self._turn.labels.items():
            if label[0] == "item" and chance > 0.01:
                _, act, slot, value = label
                for head, share in self._heads(slot, {}, act):
                    if chance * share > least:
                        yield Proposal(head, slot, value, None, chance * share, (chance, share, -1))

    def _heads(
        self, slot: str, labels: Chances, act: str | None = None
    ) -> list[tuple[Head, float]]:
        turn, weights = self._turn.labels, {}
        for head, count in self._memory.heads(self._speaker, slot).items():
            if act is not None and head.act != act:
                continue
            weight = 1.0 if count else 0.3
            if head.topic:
                weight *= (
                    0.005
                    + self._turn.belief.get(head.topic, 0)
                    + 0.3 * labels.get(("topic", head.topic), 0)
                    + 0.3 * turn.get(("head", head.intent), 0)
                    + 0.15 * self._turn.match.named.get(head.topic, 0)
                )
            if act is None:
                weight *= 0.002 + labels.get(("act", head.act), 0)
                weight *= 0.1 + turn.get(("act", head.act), 0)
            weights[head] = weight
        total = sum(weights.values()) + (0.0005 if act is None else 0.02)
        best = sorted(weights, key=weights.__getitem__, reverse=True)[:4]
        return [(head, weights[head] / total) for head in best]

    def _values(self, span: Span, slot: str, labels: Chances) -> list[tuple[str, float]]:
        """The text itself, and what it has been or could be normalised to."""
        said = self._memory.cased(self._speaker, self._reading.quote(span))
        spelled, weights = {fold_value(said): said}, {fold_value(said): 0.5}
        others = [(label[1], chance) for label, chance in labels.items() if label[0] == "value"]
        for _, quality, meaning in self._reading.mentions.get(span, ()):
            if meaning.tag == frame_tag(self._speaker, slot):
                others.append((meaning.value, meaning.seen * (1 if quality == 1 else 0.15)))
            elif meaning.tag[0][0] != "@":
                others.append((meaning.value, 0.04 * quality))
        for value, weight in others:
            spelled.setdefault(fold_value(value), value)
            weights[fold_value(value)] = weights.get(fold_value(value), 0) + weight
        total = sum(weights.values())
        best = sorted(weights, key=weights.__getitem__, reverse=True)[:3]
        return [(spelled[key], weights[key] / total) for key in best if weights[key] > 0.02 * total]

    def frame(self, proposal: Proposal, marked: Span | None = None) -> Frame:
        """Written the way that the training data writes such frames."""
        head, slot, value, span = proposal[:4]
        memory, speaker = self._memory, self._speaker
        if marked is None and span and not memory.seldom("marked", speaker, slot):
            marked = self._reading.characters(span)
        start, end = marked or (None, None)
        canonical = memory.canonical(slot, value) if value else None
        if canonical is None and span and memory.usually("canonical given", slot):
            meanings = (one.meaning for one in self._reading.mentions.get(span, ()))
            canonical = next((one.value for one in meanings if one.tag[0] == "#"), value)
        if marked and memory.seldom("valued", speaker, slot):
            value = ""
        parts = head.intent or None, slot or None, value or None
        return Frame(*parts, start, end, head.domain or None, canonical)

    def rows(self, proposals: list[Proposal], goal: Goal | None) -> list[Row]:
        rivals = _Rivals(proposals, len(self._reading.words))
        return [
            Row(
                (
                    logit(0.002 + 0.95 * one.guess),
                    *one.traits,
                    *rivals.features(one),
                    *self._label_features(one),
                    *self._span_features(one),
                    *self._context_features(one),
                ),
                goal_features(goal, self._layout.fills(one.head.topic, one.slot), one.value),
            )
            for one in proposals
        ]

    def _label_features(self, proposal: Proposal) -> tuple[float, ...]:
        head, slot, value = proposal[:3]
        turn, labels, topic = self._turn, self._turn.labels, head.topic
        heads = self._memory.heads(self._speaker, slot)
        implicit = self._memory.facts[
            "implicit", self._speaker, head.intent, slot, fold_value(value)
        ]
        keys = self._layout.fills(topic, slot) or [(topic, slot)]
        return (
            0 if not slot else 1 if value == REQUESTED else 2 if value == DONTCARE else 3,
            code(slot),
            code(head.act),
            code(topic),
            log1p(heads.get(head, 0)),
            implicit / (1 + self._memory.facts["framed", self._speaker]),
            labels.get(("act", head.act), 0),
            labels.get(("head", head.intent), 0),
            labels.get(("tells", slot), 0),
            labels.get(("asks", slot), 0),
            labels.get(("sets", keys[0][1]), 0),
            labels.get(("sets in", topic), 0),
            labels.get(("topic", topic), 0),
            turn.belief.get(topic, 0) if topic else -1,
            turn.match.named.get(topic, 0),
            max(self._matched.get((proposal.span, *key), 0) for key in keys),
            len(turn.reading.words),
            min(self._at, 12),
        )

    def _span_features(self, proposal: Proposal) -> tuple[float, ...]:
        head, slot, value, span = proposal[:4]
        if span is None:
            return (*_NO_EDGES, *[-1] * 16)
        reading, labels = self._reading, self._turn.spans[span]
        keys = self._layout.fills(head.topic, slot)
        folded, own = fold_value(value), frame_tag(self._speaker, slot)
        listed = elsewhere = same_value = seen = 0.0
        for _, quality, meaning in reading.mentions.get(span, ()):
            if meaning.tag == own:
                seen += meaning.seen * (fold_value(meaning.value) == folded)
            elif meaning.tag in keys:
                listed = max(listed, quality)
            elif meaning.source == "kb":
                elsewhere = max(elsewhere, quality)
            if meaning.tag[0][0] != "@" and fold_value(meaning.value) == folded:
                same_value = max(same_value, quality + (meaning.source == "kb"))
        return (
            *self._turn.edges[span],
            labels.get(("exact",), 0),
            labels.get(("slot", slot), 0),
            labels.get(("act", head.act), 0),
            labels.get(("topic", head.topic), 0),
            labels.get(("sets", keys[0][1]), 0) if keys else -1,
            labels.get(("value", value), 0),
            listed,
            elsewhere,
            same_value,
            log1p(seen),
            resemblance(reading.quote(span), value) + (fold_value(reading.quote(span)) == folded),
            labels.get(("refers",), 0),
            {"number": 1, "time": 2}.get(shape_of(value) or "", 0),
            reading.is_nested(span),
            span[1] - span[0],
            span[0] / len(reading.words),
        )

    def _context_features(self, proposal: Proposal) -> Iterator[float]:
        head, slot, value, span = proposal[:4]
        key = phrase_key(value) if span else None
        for turn, asks in self._neighbours:
            if turn is None:
                yield from (-1,) * 6
                continue
            yield turn.labels.get(("asks", slot), 0)
            yield turn.labels.get(("tells", slot), 0)
            yield turn.labels.get(("act", head.act), 0)
            yield turn.belief.get(head.topic, 0)
            yield turn.reading.says(key) if key else -1
            yield asks
        own = [turn for turn in self._earlier if turn.reading.speaker == self._speaker]
        yield any(turn.reading.says(key) for turn in own) if key else -1
        told = ("tells", slot) if span else ("item", head.act, slot, value)
        yield max((turn.labels.get(told, 0) for turn in own), default=0)


class _Rivals:
    """How a proposal stands among the others on its turn."""

    def __init__(self, proposals: list[Proposal], words: int) -> None:
        self._at_word = [0.0] * words
        self._best: dict[object, float] = defaultdict(float)
        self._sum: dict[object, float] = defaultdict(float)
        for one in proposals:
            for at in range(*one.span or (0,)):
                self._at_word[at] = max(self._at_word[at], one.guess)
            for group in self._groups(one):
                self._best[group] = max(self._best[group], one.guess)
                self._sum[group] += one.guess

    @staticmethod
    def _groups(one: Proposal) -> tuple[object, ...]:
        return (
            (one.head, one.slot, fold_value(one.value)),
            (one.head, one.slot),
            one.slot,
            one.head,
            (one.head, bool(one.slot), 0),
            (one.head.topic,),
            bool(one.span),
            None,
        )

    def features(self, one: Proposal) -> Iterator[float]:
        groups = self._groups(one)
        yield max(self._at_word[one.span[0] : one.span[1]]) - one.guess if one.span else -1
        yield from (self._best[group] - one.guess for group in (*groups[:3], None))
        yield from (self._sum[group] - one.guess for group in groups)

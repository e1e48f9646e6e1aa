"""Guessing a dialogue's topics and values from names alone, with fixed weights."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from math import exp
from typing import NamedTuple

from dialoom.dialogue import REQUESTED, Goal
from dialoom.engines.cues import Cues, Hints, Subject
from dialoom.engines.layout import Layout
from dialoom.engines.phrases import Span, phrase_key
from dialoom.engines.reading import SHAPE, Mention, Reading
from dialoom.engines.verdict import logit, sigmoid
from dialoom.state import SlotKey, equivalent, flatten

Belief = dict[str, float]


class Guess(NamedTuple):
    key: SlotKey
    value: str
    span: Span | None
    score: float
    source: str


class Match(NamedTuple):
    """What names and listed values say about one turn."""

    hints: Hints
    named: Belief
    """How strongly each domain is named."""
    implied: Belief
    """How strongly values and slot names point to each domain."""
    belief: Belief
    guesses: list[Guess]


class Matching:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._cues = Cues(layout.schema)
        self._slots = {(d.name, slot.name): slot for d in layout.schema.domains for slot in d.slots}
        self._order = {key: number for number, key in enumerate(self._slots)}
        self._domain_keys = {phrase_key(domain) for domain in layout.domains}

    def match(
        self, readings: list[Reading], known: dict[int, str], goal: Goal | None = None
    ) -> list[Match]:
        """``known`` holds the domains of the turns that a person has checked."""
        domains = self._layout.domains
        wanted = set(goal.state or ()) if goal else set()
        belief = {domain: 1 / len(domains) for domain in domains}
        visited: set[str] = set()
        matches: list[Match] = []
        for at, reading in enumerate(readings):
            hints = self._cues.find(reading)
            named, implied = self._domain_evidence(reading, hints)
            eager = 1.0 if reading.speaker == "user" else 0.7
            belief = normalised(
                {
                    domain: (0.02 + belief[domain])
                    * exp(eager * (5.5 if domain not in visited else 4) * named.get(domain, 0))
                    * exp(eager * 2.5 * min(implied.get(domain, 0), 2))
                    * (0.05 if wanted and domain not in wanted else 1)
                    for domain in domains
                }
            )
            if known.get(at) in belief:
                belief = {domain: float(domain == known[at]) for domain in domains}
            visited.update(domain for domain in domains if belief[domain] > 0.5)
            asked = matches[-1].hints if matches else {}
            guesses = list(self._guesses(reading, hints, asked, belief, goal))
            matches.append(Match(hints, named, implied, belief, guesses))
        return matches

    def _domain_evidence(self, reading: Reading, hints: Hints) -> tuple[Belief, Belief]:
        named: Belief = {}
        pointers: dict[int, Belief] = defaultdict(dict)
        for subject, places in hints.items():
            if subject.slot:
                for at, weight in places:
                    pointers[at][subject.domain] = 0.4 * weight
            elif subject.domain:
                named[subject.domain] = max(weight for _, weight in places)
        for span, mentions in reading.mentions.items():
            tabled = any(one.meaning.source == "kb" for one in mentions)
            for _, quality, meaning in () if reading.is_nested(span) else mentions:
                if meaning.tag in self._layout.slots:
                    pointer, domain = pointers[span[0]], meaning.tag[0]
                    # A name is about its own table first, though a taxi may go there too.
                    lent = tabled and meaning.source != "kb" and self._is_open(meaning.tag)
                    pointer[domain] = max(pointer.get(domain, 0), quality**3 * (0.3 if lent else 1))
        implied: Belief = defaultdict(float)
        for pointer in pointers.values():
            for domain, weight in pointer.items():
                implied[domain] += weight / len(pointer) ** 0.5
        return named, implied

    def _is_open(self, key: SlotKey) -> bool:
        return self._layout.kinds[key] == "text"

    def _guesses(
        self, reading: Reading, hints: Hints, asked: Hints, belief: Belief, goal: Goal | None
    ) -> Iterator[Guess]:
        taken: set[SlotKey] = set()
        for span in sorted(reading.mentions):
            weighed: dict[SlotKey, tuple[float, Mention]] = {}
            for mention in reading.mentions[span]:
                for key, weight in self._weigh(mention, hints, asked):
                    weight *= belief[key[0]] * _goal_factor(goal, key, mention.meaning.value)
                    # Of two slots that fit alike, the first takes the first value: from, to.
                    weight *= (0.3 if key in taken else 1) / (1 + self._order[key] / 50)
                    weight *= 0.03 if reading.is_nested(span) else 1
                    if weight > weighed.get(key, (0.0,))[0]:
                        weighed[key] = weight, mention
            total = 0.2 + sum(weight for weight, _ in weighed.values())
            for key, (weight, mention) in weighed.items():
                if weight > 0.01 * total:
                    meaning = mention.meaning
                    yield Guess(key, meaning.value, span, weight / total, meaning.source)
            best = max(weighed, key=lambda key: weighed[key][0], default=None)
            if best and weighed[best][0] > 0.3 * total:
                taken.add(best)
        yield from self._named_slots(reading, hints, belief, taken, goal)

    def _weigh(
        self, mention: Mention, hints: Hints, asked: Hints
    ) -> Iterator[tuple[SlotKey, float]]:
        tag, value = mention.meaning[:2]
        for key in self._layout.of_kind.get(tag[1], ()) if tag[0] == SHAPE else [tag]:
            slot = self._slots.get(key)
            if slot is None:
                continue
            subject = Subject(*key)
            places = hints.get(subject, [])
            closest = bisect_left(places, (mention.span[0],))
            nearby = places[max(0, closest - 4) : closest + 4]
            near = max((weight * _nearness(at, mention.span) for at, weight in nearby), default=0)
            near += 0.15 * max((weight for _, weight in asked.get(subject, [])[-8:]), default=0)
            if tag[0] == SHAPE:
                alone = tag[1] == "time" or len(self._layout.of_kind[tag[1]]) == 1
                yield key, (0.5 if alone else 0.08) + 3 * near
            else:
                slight = phrase_key(value) in self._domain_keys or (
                    len(value) < 4 and value.isascii()
                )
                plain = 0.1 if slight else 1 if slot.informable else 0.15
                yield key, plain * mention.quality**4 * (1.5 + 4 * near)

    def _named_slots(
        self, reading: Reading, hints: Hints, belief: Belief, taken: set[SlotKey], goal: Goal | None
    ) -> Iterator[Guess]:
        """A slot that is named but given no value is affirmed if it is boolean, or else asked."""
        question = not {"?", "؟"}.isdisjoint(reading.words)
        for subject, places in hints.items():
            key = subject.domain, subject.slot
            if key in taken or not (slot := self._slots.get(key)):
                continue
            score = belief[subject.domain] * max(weight for _, weight in places)
            if slot.type == "boolean" and slot.informable:
                affirmed = next((v for v in slot.values if v.lower() in ("yes", "true")), "yes")
                odds = logit(0.8 * score) + logit(_goal_factor(goal, key, affirmed) / 10) + 2.2
                yield Guess(key, affirmed, None, sigmoid(odds), "schema")
            else:
                likely = slot.requestable and not slot.informable and reading.speaker == "user"
                likely |= slot.informable and reading.speaker == "system" and question
                chance = 0.7 if likely else 0.25 if question else 0.1
                yield Guess(key, REQUESTED, None, chance * score, "schema")


def normalised(weights: dict[str, float]) -> dict[str, float]:
    total = sum(weights.values()) or 1
    return {name: weight / total for name, weight in weights.items()}


def _nearness(at: int, span: Span) -> float:
    """A unit follows its number at once, while a verb may come a few words ahead of its value."""
    if at >= span[1]:
        return 0.35 ** (at - span[1])
    return 0.7 ** (span[0] - at) if at < span[0] else 0.0


def _goal_factor(goal: Goal | None, key: SlotKey, value: str) -> float:
    if goal is None or not goal.state:
        return 1.0
    wanted = [flatten(state).get(key) for state in (goal.state, goal.fallback)]
    return 6.0 if any(equivalent(one, value) for one in wanted) else 0.4

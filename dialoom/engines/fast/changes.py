"""The changes that a user's turn might make to the state, with the features that rank them.

The features say how a value came up and never which value it is, so every slot learns from all.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from math import log1p
from typing import NamedTuple

from dialoom.dialogue import DONTCARE, Goal, Option, State
from dialoom.engines.cues import Subject
from dialoom.engines.fast.claims import LEAST_TOPIC, Claim, Claims
from dialoom.engines.fast.frames import code
from dialoom.engines.fast.goals import goal_features, wanted_values
from dialoom.engines.fast.memory import Memory
from dialoom.engines.fast.ranker import Row
from dialoom.engines.layout import Layout, shape_of
from dialoom.engines.phrases import fold_value, phrase_key
from dialoom.engines.verdict import logit
from dialoom.state import SlotKey, flatten, preferred, spellings

LOOK_BACK = 6
LOOK_AHEAD = 6
_KINDS = ["text", "categorical", "boolean", "number", "time", "date"]
_SILENT = Claim("")
REMOVE = ""


class Move(NamedTuple):
    key: SlotKey
    value: str
    """``REMOVE`` unsets the slot."""
    source: str


def as_options(moves: list[Move], chances: Iterable[float]) -> dict[SlotKey, list[Option]]:
    options: dict[SlotKey, list[Option]] = {}
    for move, chance in zip(moves, chances, strict=True):
        options.setdefault(move.key, []).append(Option(move.value or None, chance, move.source))
    return options


class Mover:
    def __init__(
        self,
        claims: list[Claims],
        at: int,
        replied: bool,
        state: State,
        memory: Memory,
        layout: Layout,
    ) -> None:
        self._now = claims[at]
        self._earlier = claims[max(0, at - LOOK_BACK) : at][::-1]
        self._reply = claims[at + 1] if replied else None
        self._later = claims[at + 2 : at + 2 + LOOK_AHEAD] if replied else []
        self._at = at
        self._turn = self._now.turn
        self._state = state
        self._held = {
            key: [fold_value(one) for one in spellings(value)]
            for key, value in flatten(state).items()
        }
        self._holders: dict[str, list[SlotKey]] = {}
        for key, values in self._held.items():
            self._holders.setdefault(values[0], []).append(key)
        self._memory = memory
        self._layout = layout

    def moves(self, goal: Goal | None) -> list[Move]:
        found: dict[tuple[SlotKey, str], Move] = {}
        # A value that has several sources is credited to the first.
        said, remembered = self._claimed([(self._now, 0.0)]), self._claimed(self._nearby())
        for move in chain(said, self._borrowed(), remembered, self._implied(), self._wanted(goal)):
            folded = fold_value(move.value)
            if folded not in self._held.get(move.key, [REMOVE]):
                found.setdefault((move.key, folded), move)
        return list(found.values())

    def _topical(self, least: float) -> list[SlotKey]:
        belief = self._turn.belief
        return [key for key in self._layout.slots if belief.get(key[0], 0) > least]

    def _nearby(self) -> Iterator[tuple[Claims, float]]:
        """Other turns, each with the strength that a claim of its own must have."""
        yield from zip(self._earlier, (0.1, 0.3, 0.5, 0.6, 0.6), strict=False)
        if self._reply:
            yield self._reply, 0.3

    def _claimed(self, turns: Iterable[tuple[Claims, float]]) -> Iterator[Move]:
        for claims, least in turns:
            for key, values in claims.values.items():
                # Old words seldom overturn a value.
                if least <= 0.3 or key not in self._held:
                    for claim in values.values():
                        if claim.strength > least:
                            yield Move(key, claim.value, claim.source)

    def _implied(self) -> Iterator[Move]:
        labels, belief = self._turn.labels, self._turn.belief
        for label, chance in labels.items():
            if label[0] == "sets to":
                for key in self._layout.of_name.get(label[1], ()):
                    if chance * belief.get(key[0], 0) > 0.006:
                        yield Move(key, label[2], "schema")
        indifferent = labels.get(("sets by", "indifference"), 0)
        for key, chance in self._earlier[0].asked.items() if self._earlier else ():
            if chance * (0.1 + indifferent) > 0.02:
                yield Move(key, DONTCARE, "schema")

    def _borrowed(self) -> Iterator[Move]:
        for key in self._topical(5 * LEAST_TOPIC) if self._held else ():
            if key in self._held and self._turn.labels.get(("sets", key[1]), 0) < 0.1:
                continue
            for other in (*self._memory.lenders.get(key, ()), *self._layout.of_name[key[1]]):
                if other != key and other in self._held and self._held[other] != [DONTCARE]:
                    value = preferred(self._state[other[0]][other[1]])
                    yield Move(key, value, f"slot:{other[0]}.{other[1]}")

    def _wanted(self, goal: Goal | None) -> Iterator[Move]:
        for key in self._topical(0.3) if goal else ():
            for state in (goal.fallback, goal.state) if goal else ():
                yield from (Move(key, value, "goal") for value in wanted_values(state, key)[:1])

    def rows(self, moves: list[Move], goal: Goal | None) -> list[Row]:
        slots = {key: tuple(self._slot_features(key)) for key in {move.key for move in moves}}
        rows = []
        for move in moves:
            key, folded = move.key, fold_value(move.value)
            features = (
                logit(self._guess(move, folded)),
                *slots[key],
                *self._claim_features(key, folded),
                *self._value_features(move, folded),
            )
            wanted = goal_features(goal, [key], move.value)
            if goal and wanted:
                said = self._turn.reading.says(phrase_key(move.value))
                reached = any(
                    fold_value(v) in self._held.get(key, ()) for v in wanted_values(goal.state, key)
                )
                labels = self._turn.labels
                wanted += (said, reached, key in self._held, move.source == "goal")
                wanted += (labels.get(("sets", key[1]), 0), code(key[1]), features[0])
            rows.append(Row(features, wanted))
        return rows

    def _guess(self, move: Move, folded: str) -> float:
        claim = _claim(self._now, move.key, folded)
        belief = self._turn.belief.get(move.key[0], 0)
        implied = self._turn.labels.get(("sets to", move.key[1], move.value), 0)
        learned = max(min(claim.informed, 1), belief * claim.spanned)
        doubt = 1 if claim.quality > 0.7 or claim.framed_so > 0.5 * claim.framed else 0.5
        if self._misfits(move.key, folded):
            doubt *= 0.3
        return 0.02 + max(doubt * (0.6 * learned + 0.3 * claim.matched), 0.7 * belief * implied)

    def _misfits(self, key: SlotKey, folded: str) -> bool:
        """Whether a value is a number or a time where the slot's are not, or the reverse."""
        kind, shape = self._layout.kinds[key], shape_of(folded)
        if kind == "time" and self._memory.seldom("standardised"):
            return False
        expected = kind if kind in ("number", "time") else None
        return folded not in (DONTCARE, REMOVE) and shape != expected

    def _slot_features(self, key: SlotKey) -> Iterator[float]:
        domain, slot = key
        labels, held = self._turn.labels, self._held.get(key)
        yield from (code(slot), code(domain), _KINDS.index(self._layout.kinds[key]))
        yield 0 if held is None else 1 if held == [DONTCARE] else 2
        yield len(self._state.get(domain, ()))
        yield min(self._at, 20)
        yield labels.get(("sets", slot), 0)
        yield labels.get(("sets in", domain), 0)
        for way in ("saying", "accepting", "reference", "indifference"):
            yield labels.get(("sets by", way), 0)
        yield self._turn.match.named.get(domain, 0)
        yield max((w for _, w in self._turn.match.hints.get(Subject(*key), ())), default=0)
        before = self._earlier[0] if self._earlier else None
        for claims in (self._now, before, self._reply):
            if claims is None:
                yield from (-1,) * 6
                continue
            strengths = [claim.strength for claim in claims.values.get(key, {}).values()]
            yield claims.turn.belief.get(domain, 0)
            yield claims.asked.get(key, 0)
            yield sum(claims.asked.values())
            yield max(strengths, default=0)
            yield sum(strengths)
            yield _claim(claims, key, held[0]).strength if held else -1
        yield self._earlier[1].turn.belief.get(domain, 0) if len(self._earlier) > 1 else -1
        yield sum(claims.turn.belief.get(domain, 0) for claims in self._later)
        yield sum(
            max(claim.informed for claim in claims.values())
            for other, claims in self._now.values.items()
            if other[0] == domain and other != key
        )

    def _claim_features(self, key: SlotKey, folded: str) -> Iterator[float]:
        now = _claim(self._now, key, folded)
        yield from (now.framed, now.framed_so, now.informed, now.spanned, now.matched, now.place)
        rivals = self._now.values.get(key, {}).values()
        yield now.strength - max((one.strength for one in rivals if one is not now), default=0)
        yield now.quality - max((one.quality for one in rivals if one is not now), default=0)
        # Words that fit two slots are mostly meant for one.
        others = [one for one in self._now.of_value.get(folded, {}).values() if one is not now]
        yield now.spanned_here
        yield now.framed - max((one.framed for one in others), default=0)
        yield now.spanned - max((one.spanned for one in others), default=0)
        yield now.matched - max((one.matched for one in others), default=0)
        earlier = [_claim(claims, key, folded) for claims in self._earlier]
        before = earlier[0] if earlier else _SILENT
        reply = _claim(self._reply, key, folded)
        yield from (before.framed, before.matched, code(before.act))
        yield from (reply.framed, reply.matched) if self._reply else (-1, -1)
        yield self._reply.turn.reading.says(phrase_key(folded)) if self._reply else -1
        later = [claims.values.get(key, {}) for claims in self._later]
        yield max((own[folded].strength for own in later if folded in own), default=0)
        yield max((c.strength for own in later for v, c in own.items() if v != folded), default=0)
        offered = self._earlier[0].values.get(key, {}).values() if self._earlier else ()
        yield before.strength - max((c.strength for c in offered if c is not before), default=0)
        yield max((claim.strength for claim in earlier[1::2]), default=0)
        yield max((claim.strength for claim in earlier[2::2]), default=0)
        yield next((age for age, claim in enumerate(earlier) if claim.strength > 0.3), -1)
        said = next((claim for claim in (now, *earlier, reply) if claim is not _SILENT), _SILENT)
        yield from (said.quality, log1p(said.seen), said.listed, said.verbatim, said.nested)

    def _value_features(self, move: Move, folded: str) -> Iterator[float]:
        key = move.key
        yield 1 if folded == DONTCARE else 2 if folded == REMOVE else 3 * (move.source == "goal")
        yield self._turn.labels.get(("sets to", key[1], move.value), 0)
        yield from self._memory.familiarity(key, folded)
        held, own = phrase_key(self._held.get(key, [""])[0]), phrase_key(folded)
        yield own == phrase_key(key[0])
        yield self._misfits(key, folded)
        yield bool(held and own) and (held in own or own in held)
        holders = self._holders.get(folded, [])
        lenders = self._memory.lenders.get(key, {})
        yield max((lenders.get(other, 0) for other in holders), default=-1)
        yield any(other[1] == key[1] for other in holders)
        yield any(other[0] == key[0] for other in holders)
        order = [domain for domain in self._state if domain != key[0]][::-1]
        yield min((order.index(other[0]) for other in holders if other[0] != key[0]), default=-1)
        yield sum(other in self._held for other in lenders)
        yield from self._reference_features(key, holders)

    def _reference_features(self, key: SlotKey, holders: list[SlotKey]) -> Iterator[float]:
        """Whether, and in which order, the turn names the domain that a value would come from."""
        places = {
            subject.domain: found[-1][0]
            for subject, found in self._turn.match.hints.items()
            if subject.domain != key[0] and subject.domain and not subject.slot
        }
        own = [places[domain] for domain, _ in holders if domain in places]
        yield len(places)
        yield sum(place < own[0] for place in places.values()) if own else -1
        yield max((self._turn.labels.get(("copies", key[1], d), 0) for d, _ in holders), default=-1)


def _claim(claims: Claims | None, key: SlotKey, folded: str) -> Claim:
    return claims.values.get(key, {}).get(folded, _SILENT) if claims else _SILENT

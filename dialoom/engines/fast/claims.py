"""What one turn, of either speaker, says about the state's slots."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nlargest
from typing import NamedTuple

from dialoom.dialogue import REQUESTED, Frame
from dialoom.engines.fast.linear import Chances
from dialoom.engines.fast.memory import STATE, Memory
from dialoom.engines.fast.proposals import Evidence
from dialoom.engines.layout import Layout, shape_of
from dialoom.engines.phrases import Span, fold_value, resemblance
from dialoom.engines.reading import SHAPE
from dialoom.state import SlotKey

LEAST_TOPIC = 0.02
MAX_CLAIMS = 20
"""For one slot on one turn. Each is compared with all the others."""


class Weighed(NamedTuple):
    frame: Frame
    span: Span | None
    chance: float


@dataclass(slots=True)
class Claim:
    """The signs that a turn gives a slot one value."""

    value: str
    source: str = "conversation"
    framed: float = 0
    """The chance of a frame that fills the slot from these words."""
    framed_so: float = 0
    """The same, for frames that also spell the value this way."""
    informed: float = 0
    spanned: float = 0
    """The span model's chance that these words set a slot of this name."""
    spanned_here: float = 0
    """The same, supposing that they set some slot of this domain."""
    matched: float = 0
    quality: float = 0
    seen: int = 0
    listed: bool = False
    verbatim: float = 0
    nested: bool = False
    place: float = -1
    act: str = ""

    @property
    def strength(self) -> float:
        return max(self.framed, self.spanned, self.matched)


def _strength(entry: tuple[str, Claim]) -> float:
    return entry[1].strength


class Claims:
    def __init__(
        self, turn: Evidence, frames: Iterable[Weighed], memory: Memory, layout: Layout
    ) -> None:
        self.turn = turn
        self.values: dict[SlotKey, dict[str, Claim]] = defaultdict(dict)
        self.asked: dict[SlotKey, float] = defaultdict(float)
        self._memory, self._layout = memory, layout
        self._placed: dict[tuple[SlotKey, Span], list[Claim]] = {}
        for guess in turn.match.guesses:
            if guess.key in layout.slots and guess.value != REQUESTED and guess.score > 0.03:
                if guess.span:
                    self._at(guess.key, guess.span)
                claim = self._claim(guess.key, self._spelled(guess.value, guess.span))
                claim.matched = max(claim.matched, guess.score)
        for span, labels in turn.spans.items():
            self._add_span(span, labels)
        self._add_frames(frames)
        self.of_value: dict[str, dict[SlotKey, Claim]] = defaultdict(dict)
        for key, claims in self.values.items():
            if len(claims) > MAX_CLAIMS:
                self.values[key] = dict(nlargest(MAX_CLAIMS, claims.items(), _strength))
            for folded, claim in self.values[key].items():
                self.of_value[folded][key] = claim

    def _add_span(self, span: Span, labels: Chances) -> None:
        chances = {
            key: chance
            for label, chance in labels.items()
            if label[0] == "sets"
            for key in self._topical(self._layout.of_name.get(label[1], ()))
        }
        for key, chance in chances.items():
            share = chance / (0.03 + sum(p for other, p in chances.items() if other[0] == key[0]))
            if chance > 0.02 or share * self.turn.belief[key[0]] > 0.15:
                for claim in self._at(key, span):
                    claim.spanned = max(claim.spanned, chance)
                    claim.spanned_here = max(claim.spanned_here, share)

    def _topical(self, keys: Iterable[SlotKey]) -> list[SlotKey]:
        return [key for key in keys if self.turn.belief.get(key[0], 0) > LEAST_TOPIC]

    def _add_frames(self, frames: Iterable[Weighed]) -> None:
        for frame, span, chance in sorted(frames, key=lambda one: one.chance):
            if chance < 0.015 or frame.slot is None:
                continue
            head = self._layout.head(frame)
            keys = self._layout.fills(head.topic, frame.slot)
            intent = self._layout.intents.get(head.intent)
            value = frame.value or (span and self.turn.reading.quote(span))
            for key in keys if len(keys) == 1 else self._topical(keys):
                share = chance * (1 if len(keys) == 1 else self.turn.belief[key[0]])
                if value == REQUESTED:
                    self.asked[key] += share
                elif value:
                    own = self._claim(key, value)
                    own.framed_so += share
                    claims = [own, *(self._at(key, span) if span else ())]
                    for claim in {id(claim): claim for claim in claims}.values():
                        claim.framed += share
                        claim.informed += share * (intent is None or intent.informs)
                        claim.act = head.act

    def _spelled(self, value: str, span: Span | None) -> str:
        """A time stays as it was said if that is how people write it in the state."""
        if span and shape_of(value) == "time" and self._memory.seldom("standardised"):
            return self.turn.reading.quote(span)
        return value

    def _claim(self, key: SlotKey, value: str) -> Claim:
        claims, folded = self.values[key], fold_value(value)
        if folded not in claims:
            claims[folded] = Claim(value)
        return claims[folded]

    def _at(self, key: SlotKey, span: Span) -> list[Claim]:
        """The values that some words could give a slot: its own, another's, or the words."""
        if (key, span) in self._placed:
            return self._placed[key, span]
        reading = self.turn.reading
        said = reading.quote(span)
        mentions = [one for one in reading.mentions.get(span, ()) if one.meaning.tag[0][0] != "@"]
        fitting = (key, (SHAPE, self._layout.kinds[key]))
        names = [name for _, name in fitting]
        own = [one for one in mentions if one.meaning.tag in fitting]
        exact = any(one.quality == 1 for one in own)
        others = [] if exact else [one for one in mentions if one not in own]
        others.sort(key=lambda one: (one.meaning.tag[1] != key[1], -one.quality))
        found = {}
        for _, quality, meaning in own + others[: 1 if own else 2]:
            value = self._spelled(meaning.value, span)
            claim = found[fold_value(value)] = self._claim(key, value)
            claim.quality = max(claim.quality, quality * (1 if meaning.tag[1] in names else 0.5))
            claim.seen = max(claim.seen, meaning.seen)
            if meaning.source in ("kb", "schema") and not claim.listed:
                claim.value, claim.source, claim.listed = value, meaning.source, True
        if not exact:
            found[fold_value(said)] = self._claim(key, self._memory.cased(STATE, said))
        for folded, claim in found.items():
            claim.verbatim = max(
                claim.verbatim, resemblance(said, folded) + (folded == fold_value(said))
            )
            claim.nested = reading.is_nested(span)
            claim.place = span[1] / len(reading.words)
        self._placed[key, span] = list(found.values())
        return self._placed[key, span]

"""The engine that needs no labels: it matches turns against the schema, the KB and the goal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from dialoom.dialogue import REQUESTED, Dialogue, Frame, Option, ScoredFrame, Speaker, State, Turn
from dialoom.engines.base import Engine, Progress
from dialoom.engines.layout import SPEAKERS, Layout
from dialoom.engines.matching import Guess, Match, Matching
from dialoom.engines.reading import Lexicon, Reading, goal_values, listed_values
from dialoom.engines.verdict import Verdict, best_first, kept_turns, label_dialogue
from dialoom.kb import KnowledgeBase
from dialoom.schema import Intent, Schema
from dialoom.state import SlotKey
from dialoom.text import fold, name_key

CONTEXT_TURNS = 12
"""How far back ``rank_labels`` reads."""
LABELS_RANKED = 12


class Wording:
    """How a guess about a slot is put as a frame, going by the schema's intents."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._frames: dict[tuple[Speaker, SlotKey, bool], list[Frame]] = {}
        for domain in layout.schema.domains:
            for slot in domain.slots:
                names = {name_key(name) for name in (slot.name, *slot.links)}
                for speaker in SPEAKERS:
                    stating, asking = self._ways(speaker, domain.name, names)
                    self._frames[speaker, (domain.name, slot.name), False] = stating
                    self._frames[speaker, (domain.name, slot.name), True] = asking

    def _ways(
        self, speaker: Speaker, domain: str, names: set[str]
    ) -> tuple[list[Frame], list[Frame]]:
        ways: list[tuple[Intent, Frame]] = [
            (intent, Frame(intent.name, slot, domain=None if intent.domain else domain))
            for intent in self._layout.intents_of(speaker)
            if intent.domain in (domain, None)
            for slot in intent.slots
            if name_key(slot) in names
        ]
        if any(intent.domain for intent, _ in ways):
            ways = [way for way in ways if way[0].domain]
        ways.sort(key=lambda way: (not way[0].informs, len(way[0].speakers) == 1))
        plain = [Frame(slot=name) for name in self._layout.schema.labels if name_key(name) in names]
        stating = [frame for _, frame in ways] + plain
        return stating, [frame for intent, frame in ways if not intent.informs]

    def stating(self, key: SlotKey) -> list[Frame]:
        """The frames, without values, by which a user sets a slot; the usual one first."""
        return self._frames.get(("user", key, False), [])

    def of_guess(self, guess: Guess, reading: Reading) -> Iterator[ScoredFrame]:
        start, end = reading.characters(guess.span) if guess.span else (None, None)
        quoted = reading.text[start:end] if guess.span else guess.value
        value = quoted if fold(quoted) == fold(guess.value) else guess.value
        ways = self._frames.get((reading.speaker, guess.key, value == REQUESTED), [])
        for rank, way in enumerate(ways[:3]):
            frame = Frame(way.intent, way.slot, value, start, end, way.domain)
            yield ScoredFrame(frame, guess.score * (0.1 if rank else 0.9))

    def frames(self, reading: Reading, match: Match) -> list[ScoredFrame]:
        frames = [one for guess in match.guesses for one in self.of_guess(guess, reading)]
        alone = all(one.score < 0.4 for one in frames)
        for intent in self._layout.intents_of(reading.speaker):
            if intent.informs and intent.domain and alone and reading.speaker == "user":
                score = 0.35 * match.named.get(intent.domain, 0) * match.belief[intent.domain]
                frames += [ScoredFrame(Frame(intent.name), score)] if score else []
        for subject, places in match.hints.items():
            speakers = self._layout.intents[subject.intent].speakers if subject.intent else None
            if speakers is not None and (not speakers or reading.speaker in speakers):
                score = (0.7 if alone else 0.3) * max(weight for _, weight in places)
                frames.append(ScoredFrame(Frame(subject.intent), score))
        return frames

    def rank(self, reading: Reading, match: Match, start: int, end: int) -> list[ScoredFrame]:
        """Every label that the schema allows for a stretch: matches, then the current domain's."""
        span, quoted = reading.words_at(start, end), reading.text[start:end]
        frames = [
            ScoredFrame(replace(one.frame, start=start, end=end), one.score)
            for guess in match.guesses
            if span and guess.span == span
            for one in self.of_guess(guess, reading)
        ]
        for intent in self._layout.intents_of(reading.speaker):
            score = 0.01 * (1 + intent.informs) * (0.1 + match.belief.get(intent.domain or "", 0.3))
            frames += [
                ScoredFrame(Frame(intent.name, slot, quoted, start, end), score)
                for slot in intent.slots
            ]
        labels = self._layout.schema.labels
        return frames + [ScoredFrame(Frame(None, one, quoted, start, end), 0.01) for one in labels]


def changes_of(match: Match, before: Match | None, layout: Layout) -> dict[SlotKey, list[Option]]:
    """What the user says, and as runners-up what the other side has just offered."""
    options: dict[SlotKey, list[Option]] = defaultdict(list)
    for guesses, weight in ((match.guesses, 1), (before.guesses if before else [], 0.12)):
        for key, value, _, score, source in guesses:
            if key in layout.slots and value != REQUESTED:
                options[key].append(Option(value, weight * score, source))
    return {key: strongest(found) for key, found in options.items()}


def strongest(options: list[Option]) -> list[Option]:
    """The best-scored option for each value."""
    ascending = sorted(options, key=lambda option: option.score)
    return list({fold(option.value or ""): option for option in ascending}.values())


def known_domains(turns: dict[int, Turn]) -> dict[int, str]:
    return {at: turn.domain for at, turn in turns.items() if turn.domain}


def surroundings(dialogue: Dialogue, turn: int) -> tuple[Dialogue, int]:
    """The turns that bear on one turn's labels, and its number among them."""
    first = max(0, turn - CONTEXT_TURNS)
    return dialogue.with_turns(dialogue.turns[first : turn + 2]), turn - first


def one_for_each_label(frames: list[ScoredFrame], text: str) -> list[ScoredFrame]:
    labels: dict[tuple[str | None, str | None], ScoredFrame] = {}
    for one in best_first(frames, text):
        scored = ScoredFrame(one.frame, round(one.score, 3))
        labels.setdefault((one.frame.intent, one.frame.slot), scored)
    return list(labels.values())[:LABELS_RANKED]


class Matcher(Engine):
    name = "matcher"
    layers = frozenset({"frames", "state"})

    def __init__(self, schema: Schema, kb: KnowledgeBase) -> None:
        super().__init__(schema, kb)
        self._layout = Layout(schema)
        self._matching = Matching(self._layout)
        self._wording = Wording(self._layout)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return listed_values(self._layout, self.kb)

    @property
    def ready(self) -> bool:
        return True

    def train(
        self,
        dialogues: Sequence[Dialogue],
        *,
        minutes: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        """There is nothing to learn."""

    def predict(
        self, dialogues: Sequence[Dialogue], *, keep_checked: bool = False
    ) -> list[Dialogue]:
        return [self._label(one, kept_turns(one, keep_checked)) for one in dialogues]

    def _match(
        self, dialogue: Dialogue, known: dict[int, Turn]
    ) -> tuple[list[Reading], list[Match]]:
        lexicons = [goal_values(dialogue, self._layout), self._lexicon]
        readings = [Reading(turn, lexicons) for turn in dialogue.turns]
        return readings, self._matching.match(readings, known_domains(known), dialogue.goal)

    def _label(self, dialogue: Dialogue, kept: dict[int, Turn]) -> Dialogue:
        readings, matches = self._match(dialogue, kept)

        def weigh(at: int, _: State) -> Verdict:
            verdict = Verdict(domains=matches[at].belief)
            if self.schema.intents or self.schema.labels:
                verdict.frames = self._wording.frames(readings[at], matches[at])
            if self._layout.slots:
                before = matches[at - 1] if at else None
                verdict.changes = changes_of(matches[at], before, self._layout)
            return verdict

        return label_dialogue(dialogue, kept, weigh, unlearned_confidence)

    def rank_labels(self, dialogue: Dialogue, turn: int, start: int, end: int) -> list[ScoredFrame]:
        part, at = surroundings(dialogue, turn)
        readings, matches = self._match(part, dict(enumerate(part.turns)))
        frames = self._wording.rank(readings[at], matches[at], start, end)
        return one_for_each_label(frames, readings[at].text)

    def save(self, folder: Path) -> None:
        """The schema and the KB, which the model folder holds, are all there is."""

    @classmethod
    def load(cls, folder: Path, schema: Schema, kb: KnowledgeBase) -> Self:
        return cls(schema, kb)


def unlearned_confidence(turn: Turn) -> float:
    """Matching cannot see what it has no name for, so it is never sure of a turn."""
    return (turn.confidence or 0.0) * (0.6 if turn.frames else 0.25)

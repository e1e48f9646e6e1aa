"""The fast engine's public face, and its prediction."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, product
from pathlib import Path
from typing import Self

from dialoom.dialogue import Dialogue, Frame, Option, ScoredFrame, State, Turn
from dialoom.engines.base import Engine, Progress
from dialoom.engines.fast.changes import Mover, as_options
from dialoom.engines.fast.claims import Claims, Weighed
from dialoom.engines.fast.effort import Effort
from dialoom.engines.fast.frames import Framer
from dialoom.engines.fast.lessons import teachable
from dialoom.engines.fast.memory import STATE, Memory, learned_values
from dialoom.engines.fast.model import Model
from dialoom.engines.fast.proposals import Evidence
from dialoom.engines.fast.topics import follow_topics, topic_rows
from dialoom.engines.fast.training import train_model
from dialoom.engines.layout import SPEAKERS, Layout
from dialoom.engines.matcher import (
    Wording,
    changes_of,
    known_domains,
    one_for_each_label,
    strongest,
    surroundings,
)
from dialoom.engines.matching import Matching
from dialoom.engines.names import Retired
from dialoom.engines.phrases import Span
from dialoom.engines.reading import Lexicon, Reading, listed_values
from dialoom.engines.verdict import Verdict, kept_turns, label_dialogue
from dialoom.errors import DialoomError
from dialoom.kb import KnowledgeBase
from dialoom.schema import Schema
from dialoom.schema.merging import merged
from dialoom.state import SlotKey

KEPT_TURNS_READ = 24
"""Checked turns further back than this bear on the open ones through the state alone."""
MATCHES_TO_DISTRUST = 3
"""The matcher stands in for a slot without labels until people have passed over this many."""


class FastEngine(Engine):
    name = "fast"
    layers = frozenset({"frames", "state"})

    def __init__(self, schema: Schema, kb: KnowledgeBase) -> None:
        super().__init__(schema, kb)
        self._labeller: _Labeller | None = None

    @property
    def ready(self) -> bool:
        return self._labeller is not None

    @property
    def _trained(self) -> "_Labeller":
        if self._labeller is None:
            raise DialoomError("The fast engine has not been trained. Train it, or use 'auto'.")
        return self._labeller

    def train(
        self,
        dialogues: Sequence[Dialogue],
        *,
        minutes: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        labelled = teachable(dialogues)
        if not labelled:
            raise DialoomError("No dialogue has frames, a state or a domain to learn from.")
        model, listed = train_model(labelled, self.schema, self.kb, Effort(minutes, progress))
        self._labeller = _Labeller(model, self.schema, self.kb, listed)

    def predict(
        self, dialogues: Sequence[Dialogue], *, keep_checked: bool = False
    ) -> list[Dialogue]:
        labeller = self._trained
        return [labeller.label(one, kept_turns(one, keep_checked)) for one in dialogues]

    def rank_labels(self, dialogue: Dialogue, turn: int, start: int, end: int) -> list[ScoredFrame]:
        return self._trained.rank_labels(*surroundings(dialogue, turn), start, end)

    def save(self, folder: Path) -> None:
        self._trained.model.save(folder)

    @classmethod
    def load(cls, folder: Path, schema: Schema, kb: KnowledgeBase) -> Self:
        engine = cls(schema, kb)
        engine._labeller = _Labeller(Model.load(folder), schema, kb)
        return engine


class _Labeller:
    """A model joined to a schema and a KB. It keeps nothing between calls, so threads share it."""

    def __init__(
        self, model: Model, schema: Schema, kb: KnowledgeBase, listed: Lexicon | None = None
    ) -> None:
        self.model = model
        self._retired = Retired(model.offered, schema)
        self._layout = layout = Layout(merged(schema, model.schema))
        self._tracks_state = any(self._retired.allows_slot(key) for key in layout.slots)
        self._memory = memory = Memory(Counter(dict(model.facts)), layout)
        listed = listed or listed_values(layout, kb, learned_values(memory.facts))
        self._lexicons = [listed, memory.lexicon]
        self._matching = Matching(layout)
        self._wording = Wording(layout)
        self._unlearned = {who: self._unlearned_slots(who) for who in (*SPEAKERS, STATE)}

    def _unlearned_slots(self, who: str) -> set[SlotKey]:
        facts, domains = self._memory.facts, self._layout.schema.domains
        return {
            key
            for key in ((domain.name, slot.name) for domain in domains for slot in domain.slots)
            if not facts["filled", who, *key] and facts["matched", who, *key] < MATCHES_TO_DISTRUST
        }

    def _read(
        self, dialogue: Dialogue, known: dict[int, str], marked: dict[int, Span]
    ) -> list[Evidence]:
        readings = [Reading(turn, self._lexicons) for turn in dialogue.turns]
        turns = list(map(Evidence, readings, self._matching.match(readings, known)))
        for speaker, proposer in self.model.proposers.items():
            chosen = [at for at, reading in enumerate(readings) if reading.speaker == speaker]
            proposer.propose(turns, chosen, marked)
        replied = [at + 1 < len(turns) for at in range(len(turns))]
        rows = list(topic_rows(turns, dialogue.goal, replied))
        follow_topics(turns, rows, self.model.topics, known)
        return turns

    def _framer(self, turns: list[Evidence], at: int) -> Framer:
        return Framer(turns, at, at + 1 < len(turns), self._memory, self._layout)

    def _frames(
        self, dialogue: Dialogue, turns: list[Evidence], at: int, kept: Turn | None
    ) -> list[Weighed]:
        reading = turns[at].reading
        if kept and kept.frames is not None:
            return [
                Weighed(one, one.span and reading.words_at(*one.span), 1) for one in kept.frames
            ]
        framer = self._framer(turns, at)
        proposals = framer.proposals()
        chances = self.model.frames[reading.speaker].predict(framer.rows(proposals, dialogue.goal))
        return [
            Weighed(framer.frame(one), one.span, chance)
            for one, chance in zip(proposals, chances, strict=True)
        ]

    def label(self, dialogue: Dialogue, kept: dict[int, Turn]) -> Dialogue:
        first_open = next(at for at in count() if at not in kept)
        skipped = max(0, first_open - KEPT_TURNS_READ)
        known = {at - skipped: turn for at, turn in kept.items()}
        turns = self._read(dialogue.with_turns(dialogue.turns[skipped:]), known_domains(known), {})
        frames = [self._frames(dialogue, turns, at, known.get(at)) for at in range(len(turns))]
        claims = [
            Claims(turn, own, self._memory, self._layout)
            for turn, own in zip(turns, frames, strict=True)
            if self._tracks_state
        ]

        def weigh(number: int, state: State) -> Verdict:
            at = number - skipped
            verdict = Verdict(self._scored(turns[at], frames[at]), domains=turns[at].belief)
            if self._tracks_state and turns[at].reading.speaker == "user":
                replied = at + 1 < len(turns)
                mover = Mover(claims, at, replied, state, self._memory, self._layout)
                moves = mover.moves(dialogue.goal)
                chances = self.model.changes.predict(mover.rows(moves, dialogue.goal))
                verdict.changes = as_options(moves, chances)
                if verdict.frames is not None:
                    verdict.frames += self._references(turns[at], verdict.changes)
                matched = changes_of(turns[at].match, None, self._layout)
                for key in filter(self._unlearned[STATE].__contains__, matched):
                    verdict.changes[key] = strongest([*verdict.changes.get(key, ()), *matched[key]])
            return self._retired.drop(verdict)

        def calibrate(turn: Turn) -> float:
            return self.model.confidence[turn.speaker](turn)

        return label_dialogue(dialogue, kept, weigh, calibrate)

    def _references(
        self, turn: Evidence, changes: dict[SlotKey, list[Option]]
    ) -> Iterator[ScoredFrame]:
        """Frames for values that are copied from another slot, as in "on the same day"."""
        for key, options in changes.items():
            rate = self._memory.rate("reference framed", key[1])
            copied = (one for one in options if one.source.startswith("slot:") and rate)
            for option, way in product(copied, self._wording.stating(key)[:1]):
                span = turn.referring_span(way.slot or "")
                start, end = turn.reading.characters(span) if span else (None, None)
                frame = Frame(way.intent, way.slot, option.value, start, end, way.domain)
                yield ScoredFrame(frame, option.score * (max(rate, 0.7) if span else rate))

    def _scored(self, turn: Evidence, frames: list[Weighed]) -> list[ScoredFrame] | None:
        """The ranked frames, and the matcher's for slots that nobody has labelled yet."""
        speaker, schema = turn.reading.speaker, self._layout.schema
        if not self._memory.facts["framed", speaker]:
            has_names = schema.intents or schema.labels
            return self._wording.frames(turn.reading, turn.match) if has_names else None
        scored = [ScoredFrame(one.frame, one.chance) for one in frames]
        for guess in turn.match.guesses:
            if guess.key in self._unlearned[speaker]:
                scored += self._wording.of_guess(guess, turn.reading)
        return scored

    def rank_labels(self, dialogue: Dialogue, at: int, start: int, end: int) -> list[ScoredFrame]:
        span = Reading(dialogue.turns[at]).words_at(start, end)
        known = known_domains(dict(enumerate(dialogue.turns)))
        turns = self._read(dialogue, known, {at: span} if span else {})
        turn = turns[at]
        frames = self._wording.rank(turn.reading, turn.match, start, end)
        frames = [ScoredFrame(one.frame, one.score / 10) for one in frames]
        if span:
            # A person marked it, so it is a span: only its label is in doubt.
            turn.spans[span][("exact",)] = 1.0
            framer = self._framer(turns, at)
            proposals = framer.of_span(span, slots=8, least=0)
            ranker = self.model.frames[turn.reading.speaker]
            chances = ranker.predict(framer.rows(proposals, dialogue.goal))
            total = sum(chances) + 0.01
            frames += [
                ScoredFrame(framer.frame(one, (start, end)), chance / total)
                for one, chance in zip(proposals, chances, strict=True)
            ]
        return one_for_each_label(self._retired.drop_frames(frames), turn.reading.text)

"""Training the fast engine, stage by stage.

Each stage learns from the earlier stages' output on dialogues that they did not see: the dialogues
are dealt into folds, and a fold is read with what the other folds taught.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import islice
from random import Random
from typing import TypeVar

from dialoom.dialogue import REQUESTED, Dialogue, ScoredFrame, Speaker
from dialoom.engines.fast.changes import Mover, as_options
from dialoom.engines.fast.claims import Claims, Weighed
from dialoom.engines.fast.confidence import Calibration, signs
from dialoom.engines.fast.effort import Effort, tuned_interpreter
from dialoom.engines.fast.forest import Growth
from dialoom.engines.fast.frames import Framer, Proposal
from dialoom.engines.fast.lessons import Answer, Lesson, make_lessons
from dialoom.engines.fast.memory import STATE, Fact, Memory, facts_of, learned_values
from dialoom.engines.fast.model import Model
from dialoom.engines.fast.proposals import Evidence, Proposer
from dialoom.engines.fast.ranker import Fitting, Ranker, Table
from dialoom.engines.fast.teaching import Case, teach
from dialoom.engines.fast.topics import follow_topics, topic_rows
from dialoom.engines.layout import SPEAKERS, Layout
from dialoom.engines.matching import Matching
from dialoom.engines.names import names_in
from dialoom.engines.reading import Lexicon, listed_values
from dialoom.engines.verdict import Verdict, label_turn
from dialoom.kb import KnowledgeBase
from dialoom.metrics.edits import frame_edits, item, state_edits
from dialoom.schema import Schema
from dialoom.schema.inference import infer_schema
from dialoom.schema.merging import merged
from dialoom.state import difference, equivalent
from dialoom.text import fold

READ_TURNS = 48_000
"""Beyond this many turns, a sample of the dialogues trains the models, which bounds the memory.
Values, phrases and habits are still learned from all."""
RANKED_TURNS = 20_000
"""The rankers have few features, and gain little from more turns than this."""
UNREPLIED = 0.12
"""The share of turns that are shown without their reply, as the latest turn of a live chat is."""
FOLDS = 4

Item = TypeVar("Item")
_Framing = tuple[Fitting, list[tuple[list[Weighed], Verdict]]]


def train_model(
    dialogues: list[Dialogue], schema: Schema, kb: KnowledgeBase, effort: Effort
) -> tuple[Model, Lexicon]:
    """The model, and the listed values, which take too long to index a second time."""
    with tuned_interpreter(), ThreadPoolExecutor(2) as pool:
        training = _Training(dialogues, schema, kb, effort, pool)
        return training.run(), training.listed


class _Training:
    def __init__(
        self,
        dialogues: list[Dialogue],
        schema: Schema,
        kb: KnowledgeBase,
        effort: Effort,
        pool: Executor,
    ) -> None:
        effort.report(0.0, "Reading the dialogues")
        self.effort, self.pool = effort, pool
        self.offered = sorted(names_in(schema))
        self.names = infer_schema(dialogues, values=False)
        self.layout = Layout(merged(schema, self.names))
        turns = sum(len(dialogue.turns) for dialogue in dialogues)
        self.folds = FOLDS if turns < RANKED_TURNS else 2
        lessons = make_lessons(dialogues, self.layout, self.folds)
        by_fold: list[Counter[Fact]] = [Counter() for _ in range(self.folds)]
        for lesson in lessons:
            by_fold[lesson.fold].update(facts_of(lesson, self.layout))
        self.facts = sum(by_fold, Counter())
        self.memories = [Memory(self.facts - own, self.layout) for own in by_fold]

        self.listed = listed_values(self.layout, kb, learned_values(self.facts))
        matching = Matching(self.layout)
        self.read: list[tuple[Lesson, list[Evidence]]] = []
        random = Random(0)
        for lesson in _sample(lessons, READ_TURNS / turns, random):
            readings = [answer.reading for answer in lesson.answers]
            for reading in readings:
                reading.look_up([self.listed, self.memories[lesson.fold].lexicon])
            turns_read = list(map(Evidence, readings, matching.match(readings, {})))
            self.read.append((lesson, turns_read))
            self.facts.update(_matches_seen(lesson, turns_read))

        self.ranked = _sample(self.read, RANKED_TURNS / min(turns, READ_TURNS), random)
        self.replied = [
            [random.random() > UNREPLIED for _ in own[1:]] + [False] for _, own in self.ranked
        ]
        size = min(turns, RANKED_TURNS)
        trees = int(min(200, 80 + 1.3 * size**0.5))
        self.growth = Growth(trees, min(20, 7 + size // 200), 0.15)
        self.frames: list[list[list[Weighed]]] = [[[] for _ in own] for _, own in self.ranked]
        self.verdicts = [[Verdict() for _ in own] for _, own in self.ranked]

    def run(self) -> Model:
        proposers: dict[Speaker, Proposer] = {}
        for share, speaker in zip((0.1, 0.25), SPEAKERS, strict=True):
            self.effort.report(share, f"Learning what the {speaker} says")
            cases = [
                Case(lesson, turns, at)
                for lesson, turns in self.read
                for at, turn in enumerate(turns)
                if turn.reading.speaker == speaker
            ]
            proposers[speaker] = teach(cases, self.layout, self.folds, self.effort, self.pool)
        self.effort.report(0.45, "Learning the active domain")
        topics = self._rank_topics()
        framing: dict[Speaker, _Framing] = {}
        for share, speaker in zip((0.5, 0.6), SPEAKERS, strict=True):
            self.effort.report(share, f"Ranking the {speaker}'s frames")
            framing[speaker] = self._rank_frames(speaker)
        for fitting, proposed in framing.values():
            chances = fitting.held_out()
            for own, verdict in proposed:
                own[:] = [Weighed(one.frame, one.span, next(chances)) for one in own]
                verdict.frames = [ScoredFrame(one.frame, one.chance) for one in own]
        self.effort.report(0.8, "Ranking changes of state")
        changes = self._rank_changes()
        self.effort.report(0.95, "Calibrating")
        confidence = {
            speaker: Calibration.fit(list(self._outcomes(speaker))) for speaker in SPEAKERS
        }
        frames = {speaker: fitting.ranker() for speaker, (fitting, _) in framing.items()}
        self.effort.report(1.0, "Trained")
        facts = list(self.facts.items())
        return Model(
            self.names, self.offered, facts, proposers, topics, frames, changes.ranker(), confidence
        )

    def _rank_topics(self) -> Ranker:
        table, without_goals = Table(), []
        for (lesson, turns), replied in zip(self.ranked, self.replied, strict=True):
            rows = list(topic_rows(turns, None, replied))
            without_goals.append(rows)
            active = None
            for answer, own in zip(lesson.answers, rows, strict=True):
                for domain, pair in own.items() if answer.topic else ():
                    table.add(pair[domain == active], domain == answer.topic, lesson.fold)
                active = answer.topic or active
        growth = Growth(self.growth.trees // 2, 10, 0.25)
        ranker = table.fit(growth, self.effort, self.pool, hold_out=False).ranker()
        for (_, turns), rows in zip(self.ranked, without_goals, strict=True):
            follow_topics(turns, rows, ranker, {})
        return ranker

    def _turns_of(self, speaker: Speaker) -> Iterator[tuple[int, int, Lesson, Answer]]:
        for number, (lesson, _) in enumerate(self.ranked):
            for at, answer in enumerate(lesson.answers):
                if answer.turn.speaker == speaker:
                    yield number, at, lesson, answer

    def _rank_frames(self, speaker: Speaker) -> _Framing:
        table, proposed = Table(), []
        for number, at, lesson, answer in self._turns_of(speaker):
            turns, memory = self.ranked[number][1], self.memories[lesson.fold]
            framer = Framer(turns, at, self.replied[number][at], memory, self.layout)
            proposals = framer.proposals()
            own = [Weighed(framer.frame(one), one.span, one.guess) for one in proposals]
            self.frames[number][at] = own
            if answer.frames is not None:
                proposed.append((own, self.verdicts[number][at]))
                rows = framer.rows(proposals, lesson.goal)
                for row, right in zip(rows, _right(proposals, answer), strict=True):
                    table.add(row, right, lesson.fold)
        return table.fit(self.growth, self.effort, self.pool), proposed

    def _rank_changes(self) -> Fitting:
        table, proposed = Table(), []
        for number, (lesson, turns) in enumerate(self.ranked):
            if all(answer.change is None for answer in lesson.answers):
                continue
            memory = self.memories[lesson.fold]
            claims = [
                Claims(turn, frames, memory, self.layout)
                for turn, frames in zip(turns, self.frames[number], strict=True)
            ]
            for at, answer in enumerate(lesson.answers):
                if answer.change is None:
                    continue
                replied = self.replied[number][at]
                mover = Mover(claims, at, replied, answer.before, memory, self.layout)
                moves = mover.moves(lesson.goal)
                for move, row in zip(moves, mover.rows(moves, lesson.goal), strict=True):
                    change = answer.change
                    right = move.key in change and equivalent(change[move.key], move.value or None)
                    table.add(row, right, lesson.fold)
                proposed.append((moves, self.verdicts[number][at]))
        fitting = table.fit(self.growth, self.effort, self.pool)
        chances = fitting.held_out()
        for moves, verdict in proposed:
            verdict.changes = as_options(moves, islice(chances, len(moves)))
        return fitting

    def _outcomes(self, speaker: Speaker) -> Iterator[tuple[tuple[float, ...], bool]]:
        for number, at, _, answer in self._turns_of(speaker):
            verdict = self.verdicts[number][at]
            if verdict.frames is None and verdict.changes is None:
                continue
            verdict.domains = self.ranked[number][1][at].belief
            turn = label_turn(answer.turn, verdict, answer.before)
            edits = frame_edits(answer.turn, turn).left
            if answer.change is not None:
                change = difference(answer.before, turn.state or {}, equivalent)
                edits += state_edits(answer.change, change).left
            yield signs(turn), not edits and answer.turn.domain in (None, turn.domain)


def _sample(items: list[Item], share: float, random: Random) -> list[Item]:
    count = min(len(items), max(1, int(len(items) * share)))
    return [items[number] for number in sorted(random.sample(range(len(items)), count))]


def _right(proposals: list[Proposal], answer: Answer) -> Iterator[bool]:
    """A proposal is right if it is a true frame, and is not in the wrong place."""
    places = defaultdict(list)
    for frame, span in answer.frames or ():
        intent, slot, value = item(frame, answer.turn.text)
        places[intent or "", frame.domain or "", slot or "", value or ""].append(span)
    proposed = {(*one.head[:2], one.slot, fold(one.value), one.span) for one in proposals}
    for one in proposals:
        key = *one.head[:2], one.slot, fold(one.value)
        spans = places.get(key, ())
        yield one.span in spans or any((*key, span) not in proposed for span in spans)


def _matches_seen(lesson: Lesson, turns: list[Evidence]) -> Iterator[Fact]:
    """The slots that the matcher would have filled on turns that people labelled."""
    for answer, turn in zip(lesson.answers, turns, strict=True):
        for guess in turn.match.guesses:
            if guess.score > 0.5:
                if answer.change is not None and guess.value != REQUESTED:
                    yield "matched", STATE, *guess.key
                if answer.frames is not None:
                    yield "matched", answer.turn.speaker, *guess.key

"""Labelled dialogues, arranged for learning."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from dialoom.dialogue import DONTCARE, REQUESTED, Dialogue, Frame, Goal, State, Turn
from dialoom.engines.layout import Layout, shape_of
from dialoom.engines.phrases import PhraseIndex, Span, phrase_words, resemblance
from dialoom.engines.reading import Reading
from dialoom.state import Change, SlotKey, difference, equivalent, flatten, spellings


class Placed(NamedTuple):
    frame: Frame
    span: Span | None
    """In words. A frame without a span gets one here if its value is there in the text."""


@dataclass
class Answer:
    """What people said of one turn."""

    turn: Turn
    reading: Reading
    frames: list[Placed] | None
    before: State
    change: Change | None
    topic: str | None
    value_spans: dict[SlotKey, list[Span]] = field(default_factory=dict)
    """Where the turn says the values that it sets."""

    def refers(self, span: Span, value: str) -> bool:
        """Whether words stand for an earlier value, as "the same day" does."""
        said = self.reading.quote(span)
        if value == DONTCARE or resemblance(said, value) > 0.6:
            return False
        if shape_of(value) and span[1] - span[0] == 1:
            return False
        return any(equivalent(value, held) for held in flatten(self.before).values())


class Lesson(NamedTuple):
    dialogue: Dialogue
    answers: list[Answer]
    fold: int

    @property
    def goal(self) -> Goal | None:
        return self.dialogue.goal


def teachable(dialogues: Iterable[Dialogue]) -> list[Dialogue]:
    """The dialogues in which people vouch for some label, with only those labels."""
    vouched = (dialogue.without_machine_labels() for dialogue in dialogues)
    return [
        dialogue
        for dialogue in vouched
        if any(t.frames is not None or t.state is not None or t.domain for t in dialogue.turns)
    ]


def make_lessons(dialogues: list[Dialogue], layout: Layout, folds: int) -> list[Lesson]:
    lessons = [
        Lesson(dialogue, list(_answers(dialogue, layout)), number % folds)
        for number, dialogue in enumerate(dialogues)
    ]
    _forget_chance_places([answer for lesson in lessons for answer in lesson.answers])
    return lessons


def _answers(dialogue: Dialogue, layout: Layout) -> Iterator[Answer]:
    state: State = {}
    state_is_known = True
    for turn in dialogue.turns:
        reading = Reading(turn)
        frames = None if turn.frames is None else [_place(one, reading) for one in turn.frames]
        before, change = state, None
        if turn.speaker == "user":
            # After a gap, a change may belong to either turn.
            if turn.state is not None and state_is_known:
                change = difference(state, turn.state, equivalent)
            state_is_known = turn.state is not None
            state = state if turn.state is None else turn.state
        topics = Counter(key[0] for key in change or ())
        topics.update(filter(None, (layout.head(frame).topic for frame in turn.frames or ())))
        topic = turn.domain or max(topics, key=topics.__getitem__, default=None)
        answer = Answer(turn, reading, frames, before, change, topic)
        for key, value in (change or {}).items():
            if value is not None and layout.kinds.get(key) != "boolean":
                marked = [
                    span
                    for frame, span in frames or ()
                    if span and key in layout.fills(layout.head(frame).topic, frame.slot or "")
                ]
                found = _occurrences(spellings(value), reading)
                answer.value_spans[key] = [s for s in marked if s in found] or marked[-1:] or found
        yield answer


def _place(frame: Frame, reading: Reading) -> Placed:
    if frame.slot is None:
        return Placed(frame, None)
    if frame.span:
        return Placed(frame, reading.words_at(*frame.span))
    if frame.value in (None, REQUESTED):
        return Placed(frame, None)
    return Placed(frame, next(iter(_occurrences([frame.value], reading)), None))


def _occurrences(values: list[str], reading: Reading) -> list[Span]:
    found = list(PhraseIndex((phrase_words(value), None) for value in values).find(reading.words))
    best = max((likeness for _, likeness, _ in found), default=0)
    return list(dict.fromkeys(span for span, likeness, _ in found if likeness == best))


def _forget_chance_places(answers: list[Answer]) -> None:
    """The ``yes`` of "yes, with parking" is no span, as that value is seldom in the text."""
    balance: Counter[tuple[str | None, str | None]] = Counter()
    for answer in answers:
        for frame, span in answer.frames or ():
            balance[frame.slot, frame.value] += 2 if span else -1
    for answer in answers:
        for number, (frame, _) in enumerate(answer.frames or ()):
            if answer.frames and not frame.span and balance[frame.slot, frame.value] < 0:
                answer.frames[number] = Placed(frame, None)

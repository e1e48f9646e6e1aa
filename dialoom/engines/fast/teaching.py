"""Training the first pass: which labels each turn, word and span should have had."""

from collections.abc import Iterator
from concurrent.futures import Executor
from typing import NamedTuple

from dialoom.dialogue import DONTCARE, REQUESTED
from dialoom.engines.fast.effort import Effort
from dialoom.engines.fast.features import span_features, turn_features, word_features
from dialoom.engines.fast.lessons import Answer, Lesson
from dialoom.engines.fast.linear import Example, Label, Trainer
from dialoom.engines.fast.proposals import EDGES, Evidence, Proposer, find_spans
from dialoom.engines.layout import Layout
from dialoom.engines.phrases import Span
from dialoom.state import equivalent, flatten, preferred
from dialoom.text import fold

_FRAME_KINDS = frozenset(
    {"head", "act", "slot", "item", "asks", "tells", "value", "exact", "refers"}
)
_STATE_KINDS = frozenset({"sets", "sets in", "sets to", "sets by", "copies"})
_EDGE_KINDS = frozenset(edge[0] for edge in EDGES)


class Case(NamedTuple):
    """One turn of a lesson."""

    lesson: Lesson
    turns: list[Evidence]
    at: int

    @property
    def answer(self) -> Answer:
        return self.lesson.answers[self.at]

    @property
    def turn(self) -> Evidence:
        return self.turns[self.at]


def teach(
    cases: list[Case], layout: Layout, folds: int, effort: Effort, pool: Executor
) -> Proposer:
    """Train one speaker's models, and leave held-out proposals on every case's evidence."""
    trainer = Trainer((_turn_example(case, layout) for case in cases), folds)
    turn_job = pool.submit(trainer.fit, effort, epochs=5)

    trainer = Trainer((example for case in cases for example in _word_examples(case)), folds)
    words, scores = trainer.fit(effort, epochs=4)
    start = 0
    for case in cases:
        reading = case.turn.reading
        case.turn.edges = find_spans(reading, words, scores[start : start + len(reading.words)])
        start += len(reading.words)

    taught = [[*dict.fromkeys([*case.turn.edges, *_true_spans(case.answer)])] for case in cases]
    examples = (
        example
        for case, spans in zip(cases, taught, strict=True)
        for example in _span_examples(case, spans, layout)
    )
    spans, scores = Trainer(examples, folds).fit(effort, epochs=5)
    turns, turn_scores = turn_job.result()
    start = 0
    for number, (case, own) in enumerate(zip(cases, taught, strict=True)):
        chances = spans.chances(scores[start : start + len(case.turn.edges)])
        case.turn.spans = dict(zip(case.turn.edges, chances, strict=True))
        case.turn.labels = turns.chances(turn_scores[number : number + 1])[0]
        start += len(own)
    return Proposer(turns, words, spans)


def _taught(answer: Answer) -> frozenset[str]:
    kinds = _FRAME_KINDS if answer.frames is not None else frozenset()
    kinds |= _STATE_KINDS if answer.change is not None else frozenset()
    return kinds | {"topic"} if answer.topic else kinds


def _turn_example(case: Case, layout: Layout) -> Example:
    labels = {*_frame_labels(case.answer, layout), *_state_labels(case)}
    if case.answer.topic:
        labels.add(("topic", case.answer.topic))
    features = turn_features(case.turns, case.at)
    return Example(features, sorted(labels), _taught(case.answer), case.lesson.fold)


def _frame_labels(answer: Answer, layout: Layout) -> Iterator[Label]:
    held = [v for key, v in flatten(answer.before).items() if layout.kinds.get(key) != "boolean"]
    for frame, span in answer.frames or ():
        head, slot = layout.head(frame), frame.slot or ""
        yield "act", head.act
        if head.topic and not head.domain:
            yield "head", head.intent
        if slot:
            yield "asks" if frame.value == REQUESTED else "tells", slot
        # "The same day" must not come to mean the day that it stood for in training.
        copied = any(equivalent(frame.value, value) for value in held)
        if (span is None and not copied) or frame.value == DONTCARE:
            yield "item", head.act, slot, frame.value or ""


def _state_labels(case: Case) -> Iterator[Label]:
    answer = case.answer
    before = case.turns[case.at - 1].reading.mentions.values() if case.at else ()
    offered = [mention.meaning.value for mentions in before for mention in mentions]
    for key, value in (answer.change or {}).items():
        yield "sets", key[1]
        yield "sets in", key[0]
        if value is None or value == DONTCARE:
            yield "sets to", key[1], value or ""
            yield "sets by", "indifference" if value else "removal"
        elif any(not answer.refers(s, preferred(value)) for s in answer.value_spans.get(key, ())):
            yield "sets by", "saying"
        elif key not in answer.value_spans:
            yield "sets to", key[1], preferred(value)
        elif lenders := [k for k, v in flatten(answer.before).items() if equivalent(value, v)]:
            yield "sets by", "reference"
            yield "copies", key[1], lenders[0][0]
        elif offered and equivalent(value, offered):
            yield "sets by", "accepting"
        else:
            yield "sets to", key[1], preferred(value)


def _true_spans(answer: Answer) -> list[Span]:
    if answer.frames is None:
        return [spans[-1] for spans in answer.value_spans.values() if spans]
    return [span for _, span in answer.frames if span]


def _word_examples(case: Case) -> Iterator[Example]:
    answer = case.answer
    begins, continues, ends, inside = EDGES
    labels: dict[int, set[Label]] = {}
    for first, last in _true_spans(answer):
        for at in range(first, last):
            labels.setdefault(at, set()).update((inside, begins if at == first else continues))
        labels[last - 1].add(ends)
    annotated = answer.frames is not None or answer.change is not None
    taught = _EDGE_KINDS if annotated else frozenset()
    for at, features in enumerate(word_features(case.turn.reading)):
        yield Example(features, labels.get(at, ()), taught, case.lesson.fold)


def _span_examples(case: Case, spans: list[Span], layout: Layout) -> Iterator[Example]:
    answer = case.answer
    labels: dict[Span, set[Label]] = {}
    for frame, span in answer.frames or ():
        if span:
            head, own = layout.head(frame), labels.setdefault(span, set())
            own.update([("exact",), ("slot", frame.slot or ""), ("act", head.act)])
            if head.topic:
                own.add(("topic", head.topic))
            if frame.value and fold(frame.value) != fold(answer.reading.quote(span)):
                own.add(("refers",) if answer.refers(span, frame.value) else ("value", frame.value))
    covered = {at for span in labels for at in range(*span)}
    for key, places in answer.value_spans.items():
        for span in places:
            labels.setdefault(span, set()).add(("sets", key[1]))
    taught = _taught(answer)
    # Only a real span has an act and a topic. A near miss of one has no fault but its edges.
    other = taught - {"act", "topic"}
    near_miss = taught & {"exact"}
    for span, features in zip(spans, span_features(case.turns, case.at, spans), strict=True):
        own = labels.get(span, set())
        kinds = taught if ("exact",) in own else other
        if not own and not covered.isdisjoint(range(*span)):
            kinds = near_miss
        yield Example(features, sorted(own), kinds, case.lesson.fold)

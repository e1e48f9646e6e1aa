"""From what an engine weighed to the turn that it suggests."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from math import exp, log

from dialoom.dialogue import Dialogue, Frame, Option, Ranking, ScoredFrame, State, Turn
from dialoom.metrics.edits import Item, item
from dialoom.state import Change, SlotKey, apply, equivalent, preferred

CHOOSE_FRAME = 0.42
"""Below one half, since a wrong frame beside a missing one costs a single edit."""
CHOOSE_ONLY_FRAME = 0.3
CHOOSE_RIVAL = 0.15
"""Enough for the best of several frames that between them surely account for some words."""
CHOOSE_VALUE = 0.45
SHOW = 0.01
RUNNERS_UP = 8
OPTIONS_SHOWN = 5


@dataclass
class Verdict:
    """Probabilities for one turn. ``None`` leaves a layer unannotated."""

    frames: list[ScoredFrame] | None = None
    changes: dict[SlotKey, list[Option]] | None = None
    """For each slot, what it might change to."""
    domains: dict[str, float] = field(default_factory=dict)


def logit(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return log(probability / (1 - probability))


def sigmoid(score: float) -> float:
    return 1 / (1 + exp(-max(score, -50)))


def kept_turns(dialogue: Dialogue, keep_checked: bool) -> dict[int, Turn]:
    return {at: turn for at, turn in enumerate(dialogue.turns) if keep_checked and turn.checked}


def label_dialogue(
    dialogue: Dialogue,
    kept: dict[int, Turn],
    weigh: Callable[[int, State], Verdict],
    calibrate: Callable[[Turn], float],
) -> Dialogue:
    """``weigh`` is given each open turn's number and the state that the earlier turns left."""
    turns = []
    state: State = {}
    for at, source in enumerate(dialogue.turns):
        if at in kept:
            turn = kept[at]
        else:
            turn = label_turn(source, weigh(at, state), state)
            turn.confidence = round(calibrate(turn), 3)
        state = state if turn.state is None else turn.state
        turns.append(turn)
    labelled = dialogue.with_turns(turns)
    labelled.annotator = None
    return labelled


def label_turn(source: Turn, verdict: Verdict, state: State) -> Turn:
    """The confidence is still raw: the chance that every choice is right, were they unrelated."""
    turn = source.unlabelled()
    turn.origin = "machine"
    ranking = turn.ranking = Ranking([], {}, [])
    sure = 1.0
    if verdict.frames is not None:
        ranked = best_first(verdict.frames, turn.text)
        turn.frames = _choose_frames(ranked)
        chosen = set(turn.frames)
        others = [one for one in ranked if one.frame not in chosen and one.score >= SHOW]
        shown = [one for one in ranked if one.frame in chosen] + others[:RUNNERS_UP]
        ranking.frames = [ScoredFrame(one.frame, round(one.score, 3)) for one in shown]
        for one in ranked:
            sure *= one.score if one.frame in chosen else 1 - one.score
    if turn.speaker == "user":
        if verdict.changes is not None:
            change, sure_of_state = _choose_change(verdict.changes, state, ranking)
            turn.state = apply(state, change)
            sure *= sure_of_state
        domains = sorted(verdict.domains.items(), key=lambda pair: -pair[1])[:OPTIONS_SHOWN]
        ranking.domain = [Option(name, round(score, 3), "schema") for name, score in domains]
        if domains:
            turn.domain = domains[0][0]
            sure *= domains[0][1]
    turn.confidence = sure
    return turn


def best_first(frames: Iterable[ScoredFrame], text: str) -> list[ScoredFrame]:
    """One entry for each distinct frame, at its likeliest place in the text."""
    best: dict[tuple[Item, str | None], ScoredFrame] = {}
    for one in sorted(frames, key=lambda one: -one.score):
        key = item(one.frame, text), one.frame.domain
        if other := best.get(key):
            # The places compete for one frame, so some of their chances add up.
            one = ScoredFrame(other.frame, other.score + 0.7 * one.score * (1 - other.score))
        best[key] = one
    return sorted(best.values(), key=lambda one: -one.score)


def _choose_frames(ranked: list[ScoredFrame]) -> list[Frame]:
    covering: dict[int, float] = defaultdict(float)
    for one in ranked:
        for at in range(*one.frame.span or (0,)):
            covering[at] += one.score
    chosen: list[Frame] = []
    claims: dict[int, list[Frame]] = defaultdict(list)
    for one in takewhile(lambda one: one.score >= CHOOSE_RIVAL, ranked):
        frame = one.frame
        covered = range(*frame.span or (0,))
        contested = max((covering[at] for at in covered), default=0) > 0.55
        if not contested and one.score < (CHOOSE_FRAME if chosen else CHOOSE_ONLY_FRAME):
            continue
        rivals = {other for at in covered for other in claims[at]}
        same_place = any((o.intent, o.slot) == (frame.intent, frame.slot) for o in rivals)
        if not same_place and (not rivals or one.score > 0.6):
            chosen.append(frame)
            for at in covered:
                claims[at].append(frame)
    return sorted(chosen, key=lambda frame: (frame.span is None, frame.start or 0))


def _choose_change(
    changes: dict[SlotKey, list[Option]], state: State, ranking: Ranking
) -> tuple[Change, float]:
    change: Change = {}
    sure = 1.0
    for (domain, slot), offered in changes.items():
        held = state.get(domain, {}).get(slot)
        options = [option for option in offered if not equivalent(option.value, held)]
        options.sort(key=lambda option: -option.score)
        if not options or options[0].score < SHOW:
            continue
        total = sum(option.score for option in options)
        scale = 1 / max(total + 0.01, 1)
        kept = preferred(held) if held else None
        keep = Option(kept, 1 - total * scale, "conversation" if held else "")
        options = [Option(one.value, one.score * scale, one.source) for one in options]
        if options[0].score * (1 - CHOOSE_VALUE) > keep.score * CHOOSE_VALUE:
            change[domain, slot] = options[0].value
            winner, others = options[0], [keep, *options[1:OPTIONS_SHOWN]]
        else:
            winner, others = keep, options[:OPTIONS_SHOWN]
        sure *= winner.score
        others.sort(key=lambda option: -option.score)
        ranking.state.setdefault(domain, {})[slot] = [
            Option(one.value, round(min(one.score, winner.score), 3), one.source)
            for one in (winner, *others)
            if one is keep or one.score >= SHOW / 2
        ]
    return change, sure

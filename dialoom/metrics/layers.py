"""The counters of each layer."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from dialoom.dialogue import REQUESTED, State, Turn
from dialoom.metrics.counters import Additive, Edits, Overlap, Share, percent
from dialoom.metrics.edits import TurnEdits, item, items
from dialoom.state import SlotKey, difference, equivalent, flatten

# Abrougui et al. (2022) define this partition by two English words.
_NEGATION = re.compile(r"\bnot\b|n['’]t\b", re.IGNORECASE)
PARTITIONS = ("negation", "implicit", "request", "several", "empty")


@dataclass
class FrameScores(Additive):
    intent: Overlap = field(default_factory=Overlap)
    pair: Overlap = field(default_factory=Overlap)
    item: Overlap = field(default_factory=Overlap)
    span: Overlap = field(default_factory=Overlap)
    utterances: Share = field(default_factory=Share)
    offered: Share = field(default_factory=Share)
    edits: Edits = field(default_factory=Edits)
    partition_turns: Counter[str] = field(default_factory=Counter)
    partition_hits: Counter[str] = field(default_factory=Counter)

    def count(self, gold: Turn, predicted: Turn, edits: Edits) -> None:
        true, found = items(gold), items(predicted)
        self.intent.count(*({one[0] for one in side if one[0]} for side in (true, found)))
        self.pair.count(*({one[1:] for one in side} for side in (true, found)))
        self.item.count(true, found)
        self.span.count(_spans(gold), _spans(predicted))
        self.utterances.count(true == found)
        self.edits += edits
        if predicted.ranking:
            ranked = {item(scored.frame, gold.text) for scored in predicted.ranking.frames}
            self.offered += Share(len(true & (found | ranked)), len(true))
        for name in _partitions(gold):
            self.partition_turns[name] += 1
            self.partition_hits[name] += true == found

    def as_dict(self) -> dict[str, Any]:
        return {
            **self.intent.as_dict("intent"),
            **self.pair.as_dict("pair"),
            **self.item.as_dict("item"),
            **self.span.as_dict("span"),
            "utterance_accuracy": self.utterances.percent,
            "frame_candidate_recall": self.offered.percent,
            "frame_edit_ratio": self.edits.ratio,
        }

    def partitions(self) -> dict[str, dict[str, Any]]:
        result = {}
        for name in PARTITIONS:
            hits, turns = self.partition_hits[name], self.partition_turns[name]
            other_turns = self.utterances.total - turns
            result[name] = {
                "turns": turns,
                "utterance_accuracy": percent(hits, turns),
                "other_turns": other_turns,
                "other_utterance_accuracy": percent(self.utterances.hits - hits, other_turns),
            }
        return result


def _spans(turn: Turn) -> set[tuple[str | None, tuple[int, int]]]:
    return {(frame.slot, frame.span) for frame in turn.frames or () if frame.span}


def _partitions(turn: Turn) -> list[str]:
    frames = turn.frames or []
    tests = (
        _NEGATION.search(turn.text),
        any(not frame.span and frame.value not in (None, REQUESTED, "none") for frame in frames),
        any(frame.value == REQUESTED for frame in frames),
        len(items(turn)) > 1,
        not frames,
    )
    return [name for name, holds in zip(PARTITIONS, tests, strict=True) if holds]


@dataclass
class StateScores(Additive):
    joint: Share = field(default_factory=Share)
    empty_states: int = 0
    set_cells: Counter[SlotKey] = field(default_factory=Counter)
    wrong_cells: Counter[SlotKey] = field(default_factory=Counter)
    domain_turns: Counter[str] = field(default_factory=Counter)
    domain_hits: Counter[str] = field(default_factory=Counter)
    offered: Share = field(default_factory=Share)
    edits: Edits = field(default_factory=Edits)

    def count(self, gold: State, predicted: Turn, edits: TurnEdits, domains: set[str]) -> None:
        """``domains`` are those that the reference sets anywhere in this dialogue."""
        true = flatten(gold)
        wrong = difference(edits.suggested_state, gold, equivalent).keys()
        self.joint.count(not wrong)
        self.empty_states += not true
        self.set_cells.update(true.keys())
        self.wrong_cells.update(wrong)
        self.domain_turns.update(domains)
        self.domain_hits.update(domains - {domain for domain, _ in wrong})
        self.edits += edits.state
        if predicted.ranking:
            for (domain, slot), value in edits.true_change.items():
                options = predicted.ranking.state.get(domain, {}).get(slot, [])
                if value is not None:
                    listed = any(equivalent(option.value, value) for option in options)
                    self.offered.count(listed or (domain, slot) not in wrong)

    def as_dict(self) -> dict[str, Any]:
        cells = self.joint.total * len(self.set_cells.keys() | self.wrong_cells.keys())
        return {
            "joint_goal_accuracy": self.joint.percent,
            "slot_accuracy": percent(cells - self.wrong_cells.total(), cells),
            "empty_joint_goal_accuracy": percent(self.empty_states, self.joint.total),
            "empty_slot_accuracy": percent(cells - self.set_cells.total(), cells),
            "candidate_recall": self.offered.percent,
            "state_edit_ratio": self.edits.ratio,
        }

    def by_domain(self) -> dict[str, float | None]:
        return {
            domain: percent(self.domain_hits[domain], turns)
            for domain, turns in sorted(self.domain_turns.items())
        }

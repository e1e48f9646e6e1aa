"""Correcting whole dialogues, with the same turns priced in plain forms alongside."""

from typing import Any, TextIO

from bench.effort.annotator import Annotator
from bench.effort.labels import Gap, Labels
from bench.effort.pricing import SECONDS, Meter, fill_forms
from bench.effort.screen import Screen
from dialoom import Dialogue


class Replay:
    def __init__(self, screen: Screen, log: TextIO | None) -> None:
        self.screen, self.log = screen, log
        self.empty_forms, self.filled_forms = Meter(), Meter()
        self.turns = 0

    def correct(self, dialogues: list[Dialogue]) -> None:
        """In the order in which the editor hands them out."""
        waiting = {dialogue.id: dialogue for dialogue in dialogues}
        while waiting:
            self._correct(waiting.pop(self.screen.title()))
            self.screen.press("Enter")

    def _correct(self, dialogue: Dialogue) -> None:
        before = Labels(frozenset(), {})
        for turn in dialogue.turns:
            if turn.speaker != "user":
                continue
            true = Labels.of(turn)
            annotator = Annotator(self.screen, turn.text, before.state, true)
            suggested = annotator.held(self.screen.look())
            fill_forms(self.empty_forms, before, true)
            fill_forms(self.filled_forms, suggested, true)
            self.screen.log.clear()
            started = self.screen.meter.seconds
            annotator.correct()
            if self.log and len(self.screen.log) > 1:
                seconds = self.screen.meter.seconds - started
                gap = Gap.between(suggested, true)
                print(f"{seconds:.1f} s", turn.text, gap, *self.screen.log, file=self.log)
            before = Labels(frozenset(), true.state)
            self.turns += 1

    def figures(self) -> dict[str, Any]:
        ours, empty, filled = self.screen.meter, self.empty_forms, self.filled_forms
        # In the forms every label is an edit, while one pick in the editor can fix several.
        unshared = (filled.counts["think"] - ours.counts["think"]) * SECONDS["think"]
        return {
            "turns": self.turns,
            "seconds": round(ours.seconds),
            "operators": dict(+ours.counts),
            "baseline_seconds": round(empty.seconds),
            "forms_with_suggestions_seconds": round(filled.seconds),
            "speedup": round(empty.seconds / ours.seconds, 2),
            "forms_with_suggestions_speedup": round(empty.seconds / filled.seconds, 2),
            "speedup_with_thought_per_label": round(empty.seconds / (ours.seconds + unshared), 2),
        }


def wrong_turns(exported: list[Dialogue], true: list[Dialogue]) -> int:
    by_id = {dialogue.id: dialogue for dialogue in exported}
    return sum(
        ours.frames is None
        or ours.state is None
        or Gap.between(Labels.of(ours), Labels.of(turn)).size > 0
        for dialogue in true
        for turn, ours in zip(dialogue.turns, by_id[dialogue.id].turns, strict=True)
        if turn.speaker == "user"
    )

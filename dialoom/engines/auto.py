"""The engine that needs no choices: the matcher until there are labels, and then ``fast``."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from dialoom.dialogue import Dialogue, ScoredFrame
from dialoom.engines.base import Engine, Progress
from dialoom.engines.fast.engine import FastEngine
from dialoom.engines.fast.lessons import teachable
from dialoom.engines.matcher import Matcher
from dialoom.kb import KnowledgeBase
from dialoom.schema import Schema

FIRST_FEW = 3
"""With fewer labelled dialogues than this, matching leaves fewer edits than learning does."""
_CHOICE = "engine.txt"


class AutoEngine(Engine):
    name = "auto"
    layers = FastEngine.layers

    def __init__(self, schema: Schema, kb: KnowledgeBase) -> None:
        super().__init__(schema, kb)
        self.chosen: Engine = Matcher(schema, kb)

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
        labelled = teachable(dialogues)
        engine = (FastEngine if len(labelled) >= FIRST_FEW else Matcher)(self.schema, self.kb)
        engine.train(labelled, minutes=minutes, progress=progress)
        self.chosen = engine

    def predict(
        self, dialogues: Sequence[Dialogue], *, keep_checked: bool = False
    ) -> list[Dialogue]:
        return self.chosen.predict(dialogues, keep_checked=keep_checked)

    def rank_labels(self, dialogue: Dialogue, turn: int, start: int, end: int) -> list[ScoredFrame]:
        return self.chosen.rank_labels(dialogue, turn, start, end)

    def save(self, folder: Path) -> None:
        self.chosen.save(folder)
        (folder / _CHOICE).write_text(self.chosen.name)

    @classmethod
    def load(cls, folder: Path, schema: Schema, kb: KnowledgeBase) -> Self:
        engine = cls(schema, kb)
        if (folder / _CHOICE).read_text() == FastEngine.name:
            engine.chosen = FastEngine.load(folder, schema, kb)
        return engine

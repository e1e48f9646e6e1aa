"""The one contract that every source of suggestions keeps."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, Self

from dialoom.dialogue import Dialogue, Layer, ScoredFrame
from dialoom.kb import KnowledgeBase
from dialoom.schema import Schema

Progress = Callable[[float, str], None]
"""Told the share done, from 0 to 1, and the step under way. It raises to cancel."""


class Engine(ABC):
    name: ClassVar[str]
    layers: ClassVar[frozenset[Layer]]

    def __init__(self, schema: Schema, kb: KnowledgeBase) -> None:
        self.schema = schema
        self.kb = kb

    @property
    @abstractmethod
    def ready(self) -> bool:
        """Whether ``predict`` can be called."""

    @abstractmethod
    def train(
        self,
        dialogues: Sequence[Dialogue],
        *,
        minutes: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Learn from the layers that are annotated, without altering the dialogues."""

    @abstractmethod
    def predict(
        self, dialogues: Sequence[Dialogue], *, keep_checked: bool = False
    ) -> list[Dialogue]:
        """Copies of the dialogues, each turn with labels, ``confidence`` and ``ranking``.

        Predicted turns have the origin ``machine``. Labels in the input are ignored and goals are
        used. With ``keep_checked``, a turn whose ``checked`` is true comes back as it is, and
        later turns build on its labels.
        """

    @abstractmethod
    def rank_labels(self, dialogue: Dialogue, turn: int, start: int, end: int) -> list[ScoredFrame]:
        """The frames that a marked stretch of one turn could be, best first."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write what was learned into an existing folder. Never a pickle."""

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, schema: Schema, kb: KnowledgeBase) -> Self: ...

"""What a user should know about a read or a write, beyond the dialogues."""

from collections import Counter

from dialoom.dialogue import Speaker
from dialoom.kb import Row
from dialoom.schema.model import Schema

MAX_KINDS = 100
MAX_EXAMPLES = 20
MAX_LINE_LENGTH = 300


class Report:
    """Counts every note and keeps the first few of each kind, so that its size is bounded."""

    def __init__(self) -> None:
        self.formats: list[str] = []
        self.progress = 0.0
        self.schema: Schema | None = None
        self.kb: dict[str, list[Row]] = {}
        self.headers: list[str] = []
        self.columns: dict[str, str] = {}
        """The headers of the last table read, and which of them held each of our fields."""
        self.speakers: dict[str, Speaker | None] = {}
        """The commonest speakers that go by a name, and what each was taken for."""
        self.counts = Counter[str]()
        self._examples: dict[str, list[str]] = {}

    def note(self, kind: str, example: str | None = None, *, count: int = 1) -> None:
        """``kind`` is a plural heading such as "Files skipped"; ``example`` names one of them."""
        if count == 0:
            return
        if kind not in self.counts and len(self.counts) >= MAX_KINDS:
            kind = "Other notes"
        self.counts[kind] += count
        examples = self._examples.setdefault(kind, [])
        if example and len(examples) < MAX_EXAMPLES:
            examples.append(" ".join(example[:MAX_LINE_LENGTH].split()))

    def dropped(self, what: str, count: int = 1) -> None:
        self.note(f"Dropped {what}", count=count)

    def lines(self) -> list[str]:
        lines = []
        for kind, count in self.counts.items():
            examples = self._examples[kind]
            lines.append(f"{kind[:MAX_LINE_LENGTH]}: {count:,}")
            lines += [f"  {example}" for example in examples]
            if examples and count > len(examples):
                lines.append(f"  and {count - len(examples):,} more")
        return lines

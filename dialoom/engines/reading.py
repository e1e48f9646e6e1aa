"""A turn cut into words, with the values that it mentions."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from math import log
from operator import itemgetter
from typing import NamedTuple

from dialoom.dialogue import DONTCARE, Dialogue, Turn
from dialoom.engines.layout import Layout, shape_of
from dialoom.engines.phrases import (
    PhraseIndex,
    Span,
    is_word,
    phrase_key,
    phrase_words,
    plain_word,
    word_spans,
)
from dialoom.kb import KnowledgeBase
from dialoom.state import SlotKey, flatten, preferred

SHAPE = "#"
"""Stands for the domain of a number or a time, which any slot of that kind could take."""
MAX_VALUES_IN_A_COLUMN = 20_000
_MAX_MEANINGS = 24
_CLOCK = re.compile(r"(\d{1,2})(?::(\d\d))?(?:([ap])m)?")


class Meaning(NamedTuple):
    tag: SlotKey
    value: str
    source: str
    share: float = 1.0
    """How much of the value the phrase spells out."""
    seen: int = 0
    """In how many training dialogues the phrase meant this."""


class Mention(NamedTuple):
    span: Span
    """Word numbers, end exclusive."""
    quality: float
    meaning: Meaning


Lexicon = PhraseIndex[Meaning]
Entry = tuple[Sequence[str], Meaning]


class Reading:
    def __init__(self, turn: Turn, lexicons: Iterable[Lexicon] = ()) -> None:
        self.speaker = turn.speaker
        self.text = turn.text
        self.offsets = word_spans(turn.text)
        self.words = [plain_word(turn.text[start:end]) for start, end in self.offsets]
        self._run_together = "".join(filter(is_word, self.words))
        self.mentions: dict[Span, list[Mention]] = {}
        self._widest = [0] * len(self.words)
        self._values: set[str] = set()
        if lexicons:
            self.look_up(lexicons)

    def look_up(self, lexicons: Iterable[Lexicon]) -> None:
        for span, meaning in shapes(self.words):
            self.mentions.setdefault(span, []).append(Mention(span, meaning.share, meaning))
        for lexicon in lexicons:
            for span, likeness, meaning in lexicon.find(self.words):
                found = self.mentions.setdefault(span, [])
                if len(found) < _MAX_MEANINGS:
                    found.append(Mention(span, likeness * meaning.share, meaning))
        for (first, last), found in self.mentions.items():
            # "Tuesday" is no slip for "Thursday".
            if any(one.quality == 1 and one.meaning.tag[0][0] != "@" for one in found):
                found[:] = [one for one in found if one.quality == one.meaning.share]
            self._values.update(phrase_key(mention.meaning.value) for mention in found)
            if any(mention.quality > 0.75 for mention in found):
                for at in range(first, last):
                    self._widest[at] = max(self._widest[at], last - first)

    def says(self, key: str) -> bool:
        """Whether the turn has a value, given as its ``phrase_key``."""
        return key in self._values or (len(key) > 3 and key in self._run_together)

    def is_nested(self, span: Span) -> bool:
        """Whether a longer mention overlaps it, as ``golden curry`` does ``curry``."""
        return max(self._widest[span[0] : span[1]]) > span[1] - span[0]

    def characters(self, span: Span) -> Span:
        return self.offsets[span[0]][0], self.offsets[span[1] - 1][1]

    def quote(self, span: Span) -> str:
        start, end = self.characters(span)
        return self.text[start:end]

    def words_at(self, start: int, end: int) -> Span | None:
        first = bisect_right(self.offsets, start, key=itemgetter(1))
        last = bisect_left(self.offsets, end, key=itemgetter(0))
        return (first, last) if first < last else None


def shapes(words: list[str]) -> Iterator[tuple[Span, Meaning]]:
    """Numbers, and times in their standard form: ``5 pm`` is ``17:00``."""
    for at, word in enumerate(words):
        if not word[0].isdigit():
            continue
        if shape_of(word) == "number":
            yield (at, at + 1), Meaning((SHAPE, "number"), word, "conversation")
        for last in (at + 1, at + 2):
            clock = _CLOCK.fullmatch("".join(words[at:last])) if last <= len(words) else None
            if clock and (clock[2] or clock[3]) and (last == at + 1 or clock[3]):
                hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
                time = f"{hour:02}:{clock[2] or '00'}"
                yield (at, last), Meaning((SHAPE, "time"), time, "conversation")


def listed_values(
    layout: Layout, kb: KnowledgeBase, learned: Container[tuple[SlotKey, str]] = ()
) -> Lexicon:
    """The KB's and the schema's values, less those of the schema that were ``learned``."""
    entries: list[Entry] = []
    for domain in layout.schema.domains:
        table = kb.table(domain.name)
        columns = {column: column for column in table.columns} if table else {}
        for slot in domain.slots:
            key = domain.name, slot.name
            if table and (column := table.column(slot.name)):
                columns[column] = slot.name
            if slot.type == "boolean":
                columns.pop(column if table and column else "", None)
            else:
                values = (v for v in (*slot.values, *slot.examples) if (key, v) not in learned)
                entries += value_entries(key, values, "schema")
            if slot.type == "categorical" and not slot.values and slot.name not in columns.values():
                # A booking's day is in no table, but a timetable's days will do.
                for other, _ in layout.of_name.get(slot.name, ()):
                    entries += _column_entries(key, kb.values(other, slot.name))
        for column, name in columns.items():
            entries += _column_entries((domain.name, name), kb.values(domain.name, column))
    return PhraseIndex(entries)


def _column_entries(key: SlotKey, cells: list[str]) -> Iterator[Entry]:
    return value_entries(key, cells[:MAX_VALUES_IN_A_COLUMN], "kb")


def goal_values(dialogue: Dialogue, layout: Layout) -> Lexicon:
    goal = dialogue.goal
    return PhraseIndex(
        entry
        for state in ((goal.state, goal.fallback) if goal else ())
        for key, value in flatten(state).items()
        if layout.kinds.get(key) != "boolean"
        for entry in value_entries(key, [preferred(value)], "goal")
    )


def value_entries(key: SlotKey, values: Iterable[str], source: str) -> Iterator[Entry]:
    """Each value whole, and without the words at its ends that do least to identify it."""
    phrases = {v: phrase_words(v) for v in values if v != DONTCARE and not shape_of(v)}
    uses = Counter(word for words in phrases.values() for word in set(words))
    for value, words in phrases.items():
        yield words, Meaning(key, value, source)
        if not 2 <= len(words) <= 10:
            continue
        weights = [min(len(word), 6) / (1 + 2 * log(uses[word])) for word in words]
        for first in (0, 1):
            for last in range(max(first + 1, len(words) - 3), len(words) + 1):
                part, share = words[first:last], sum(weights[first:last]) / sum(weights)
                if len(part) < len(words) and share >= 0.5 and sum(map(len, part)) >= 4:
                    yield part, Meaning(key, value, source, share * 0.95)

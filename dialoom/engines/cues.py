"""The words of a schema's names and descriptions, as hints of what a turn is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dialoom.engines.phrases import phrase_words
from dialoom.engines.reading import Reading
from dialoom.schema import Schema

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_STEM = 4


class Subject(NamedTuple):
    """A domain, one of its slots, or an intent that takes no slot."""

    domain: str = ""
    slot: str = ""
    intent: str = ""


Hints = dict[Subject, list[tuple[int, float]]]
"""For each subject, the numbers of the words that point to it and how strongly."""


class Cues:
    def __init__(self, schema: Schema) -> None:
        self._by_stem: dict[str, list[tuple[tuple[str, ...], Subject, float]]] = defaultdict(list)
        for words, subject, weight in _cues(schema):
            self._by_stem[words[0][:_STEM]].append((words, subject, weight))

    def find(self, reading: Reading) -> Hints:
        hints: Hints = {}
        for at, word in enumerate(reading.words):
            for words, subject, weight in self._by_stem.get(word[:_STEM], ()):
                said = reading.words[at : at + len(words)]
                if len(said) == len(words) and all(map(_same_stem, said, words)):
                    hints.setdefault(subject, []).append((at, weight))
        return hints


def _same_stem(first: str, second: str) -> bool:
    stem = max(_STEM, min(len(first), len(second)) - 1)
    return first[:stem] == second[:stem]


def _name_parts(name: str) -> list[tuple[str, ...]]:
    """``leaveAt`` gives ``leave`` and ``at``. A name written without spaces stays in one piece."""
    parts = (phrase_words(part) for part in re.split(r"[\s./-]", _CAMEL_CASE.sub(" ", name)))
    return [part for part in parts if part and not part[0].isdigit()]


def _cues(schema: Schema) -> Iterator[tuple[tuple[str, ...], Subject, float]]:
    descriptions = {Subject(domain.name): domain.description for domain in schema.domains}
    for domain in schema.domains:
        own = _name_parts(domain.name)
        yield from ((part, Subject(domain.name), 1.0) for part in own)
        names = {
            slot.name: {part for name in (slot.name, *slot.links) for part in _name_parts(name)}
            for slot in domain.slots
        }
        uses = Counter(part for parts in names.values() for part in parts)
        for slot in domain.slots:
            subject = Subject(domain.name, slot.name)
            descriptions[subject] = slot.description
            for part in sorted(names[slot.name].difference(own)):
                slight = len(part) == 1 and len(part[0]) < 3
                yield part, subject, (0.3 if slight else 1.0) / uses[part]
    bare = {intent.name: _name_parts(intent.name) for intent in schema.intents if not intent.slots}
    uses = Counter(part for parts in bare.values() for part in parts)
    for name, parts in bare.items():
        yield from ((part, Subject(intent=name), 1 / uses[part]) for part in parts)
    yield from _description_cues(descriptions)


def _description_cues(
    descriptions: dict[Subject, str],
) -> Iterator[tuple[tuple[str, ...], Subject, float]]:
    """A word says the less, the more kinds of slot it describes."""
    words = {subject: sorted(set(phrase_words(text))) for subject, text in descriptions.items()}
    described: dict[str, list[Subject]] = defaultdict(list)
    for subject, own in words.items():
        for word in own:
            described[word[: _STEM + 1]].append(subject)
    for subject, own in words.items():
        for word in own:
            users = described[word[: _STEM + 1]]
            kinds = len({one.slot or one.domain for one in users})
            if len(word) >= _STEM and kinds <= 2:
                yield (word,), subject, 0.6 / kinds
            elif not subject.slot and kinds > 2 and len({one.domain for one in users}) == 1:
                # A word that one domain keeps using, and no other does, all but names it.
                yield (word,), subject, 0.6

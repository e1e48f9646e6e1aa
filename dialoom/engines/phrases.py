"""Finding known phrases in a turn, whatever their spacing and despite small slips.

A phrase is known by its words run together, so ``guest house`` finds ``guesthouse``. A word that no
phrase has is also tried as the closest word that one does have, which covers most inflections.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

import regex
from rapidfuzz import fuzz, process

from dialoom.text import fold, token_spans

Meaning = TypeVar("Meaning")
Span = tuple[int, int]

MAX_PHRASE_WORDS = 16
_HANGUL = regex.compile(r"\p{Hangul}")
_SYLLABLES = regex.compile(r"(?=\p{Hangul})\X|\P{Hangul}+")
_LEADING_ZERO = regex.compile(r"^0(?=\d:)")


def word_spans(text: str) -> list[Span]:
    """Tokens, with Korean cut into syllables because its particles cling to the values."""
    spans = token_spans(text)
    if not _HANGUL.search(text):
        return spans
    return [part.span() for span in spans for part in _SYLLABLES.finditer(text, *span)]


fold_value = lru_cache(maxsize=50_000)(fold)
"""For the short texts that are folded over and over."""


@lru_cache(maxsize=50_000)
def plain_word(token: str) -> str:
    return _LEADING_ZERO.sub("", fold(token)) or token


def is_word(word: str) -> bool:
    return word[0].isalnum()


@lru_cache(maxsize=50_000)
def phrase_words(text: str) -> tuple[str, ...]:
    words = (plain_word(text[start:end]) for start, end in word_spans(text))
    return tuple(filter(is_word, words))


@lru_cache(maxsize=50_000)
def phrase_key(text: str) -> str:
    return "".join(phrase_words(text))


def resemblance(first: str, second: str) -> float:
    """From 0 to 1, whatever the case, spacing and punctuation."""
    return fuzz.ratio(phrase_key(first), phrase_key(second)) / 100


class PhraseIndex(Generic[Meaning]):
    def __init__(self, entries: Iterable[tuple[Sequence[str], Meaning]]) -> None:
        self._meanings: dict[str, list[Meaning]] = defaultdict(list)
        vocabulary: set[str] = set()
        for words, meaning in entries:
            if 0 < len(words) <= MAX_PHRASE_WORDS:
                self._meanings["".join(words)].append(meaning)
                vocabulary.update(words)
                if len(words) == 2:
                    vocabulary.add("".join(words))
        self._keys = sorted(self._meanings)
        self._words_by_initial: dict[str, list[str]] = defaultdict(list)
        for word in sorted(vocabulary):
            self._words_by_initial[word[0]].append(word)
        self._closest = lru_cache(maxsize=50_000)(self._find_closest)

    def find(self, words: Sequence[str]) -> Iterator[tuple[Span, float, Meaning]]:
        """Each occurrence as a range of words, with its likeness to the phrase from 0 to 1."""
        mended = [self._closest(word) for word in words]
        for first, word in enumerate(words):
            if is_word(word):
                yield from self._extend(words, mended, first, first, "", 1.0)

    def _extend(
        self,
        words: Sequence[str],
        mended: list[tuple[str, float] | None],
        first: int,
        at: int,
        key: str,
        likeness: float,
    ) -> Iterator[tuple[Span, float, Meaning]]:
        if at == len(words) or at - first > 2 * MAX_PHRASE_WORDS:
            return
        if not is_word(words[at]):
            yield from self._extend(words, mended, first, at + 1, key, likeness)
            return
        # One slip to a phrase keeps the search linear.
        for spelling in ((words[at], 1.0), mended[at] if likeness == 1 else None):
            if spelling is None:
                continue
            longer, alike = key + spelling[0], likeness * spelling[1]
            place = bisect_left(self._keys, longer)
            if place < len(self._keys) and self._keys[place].startswith(longer):
                for meaning in self._meanings.get(longer, ()):
                    yield (first, at + 1), alike, meaning
                yield from self._extend(words, mended, first, at + 1, longer, alike)

    def _find_closest(self, word: str) -> tuple[str, float] | None:
        if not 4 <= len(word) <= 40 or not word.isalpha():
            return None
        known = self._words_by_initial.get(word[0], ())
        for other, likeness, _ in process.extract(
            word, known, scorer=fuzz.ratio, score_cutoff=80, limit=2
        ):
            if other != word and len(other) >= 4:
                return other, likeness / 100
        return None

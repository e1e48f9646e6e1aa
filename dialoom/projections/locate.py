"""Finding a graph's names in the utterance, since a graph carries no offsets."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

from dialoom.text import token_spans

Span = tuple[int, int]


def squeeze(text: str) -> str:
    """Without case, spacing or Unicode spelling, so that any tokenisation of a name finds it."""
    return "".join(unicodedata.normalize("NFKD", text).casefold().split())


def locate(text: str, names: Sequence[str], taken: Iterable[Span] = ()) -> list[Span | None]:
    """A span for each name. Repeated names get an occurrence each, and share when they run out."""
    if not names:
        return []
    haystack = _Haystack(text)
    claimed = set(taken)
    covered = bytearray(len(text))
    for start, end in claimed:
        covered[start:end] = b"\1" * len(covered[start:end])
    wanted = defaultdict(list)
    for index, name in enumerate(names):
        wanted[squeeze(name)].append(index)

    spans: list[Span | None] = [None] * len(names)
    # Longest first, so that "York" looks beyond the "New York" that another frame needs.
    for needle in sorted(wanted, key=len, reverse=True):
        found = haystack.find(needle)
        found.sort(key=lambda span: (span in claimed, covered.find(1, *span) >= 0))
        for index, (start, end) in zip(wanted[needle], cycle(found)):
            spans[index] = start, end
            covered[start:end] = b"\1" * (end - start)
    return spans


class _Haystack:
    def __init__(self, text: str) -> None:
        self._text = text
        pieces = [squeeze(char) for char in text]
        self._squeezed = "".join(pieces)
        self._origins = [index for index, piece in enumerate(pieces) for _ in piece]
        self._word_edges = {edge for span in token_spans(text) for edge in span}

    def find(self, needle: str) -> list[Span]:
        """Whole words if there are any, or else parts of words, as before a Korean particle."""
        spans = list(self._occurrences(needle)) if needle else []
        words = [span for span in spans if self._word_edges.issuperset(span)]
        return words or [span for span in spans if all(map(self._may_cut, span))]

    def _occurrences(self, needle: str) -> Iterator[Span]:
        origins = self._origins
        at = self._squeezed.find(needle)
        while at >= 0:
            last = at + len(needle) - 1
            starts_char = at == 0 or origins[at - 1] != origins[at]
            ends_char = last + 1 == len(origins) or origins[last + 1] != origins[last]
            if starts_char and ends_char:
                yield origins[at], origins[last] + 1
            at = self._squeezed.find(needle, at + 1)

    def _may_cut(self, at: int) -> bool:
        if at in self._word_edges:
            return True
        within_number = self._text[at - 1 : at + 1].isdigit()
        return not within_number and not unicodedata.combining(self._text[at : at + 1] or " ")

"""Comparing and cutting text the same way in every script."""

import unicodedata
from functools import lru_cache

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTER = rf"[\w--[{_UNSPACED}]]"
# A word keeps the marks between its digits (17:30, 4.50). \X keeps an accent with its letter.
_TOKEN = regex.compile(rf"(?V1){_LETTER}+(?:(?<=\d)[:.,](?=\d){_LETTER}+)*|(?=\S)\X")


def fold(text: str) -> str:
    """The form in which text is compared and searched: NFKC, case-folded, single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """One key for the spellings of a name: ``price range``, ``price_range``, ``priceRange``."""
    return "".join(char for char in fold(name) if char not in " _-.")


def token_spans(text: str) -> list[tuple[int, int]]:
    """Words and punctuation marks; single characters in scripts that are written without spaces."""
    return [match.span() for match in _TOKEN.finditer(text)]

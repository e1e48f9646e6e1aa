"""Telling a log that lists its newest message first."""

import re
from collections.abc import Iterable
from datetime import datetime
from itertools import islice

from dateutil import parser

from dialoom.text import name_key

_HEADERS = frozenset(
    [
        "timestamp",
        "time",
        "date",
        "datetime",
        "created",
        "createdat",
        "sent",
        "sentat",
        "senttime",
        "messagetime",
    ]
)
_DIALOGUES_ASKED = 300
_DATE = re.compile(r"\d[-/.]\d+[-/.]\d|\d{4}")


def time_header(headers: list[str]) -> str | None:
    return next((header for header in headers if name_key(header) in _HEADERS), None)


def directions(ends: Iterable[tuple[str, str]]) -> set[int]:
    """Given dialogues' first and last timestamps: 1 if some run forwards, -1 if some run back."""
    return {_direction(*pair) for pair in islice(ends, _DIALOGUES_ASKED)} - {0}


def _direction(first: str, last: str) -> int:
    """0 if it depends on how a date such as 3/4 is read, or if a bare time may cross midnight."""
    if not _DATE.search(first):
        return 0
    try:
        gaps = [_moment(last, style) - _moment(first, style) for style in (False, True)]
    except (ValueError, OverflowError):
        return 0
    return 1 if min(gaps) > 0 else -1 if max(gaps) < 0 else 0


def _moment(stamp: str, day_first: bool) -> float:
    if stamp.isdecimal():
        return float(stamp)
    try:
        return datetime.fromisoformat(stamp).timestamp()
    except ValueError:
        return parser.parse(stamp, dayfirst=day_first, ignoretz=True).timestamp()

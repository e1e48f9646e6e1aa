"""Telling a log that lists its newest message first."""

import re
from datetime import datetime
from itertools import pairwise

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
_DATE = re.compile(r"\d[-/.]\d+[-/.]\d|\d{4}")


def time_header(headers: list[str]) -> str | None:
    return next((header for header in headers if name_key(header) in _HEADERS), None)


def runs_backwards(stamps: list[str]) -> bool:
    """Only if it does however a date such as 3/4 is read. A bare time might cross midnight."""
    if len(stamps) < 2 or not _DATE.search(stamps[0]):
        return False
    try:
        # The ends alone settle it for most logs, and parsing is slow.
        return _descend([stamps[0], stamps[-1]]) and _descend(stamps)
    except (ValueError, OverflowError, TypeError):
        return False


def _descend(stamps: list[str]) -> bool:
    for day_first in (False, True):
        times = [_moment(stamp.strip(), day_first) for stamp in stamps]
        if times[0] == times[-1] or any(first < second for first, second in pairwise(times)):
            return False
    return True


def _moment(stamp: str, day_first: bool) -> float:
    if stamp.isdecimal():
        return float(stamp)
    try:
        return datetime.fromisoformat(stamp).timestamp()
    except ValueError:
        return parser.parse(stamp, dayfirst=day_first, ignoretz=True).timestamp()

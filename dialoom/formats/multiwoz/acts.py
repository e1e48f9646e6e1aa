"""``dialog_act`` and ``span_info`` as frames.

Spans are inclusive token numbers. Some editions store the text with spaces between its tokens;
others store the raw text with the same numbers, so that it has to be cut as they cut it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, TypedDict, cast

import msgspec
from msgspec.structs import replace

from dialoom.dialogue import Frame
from dialoom.formats.base import Record, value_of
from dialoom.formats.report import Report

Acts = Mapping[str, Sequence[Sequence[str]]]
Span = tuple[int, int]
SpanInfo = tuple[str, str, str, int, int]
Cut = Literal["spaces", "raw"]

NONE = "none"
_CLITIC = r"(?:n['’]t|['’](?:s|m|d|ll|re|ve))\b"
_TOKENS: dict[Cut, re.Pattern[str]] = {
    "spaces": re.compile(r"\S+"),
    "raw": re.compile(
        rf"{_CLITIC}|\b(?:can(?=not\b)|(?:do|ca|wo|did|does)(?=nt\b)|i(?=[md]\b)|that(?=s\b))"
        r"|\b(?:[ap]\.m\.?|(?:st|mr|mrs|dr)\.)|\d+(?=[ap]\.?m\b)"
        rf"|(?:(?!{_CLITIC})\w|(?<=\d)[:.,/](?=\d)|(?<=\w)(?!{_CLITIC})['&](?=\w))+|\.{{2,}}|\S",
        re.IGNORECASE,
    ),
}
_GLUED = re.compile(r"\w\w[,?!]|\w{3}\.(?:\s|$)|\w'(?:s|m|d|ll|re|ve)\b|\wn't")
_NEARBY_TOKENS = 4


class Hints(TypedDict, total=False):
    """How a turn's ``span_info`` differs from the one that its frames would be given."""

    cut: Cut
    numbers: list[tuple[str, str, str, int | None, int | None, int, int]]
    """A frame and its span, then the token numbers that the file had for it."""
    order: list[int]
    unlisted: list[tuple[str, str, str]]
    """In ``span_info`` but not in ``dialog_act``."""


def as_json(hints: Mapping[str, object]) -> Record:
    """With lists for tuples, as ``meta`` will be after it has been stored."""
    return cast(Record, msgspec.json.decode(msgspec.json.encode(hints))) if hints else {}


def act_frames(acts: Acts) -> list[Frame]:
    return [
        Frame(act)
        if slot == value == NONE
        else Frame(act, None if slot == NONE else slot or None, value)
        for act, pairs in acts.items()
        for slot, value in pairs or [(NONE, NONE)]
    ]


def act_of(frame: Frame, text: str) -> tuple[str, str, str]:
    value = value_of(frame, text)
    return frame.intent or "", frame.slot or NONE, NONE if value is None else value


def attach_spans(
    frames: list[Frame], spans: Iterable[tuple[str, str, str, Span | None]]
) -> tuple[list[int], list[tuple[str, str, str]]]:
    """Give each span to its frame. Returns the numbers of those frames, and spans with no act."""
    waiting: dict[tuple[str, str, str], list[int]] = {}
    for index in reversed(range(len(frames))):
        waiting.setdefault(act_of(frames[index], ""), []).append(index)
    owners, unlisted = [], []
    for act, slot, value, span in spans:
        if free := waiting.get((act, slot, value)):
            owners.append(free.pop())
        else:
            owners.append(len(frames))
            unlisted.append((act, slot, value))
            frames += act_frames({act: [(slot, value)]})
        if span:
            frames[owners[-1]] = replace(frames[owners[-1]], start=span[0], end=span[1])
    return owners, unlisted


def span_hints(owners: list[int], unlisted: list[tuple[str, str, str]]) -> Hints:
    hints: Hints = {}
    if owners != (ordered := sorted(owners)):
        rank = {owner: index for index, owner in enumerate(ordered)}
        hints["order"] = [rank[owner] for owner in owners]
    if unlisted:
        hints["unlisted"] = unlisted
    return hints


def read_frames(
    text: str, acts: Acts, span_info: Sequence[SpanInfo], on_bad_span: Callable[[str], None]
) -> tuple[list[Frame], Hints]:
    frames = act_frames(acts)
    if not span_info:
        return frames, {}
    cut, tokens = _best_cut(text, span_info)
    spans, numbers = [], []
    for entry in span_info:
        act, slot, value, first, last = entry
        span = stated = _span(tokens, first, last)
        if cut == "raw" and not _says(text, span, value):
            span = _nearby(text, tokens, entry) or span
        if span is None:
            on_bad_span(f"{act} {slot} {value!r} at tokens {first}-{last}")
        if span is None or span != stated:
            start, end = span or (None, None)
            numbers.append((act, slot, value, start, end, first, last))
        spans.append((act, slot, value, span))
    hints = span_hints(*attach_spans(frames, spans))
    if cut != _likely_cut(text):
        hints["cut"] = cut
    if numbers:
        hints["numbers"] = numbers
    return frames, hints


def group_acts(
    frames: list[Frame], text: str, hints: Hints, report: Report
) -> dict[str, list[tuple[str, str]]]:
    valueless = sum(bool(frame.slot) and value_of(frame, text) is None for frame in frames)
    report.note(f'Slots with no value, written with the value "{NONE}"', count=valueless)
    unlisted = Counter(map(tuple, hints.get("unlisted", ())))
    listed = []
    for frame in reversed(frames):
        act = act_of(frame, text)
        if unlisted[act] and frame.span:
            unlisted[act] -= 1
        else:
            listed.append(act)
    acts: dict[str, list[tuple[str, str]]] = {}
    for intent, slot, value in reversed(listed):
        acts.setdefault(intent, []).append((slot, value))
    return acts


def in_source_order(span_info: list[SpanInfo], hints: Hints) -> list[SpanInfo]:
    order = hints.get("order", [])
    fits = sorted(order) == list(range(len(span_info)))
    return [span_info[index] for index in order] if fits else span_info


def write_spans(frames: list[Frame], text: str, hints: Hints, report: Report) -> list[SpanInfo]:
    tokens = _tokens(text, hints.get("cut") or _likely_cut(text))
    stated: dict[tuple[object, ...], list[Span]] = {}
    for *key, first, last in hints.get("numbers", ()):
        stated.setdefault(tuple(key), []).append((first, last))
    span_info = []
    for frame in frames:
        act = act_of(frame, text)
        if numbers := stated.get((*act, frame.start, frame.end)):
            span_info.append((*act, *numbers.pop(0)))
        elif span := frame.span:
            inside = [
                n for n, (start, end) in enumerate(tokens) if start < span[1] and end > span[0]
            ]
            if not inside:
                report.dropped("spans that mark only white space")
                continue
            if _span(tokens, inside[0], inside[-1]) != span:
                report.note("Spans moved to the edges of their tokens")
            span_info.append((*act, inside[0], inside[-1]))
    return in_source_order(span_info, hints)


def _tokens(text: str, cut: Cut) -> list[Span]:
    return [match.span() for match in _TOKENS[cut].finditer(text)]


def _likely_cut(text: str) -> Cut:
    return "raw" if _GLUED.search(text) else "spaces"


def _best_cut(text: str, span_info: Sequence[SpanInfo]) -> tuple[Cut, list[Span]]:
    """The cut under which most spans spell their values."""
    likely = _likely_cut(text)
    cuts: tuple[Cut, Cut] = (likely, "raw" if likely == "spaces" else "spaces")
    scored = []
    for cut in cuts:
        tokens = _tokens(text, cut)
        right = sum(_says(text, _span(tokens, *entry[3:]), entry[2]) for entry in span_info)
        if right == len(span_info):
            return cut, tokens
        scored.append((right, cut, tokens))
    return max(scored, key=lambda score: score[0])[1:]


def _span(tokens: list[Span], first: int, last: int) -> Span | None:
    return (tokens[first][0], tokens[last][1]) if 0 <= first <= last < len(tokens) else None


def _says(text: str, span: Span | None, value: str) -> bool:
    return span is not None and _squeezed(text[span[0] : span[1]]) == _squeezed(value)


def _squeezed(text: str) -> str:
    return "".join(text.lower().split())


def _nearby(text: str, tokens: list[Span], entry: SpanInfo) -> Span | None:
    """The value's own words, where our cut of raw text is a few tokens out of step."""
    _, _, value, first, last = entry
    for shift in sorted(range(-_NEARBY_TOKENS, _NEARBY_TOKENS + 1), key=abs):
        for growth in (0, 1, -1, 2, -2):
            if _says(text, span := _span(tokens, first + shift, last + shift + growth), value):
                return span
    return None

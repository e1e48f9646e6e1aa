"""Frames as BIO tags, and back.

For "a cheap hotel with parking", the three projections give:

    projection   the sentence                             cheap
    multilabel   Hotel-Inform, Hotel-Inform+Parking*yes   B-Hotel-Inform+Price
    convlab      Hotel-Inform+Parking*yes                 B-Hotel-Inform+Price
    plain        Hotel-Inform                             B-Price

An empty list of tags is what files write as ``O``. Where a label joins several names, a backslash
protects any ``+``, ``*`` or backslash within them.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from dialoom.dialogue import DONTCARE, REQUESTED, Frame
from dialoom.errors import InputError
from dialoom.text import fold, token_spans

Projection = Literal["multilabel", "convlab", "plain"]
Reason = Literal["overlap", "no_span", "value", "intent"]

REASONS: dict[Reason, str] = {
    "overlap": "it overlaps another span",
    "no_span": "it has no span",
    "value": "its span is tagged, but its value differs from that text",
    "intent": "its span is tagged, but not which intent it belongs to",
}

_NONE = "none"
_CONVLAB_VALUES = {None, _NONE, REQUESTED, "yes", "no", DONTCARE}
_LABEL = re.compile(r"((?:\\.|[^+])*+)(?:\+((?:\\.|[^*])*+)(?:\*(.*))?)?", re.DOTALL)


class Token(Struct):
    text: str
    start: int
    end: int
    tags: list[str] = []


class Dropped(Struct, frozen=True, gc=False):
    """A frame that cannot be read back whole from the tags."""

    frame: Frame
    reason: Reason


class Tagging(Struct):
    sentence: list[str]
    """The labels of the whole utterance, which a tagger puts on ``[CLS]``."""
    tokens: list[Token]
    dropped: list[Dropped]


def frames_to_tags(
    text: str,
    frames: Sequence[Frame],
    projection: Projection = "multilabel",
    tokens: Iterable[tuple[int, int]] | None = None,
) -> Tagging:
    """Tag ``text``. Its tokens, ours or the given offsets, are split at the edges of spans."""
    pieces = list(_split(text, token_spans(text) if tokens is None else tokens, frames))
    starts = [piece.start for piece in pieces]
    intents = list(dict.fromkeys(frame.intent for frame in frames if frame.intent))
    with_arguments = {frame.intent for frame in frames if not _is_bare(frame)}
    sole_intent = intents[0] if len(intents) == 1 else None
    sentence = [] if projection == "convlab" else intents
    if projection == "multilabel":
        sentence = [_escape(intent) for intent in intents]
    dropped = []

    for frame in frames:
        start, end = frame.span or (0, 0)
        covered = pieces[bisect_left(starts, start) : bisect_left(starts, end)]
        reason: Reason | None = None
        if covered and (frame.slot or projection != "plain"):
            reason = _tag(covered, frame, projection)
            if (
                not reason
                and frame.value is not None
                and fold(frame.value) != fold(text[start:end])
            ):
                reason = "value"
            if not reason and projection == "plain" and frame.intent != sole_intent:
                reason = "intent"
        elif projection == "plain":
            reason = None if _is_bare(frame) else "no_span"
        elif projection == "convlab" and frame.value not in _CONVLAB_VALUES:
            reason = "no_span"
        elif projection == "convlab" or frame.intent in with_arguments:
            sentence.append(_sentence_label(frame))
        if reason:
            dropped.append(Dropped(frame, reason))
    return Tagging(list(dict.fromkeys(sentence)), pieces, dropped)


def tags_to_frames(
    text: str,
    tokens: Sequence[Token],
    sentence: Iterable[str] = (),
    projection: Projection = "multilabel",
) -> list[Frame]:
    """Read each label as its own track. An ``I-`` with nothing before it opens a span.

    An intent with no other frame becomes a bare one. Plain tags don't name an intent, so their
    spans take the sentence's if it has just one.
    """
    labels = [label for label in dict.fromkeys(sentence) if label]
    stated = [Frame(label) if projection == "plain" else _read_label(label) for label in labels]
    frames = []
    for label, start, end in _tracks(tokens):
        if projection == "plain":
            intent, slot = labels[0] if len(labels) == 1 else None, label or None
        else:
            named = _read_label(label, alone="slot")
            intent, slot = named.intent, named.slot
        if not intent and not slot:
            raise InputError(f"the tag on {text[start:end]!r} names neither an intent nor a slot")
        frames.append(Frame(intent, slot, text[start:end], start, end))

    frames += [
        Frame(frame.intent) if frame.intent and frame.slot == frame.value == _NONE else frame
        for frame in stated
        if frame.slot or (frame.intent and frame.value is not None)
    ]
    used = {frame.intent for frame in frames}
    return frames + [frame for frame in stated if frame.intent and frame.intent not in used]


def _split(text: str, spans: Iterable[tuple[int, int]], frames: Sequence[Frame]) -> Iterator[Token]:
    edges = sorted({edge for frame in frames for edge in frame.span or ()})
    for start, end in spans:
        cuts = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        for left, right in pairwise([start, *cuts, end]):
            if text[left:right].strip():
                yield Token(text[left:right], left, right)


def _tag(covered: list[Token], frame: Frame, projection: Projection) -> Reason | None:
    label = (frame.slot or "") if projection == "plain" else _span_label(frame)
    begin, inside = f"B-{label}", f"I-{label}"
    if projection == "multilabel":
        clash = any(begin in token.tags or inside in token.tags for token in covered)
    else:
        clash = any(token.tags for token in covered)
    # ConvLab tags what is left of an overlapped span. In plain tags that would teach half a name.
    if not (clash and projection == "plain"):
        for token in covered:
            tag = begin if token is covered[0] else inside
            if not token.tags or (projection == "multilabel" and tag not in token.tags):
                token.tags.append(tag)
    return "overlap" if clash else None


def _tracks(tokens: Sequence[Token]) -> list[tuple[str, int, int]]:
    spans: list[tuple[str, int, int]] = []
    running: dict[str, int] = {}
    for token in tokens:
        before, running = running, {}
        for tag in token.tags:
            if tag == "O":
                continue
            if tag[:2] not in ("B-", "I-"):
                raise InputError(f"{tag!r} is not a BIO tag: expected O, B-label or I-label")
            label = tag[2:]
            if label in running:
                continue
            if label in before and f"B-{label}" not in token.tags:
                index = running[label] = before[label]
                spans[index] = (label, spans[index][1], token.end)
            else:
                running[label] = len(spans)
                spans.append((label, token.start, token.end))
    return spans


def _is_bare(frame: Frame) -> bool:
    return frame.slot is None and frame.value is None


def _span_label(frame: Frame) -> str:
    slot = _escape(frame.slot or "")
    return f"{_escape(frame.intent)}+{slot}" if frame.intent else slot


def _sentence_label(frame: Frame) -> str:
    slot, value = (_NONE, _NONE) if _is_bare(frame) else (frame.slot, frame.value)
    label = f"{_escape(frame.intent or '')}+{_escape(slot or '')}"
    return label if value is None else f"{label}*{value}"


def _read_label(label: str, alone: Literal["intent", "slot"] = "intent") -> Frame:
    """``alone`` is what a label with no ``+`` names."""
    parts = _LABEL.fullmatch(label)
    assert parts, "every string matches"
    intent, slot = (re.sub(r"\\([\\+*])", r"\1", name or "") for name in parts.group(1, 2))
    if parts[2] is None and alone == "slot":
        return Frame(slot=intent or None)
    return Frame(intent or None, slot or None, parts[3])


def _escape(name: str) -> str:
    return name.replace("\\", "\\\\").replace("+", "\\+").replace("*", "\\*")

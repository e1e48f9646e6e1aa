"""Spans for formats that list them apart from acts, or that know only intents and spans."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from dialoom.dialogue import REQUESTED, Frame, Turn
from dialoom.formats.report import Report

Span = tuple[int, int]
Mark = tuple[str | None, int | None, int | None]
"""A slot, and where its value starts and ends."""

_WORD = re.compile(r"\S+")


def attach(frames: list[Frame], marks: Iterable[Mark], text: str) -> list[Frame]:
    """Give each mark to the frame with its slot and words, or else to one with its slot.

    The marks that find no frame are returned as plain spans.
    """
    free: dict[object, deque[int]] = defaultdict(deque)
    for index, frame in enumerate(frames):
        if frame.value not in (None, REQUESTED):
            free[frame.slot, frame.value].append(index)
            free[frame.slot].append(index)

    def give(key: object, mark: Frame) -> bool:
        while free.get(key):
            index = free[key].popleft()
            if frames[index].start is None:
                frames[index] = replace(frames[index], start=mark.start, end=mark.end)
                return True
        return False

    left = [marked(text, *mark) for mark in marks]
    left = [mark for mark in left if not give((mark.slot, mark.value), mark)]
    return [mark for mark in left if not give(mark.slot, mark)]


def marked(text: str, slot: str | None, start: int | None, end: int | None) -> Frame:
    inside = start is not None and end is not None and 0 <= start < end <= len(text)
    return Frame(None, slot, text[start:end] if inside else None, start, end)


def with_intents(spans: list[Frame], intents: Iterable[str]) -> list[Frame]:
    """An utterance's spans belong to its intent if it has just one."""
    names = list(filter(None, dict.fromkeys(intents)))
    if len(names) == 1 and spans:
        return [replace(span, intent=names[0]) for span in spans]
    return spans + [Frame(name) for name in names]


def intents_and_spans(
    turn: Turn, report: Report, *, overlaps: bool, rich: bool = False
) -> tuple[list[str], list[Frame]]:
    """The reverse of ``with_intents``. Without ``overlaps`` the spans come in the text's order.

    A ``rich`` format gives spans values of their own, and several labels to the very same words.
    """
    intents = list(dict.fromkeys(frame.intent for frame in turn.frames or () if frame.intent))
    sole = intents[0] if len(intents) == 1 else None
    spans, taken = [], set[Span]()
    covered = bytearray(0 if overlaps else len(turn.text))
    for frame in turn.frames or ():
        if frame.span is None or frame.slot is None:
            if frame.slot is not None or frame.value is not None or frame.span:
                report.dropped("frames that lack a span or a slot")
            continue
        start, end = frame.span
        if not overlaps and not (rich and frame.span in taken):
            if covered.find(1, start, end) >= 0:
                report.dropped("spans that overlap another")
                continue
            covered[start:end] = b"\1" * (end - start)
        spans.append(frame)
        taken.add(frame.span)
        if not rich and frame.value not in (None, turn.text[start:end]):
            report.dropped("values that differ from their span's words")
        if frame.intent != sole:
            report.dropped("links between a span and its intent")
    return intents, spans if overlaps else sorted(spans, key=lambda frame: frame.start or 0)


def span_key(frame: Frame) -> str:
    """Names a span or bare intent in ``meta``, for as long as nobody changes it."""
    return f"{frame.start}-{frame.end} {frame.slot}" if frame.slot else frame.intent or ""


def word_spans(text: str) -> list[Span]:
    return [match.span() for match in _WORD.finditer(text)]


def token_places(text: str, tokens: Sequence[str]) -> list[Span] | None:
    """Where the tokens stand, if they spell the text and leave out only white space."""
    places = []
    end = 0
    for token in tokens:
        start = text.find(token, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(token)
        places.append((start, end))
    return None if text[end:].strip() else places

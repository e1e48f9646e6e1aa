"""Keeping spans on their words when a turn's text is corrected."""

from dataclasses import dataclass

from msgspec.structs import replace
from rapidfuzz.distance import Indel

from dialoom.dialogue import Frame, Turn
from dialoom.text import fold, token_spans


@dataclass(frozen=True)
class _Block:
    """A stretch of the old text, and what stands in its place."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int
    same: bool


def with_text(turn: Turn, text: str) -> tuple[Turn, list[Frame]]:
    """The turn with new text, and those of its frames whose own words were edited."""
    blocks = _align(turn.text, text)
    frames, touched = [], []
    for frame in turn.frames or ():
        moved, intact = _move(frame, blocks, turn.text, text)
        frames.append(moved)
        if not intact:
            touched.append(moved)
    frames_or_none = None if turn.frames is None else frames
    return replace(turn, text=text, frames=frames_or_none, ranking=None), touched


def _align(old: str, new: str) -> list[_Block]:
    """Word by word, so that an edited word is never matched to letters of its neighbours."""
    before, after = token_spans(old), token_spans(new)
    matches = Indel.opcodes([old[a:b] for a, b in before], [new[a:b] for a, b in after])
    blocks, old_at, new_at = [], 0, 0
    for match in matches.as_matching_blocks():
        for step in range(match.size):
            (old_start, old_end), (new_start, new_end) = (
                before[match.a + step],
                after[match.b + step],
            )
            blocks.append(_gap(old, old_at, old_start, new, new_at, new_start))
            blocks.append(_Block(old_start, old_end, new_start, new_end, same=True))
            old_at, new_at = old_end, new_end
    return [*blocks, _gap(old, old_at, len(old), new, new_at, len(new))]


def _gap(old: str, old_start: int, old_end: int, new: str, new_start: int, new_end: int) -> _Block:
    same = old[old_start:old_end] == new[new_start:new_end]
    return _Block(old_start, old_end, new_start, new_end, same)


def _move(frame: Frame, blocks: list[_Block], old: str, new: str) -> tuple[Frame, bool]:
    if frame.span is None:
        return frame, True
    old_start, old_end = frame.span
    first = next(block for block in blocks if block.old_start <= old_start < block.old_end)
    last = next(block for block in blocks if block.old_start < old_end <= block.old_end)
    start = first.new_start + (old_start - first.old_start if first.same else 0)
    end = last.new_end - (last.old_end - old_end if last.same else 0)
    words = old[old_start:old_end]
    found = new.find(words, start, end)
    if found >= 0 and _cuts(new, found, found + len(words)) <= _cuts(old, old_start, old_end):
        return replace(frame, start=found, end=found + len(words)), True
    stretch = new[start:end]
    if not stretch.strip():
        return replace(frame, start=None, end=None), False
    start += len(stretch) - len(stretch.lstrip())
    end = start + len(stretch.strip())
    quoted = frame.value is not None and fold(frame.value) == fold(words)
    return replace(
        frame, start=start, end=end, value=new[start:end] if quoted else frame.value
    ), False


def _cuts(text: str, start: int, end: int) -> int:
    """How many of a span's two ends fall inside a word."""
    return sum(first < edge < last for first, last in token_spans(text) for edge in (start, end))

"""Plain text: an utterance on each line, or transcripts with blank lines between the dialogues.

User: A table for two, please.
System: For which day?
  A line without a speaker continues the turn.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO

from dialoom.dialogue import Dialogue, Turn
from dialoom.errors import InputError
from dialoom.formats.base import Format
from dialoom.formats.losses import Part
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.speakers import SPEAKERS
from dialoom.validation import MAX_TURN_LENGTH, MAX_TURNS

_SPOKEN = re.compile(r"\s*(\[[^\]]{1,30}\] *)?([^\W\d_][\w .'-]{0,29}?) *[:：](?!//|\d\d\b)\s*(.*)")
_Line = tuple[str | None, str, str, str | None]
"""Its place, speaker, text and time stamp."""


class PlainText(Format):
    name = "text"
    title = "Plain text"
    extension = ".txt"
    holds = Part.GROUPING | Part.SPEAKER

    def recognises(self, source: Source) -> bool:
        suffixes = (".txt", ".text", ".log", "") if source.named else (".txt",)
        return source.suffix in suffixes and not source.is_json and "\0" not in source.opening[:6]

    def read(self, source: Source) -> Iterator[Dialogue]:
        lines = source.opening.splitlines()[:300]
        names = _names(lines)
        if not _is_transcript([n for n, line in zip(names, lines, strict=True) if line.strip()]):
            for line in source.lines():
                if "\t" in line.strip():
                    source.note("Lines with tabs read as plain text, not as columns")
                if line.strip():
                    yield Dialogue(turns=[Turn("user", line.strip())])
            return
        for block in _blocks(source, gap=2 if _is_double_spaced(lines, names) else 1):
            source.cast.begin(name for _, name, _, _ in block)
            turns = []
            for place, name, text, time in block:
                source.place = place
                kept = {"time": time, "name": None if name.lower() in SPEAKERS else name}
                meta = self.keep({key: value for key, value in kept.items() if value})
                turns.append(Turn(source.cast.speaker(name), text, meta=meta))
            source.place = block[0][0]
            yield Dialogue(turns=turns)

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        for number, dialogue in enumerate(dialogues):
            out.write(b"\n\n" * bool(number))
            for turn in dialogue.turns:
                lines = list(filter(None, map(str.strip, turn.text.splitlines())))
                report.note("Turns whose white space changed", count="\n".join(lines) != turn.text)
                kept = self.kept(turn, dict[str, str])
                label = f"{kept.get('time', '')} {kept.get('name', turn.speaker.title())}: "
                out.write((label.lstrip() + "\n  ".join(lines) + "\n").encode())


def _names(lines: list[str]) -> list[str | None]:
    """Each line's speaker, if it seems to have one."""
    found = [(line, _SPOKEN.match(line)) for line in lines]
    margin = min((_depth(line) for line, spoken in found if spoken), default=0)
    names = [s[2].lower() if s and _depth(line) < margin + 2 else None for line, s in found]
    if _has_both_roles(set(filter(None, names))):
        return [name if name in SPEAKERS else None for name in names]
    return names


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_transcript(names: list[str | None]) -> bool:
    named = Counter(filter(None, names))
    known = sum(count for name, count in named.items() if name in SPEAKERS)
    if known and (names[0] in SPEAKERS or 4 * known >= len(names)):
        return True
    return named.total() > max(1, 0.6 * len(names)) and len(named) <= max(2, named.total() / 2)


def _is_double_spaced(lines: list[str], names: list[str | None]) -> bool:
    """With a blank line after every turn, it takes two to end a dialogue."""
    adjoining = any(line.strip() and name for line, name in zip(lines, names[1:], strict=False))
    return not adjoining and len(set(filter(None, names))) > 1


def _blocks(source: Source, gap: int) -> Iterator[list[_Line]]:
    block: list[_Line] = []
    names: set[str] = set()
    blank = indent = 0
    for line in source.lines():
        if not line.strip():
            blank += 1
            continue
        place = source.place
        if blank >= gap and block:
            yield block
            block, names, source.place = [], set(), place
        blank = 0
        depth = _depth(line)
        spoken = None if block and depth >= indent + 2 else _SPOKEN.match(line.rstrip())
        # Once both speakers are known, a line such as "Address: 4 Mill Road" is more of the turn.
        if spoken and (spoken[2].lower() in SPEAKERS or not _has_both_roles(names)):
            names.add(spoken[2].lower())
            block.append((place, spoken[2], spoken[3], spoken[1] and spoken[1].strip()))
            indent = depth
        elif block:
            began, name, text, time = block[-1]
            block[-1] = (began, name, f"{text}\n{line.strip()}".lstrip(), time)
            if len(text) > MAX_TURN_LENGTH:
                raise InputError(f"the text is longer than {MAX_TURN_LENGTH:,} characters")
        else:
            source.note("Lines with no speaker skipped", line)
        if len(block) > MAX_TURNS:
            raise InputError(
                f"the dialogue has more than {MAX_TURNS:,} turns; end each with a blank line"
            )
    if block:
        yield block


def _has_both_roles(names: set[str]) -> bool:
    return len({SPEAKERS[name] for name in names & SPEAKERS.keys()}) == 2

"""Which column of a table holds which field."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

from dialoom.dialogue import Origin
from dialoom.errors import InputError
from dialoom.formats.speakers import SPEAKERS, SPLITS, speaker_key
from dialoom.text import name_key

COLUMN_FIELDS = (
    "dialogue",
    "turn",
    "speaker",
    "text",
    "intent",
    "frames",
    "state",
    "domain",
    "split",
)

_DIALOGUES = (
    "dialogue",
    "dialog",
    "conversation",
    "conv",
    "session",
    "sess",
    "chat",
    "thread",
    "ticket",
)
_SENDERS = ("speaker", "role", "author", "sender", "from", "who", "participant")
_MESSAGES = ("text", "utterance", "message", "sentence", "content", "body", "query", "msg")
_NUMBERED = re.compile(r"column [1-9]\d{0,3}")
_OWN = "state split annotator goal dialogue_meta active_intent requested graph"
_HEADERS: dict[str, list[str]] = {
    "dialogue": [name + end for end in ("id", "", "no", "number") for name in _DIALOGUES],
    "turn": ["turn", "turnid", "turnno", "turnnumber", "turnindex", "uttidx", "msgid"],
    "speaker": [name + end for end in ("", "role", "type", "name") for name in _SENDERS],
    "text": [*_MESSAGES, "messagetext", "messagebody", "messagecontent", "utterancetext"],
    "intent": ["intent", "label", "category"],
    "frames": ["frames", "acts", "dialogact", "dialogueact", "dialogacts", "dialogueacts"],
    "domain": ["domain", "service"],
    **{field: [name_key(field)] for field in _OWN.split()},
    **{field: [field] for field in ("origin", "confidence", "ranking", "checked", "meta")},
}
"""The usual headers of each field, likeliest first, without case or punctuation."""
_SHAPES = {
    **dict.fromkeys(("state", "active_intent", "requested", "ranking", "meta"), re.compile(r"\{")),
    "origin": re.compile("|".join(get_args(Origin))),
    "confidence": re.compile(r"(0|1|0?\.\d+|1\.0+|\d[\d.]*e-\d+)$"),
    "checked": re.compile("true|false", re.IGNORECASE),
    "split": re.compile("|".join(SPLITS), re.IGNORECASE),
}
_SIDES = {
    **SPEAKERS,
    **dict.fromkeys(("question", "prompt", "input"), "user"),
    **dict.fromkeys(("answer", "response", "reply", "completion", "output"), "system"),
}
"""The headers of a table that has a column for each speaker."""


class ColumnsError(InputError):
    """A table whose columns must be mapped by hand, with what it takes to ask for the mapping."""

    def __init__(
        self,
        cause: str,
        *,
        file: str,
        headers: list[str],
        guess: dict[str, str],
        sample: list[list[str]],
    ) -> None:
        super().__init__(cause, file=file)
        self.headers = headers
        self.guess = guess
        """Our field to its likeliest header."""
        self.sample = sample
        """The first rows, with their cells in the order of ``headers``."""


def guess_columns(headers: Sequence[str], sample: Sequence[list[str]] = ()) -> dict[str, str]:
    """Each field's likeliest header, judged also by the first rows."""
    by_key = {name_key(header): header for header in reversed(headers)}
    found = {
        field: next((by_key[name] for name in names if name in by_key), None)
        for field, names in _HEADERS.items()
    }

    def cells(header: str) -> list[str]:
        return list(filter(None, (row[headers.index(header)].strip() for row in sample)))

    # Whatever its header, a column of both roles says who speaks better than one of names does.
    roles = [header for header in headers if _roles(cells(header)) == {"user", "system"}]
    if roles and not (found["speaker"] and None not in _roles(cells(found["speaker"]))):
        found["speaker"] = roles[0]
    # Among the turns of dialogues, an "id" that never repeats only numbers the rows.
    if not found["dialogue"] and (header := by_key.get("id")):
        repeats = len(set(cells(header))) < len(sample)
        found["dialogue"] = header if repeats or not (found["speaker"] or found["turn"]) else None
    if found["dialogue"] and not found["speaker"] and (header := by_key.get("name")):
        chats = cells(found["dialogue"])
        # A name that changes within a dialogue is a speaker's.
        if len(set(zip(chats, cells(header), strict=False))) > len(set(chats)):
            found["speaker"] = header
    # A log may well have a "state" or an "origin" of its own.
    for field, shape in _SHAPES.items():
        if (header := found[field]) and cells(header) and not any(map(shape.match, cells(header))):
            found[field] = None
    return {field: header for field, header in found.items() if header}


def _roles(cells: Iterable[str]) -> set[str | None]:
    return {SPEAKERS.get(speaker_key(cell)) for cell in cells}


def lacks_header(first: list[str], sample: list[list[str]], named: Mapping[str, str]) -> bool:
    """Whether the first row is a turn: it has a role above roles, or columns go by number."""
    wanted = [header for header in named.values() if header]
    if wanted and all(_NUMBERED.fullmatch(header) for header in wanted):
        # A column with an empty header goes by its number too.
        return any(cell.strip() for n, cell in enumerate(first, 1) if f"column {n}" in wanted)
    of_roles = (None not in _roles(row[n] for row in (first, *sample)) for n in range(len(first)))
    return bool(sample) and not wanted and not is_header(first) and any(of_roles)


def text_headers(headers: Sequence[str]) -> list[str]:
    named = [header for header in headers if name_key(header[:40]) in _HEADERS["text"]]
    return [header for header in named if name_key(header) == "text"] or named


def is_header(cells: Sequence[str]) -> bool:
    return bool(text_headers(cells))


def turns_of_exchanges(
    headers: list[str], rows: Iterator[list[str]]
) -> tuple[list[str], Iterator[list[str]]]:
    """A table with a column for each speaker, as one with a turn in each row."""
    sides = {n: _SIDES[key] for n, h in enumerate(headers) if (key := name_key(h)) in _SIDES}
    guess = guess_columns(headers)
    if sorted(sides.values()) != ["system", "user"] or guess.keys() & {"text", "speaker"}:
        return headers, rows
    rest = [n for n in range(len(headers)) if n not in sides]
    placing = [guess.get("dialogue"), guess.get("turn")]
    own_id = [] if any(placing) else ["dialogue"]

    def turns() -> Iterator[list[str]]:
        for number, row in enumerate(rows, 1):
            spoken = [n for n in sides if row[n].strip()]
            labelled = max(spoken, key=lambda n: sides[n] == "user", default=None)
            for side in spoken:
                cells = [row[n] if side == labelled or headers[n] in placing else "" for n in rest]
                yield [*cells, sides[side], row[side], *(str(number) for _ in own_id)]

    return [*(headers[n] for n in rest), "speaker", "text", *own_id], turns()

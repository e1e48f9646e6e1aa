"""Which column of a table holds which field."""

from collections.abc import Sequence

from dialoom.errors import InputError
from dialoom.text import name_key

COLUMN_FIELDS = ("dialogue", "speaker", "text", "intent", "frames", "state", "domain", "split")

_DIALOGUES = ("dialogue", "dialog", "conversation", "conv", "session", "sess", "chat", "thread")
_OWN = "state split annotator goal dialogue_meta active_intent requested graph"
_HEADERS: dict[str, list[str]] = {
    "dialogue": [name + end for end in ("id", "", "no", "number") for name in _DIALOGUES],
    "turn": ["turn", "turnid", "turnno", "turnnumber", "turnindex", "uttidx", "msgid"],
    "speaker": ["speaker", "role", "author", "sender", "from", "who", "participant"],
    "text": ["text", "utterance", "message", "sentence", "content", "body", "query", "msg"],
    "intent": ["intent", "label", "category"],
    "frames": ["frames", "acts", "dialogact", "dialogueact", "dialogacts", "dialogueacts"],
    "domain": ["domain", "service"],
    **{field: [name_key(field)] for field in _OWN.split()},
    **{field: [field] for field in ("origin", "confidence", "ranking", "checked", "meta")},
}
"""The usual headers of each field, likeliest first, without case or punctuation."""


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


def guess_columns(headers: Sequence[str]) -> dict[str, str]:
    """Each field's likeliest header."""
    by_key = {name_key(header): header for header in reversed(headers)}
    found = {
        field: next((by_key[name] for name in names if name in by_key), None)
        for field, names in _HEADERS.items()
    }
    # On its own, "id" numbers the rows. Beside turn numbers it names the dialogue.
    if not found["dialogue"] and found["turn"]:
        found["dialogue"] = by_key.get("id")
    return {field: header for field, header in found.items() if header}


def text_headers(headers: Sequence[str]) -> list[str]:
    named = [header for header in headers if name_key(header[:40]) in _HEADERS["text"]]
    return [header for header in named if name_key(header) == "text"] or named


def is_header(cells: Sequence[str]) -> bool:
    return bool(text_headers(cells))

"""A labelling as lines of text, which any database can filter on.

There is a line ``TERM=VALUE`` for each use of a name, and a line for each origin.
"""

from collections.abc import Iterator

from apps.corpus import labels
from dialoom.state import spellings
from dialoom.text import fold


def facets_of(blob: labels.Blob) -> str:
    turns = labels.stored_turns(blob)
    origins = {turn.origin for turn in turns if turn.origin}
    lines = [*sorted(origins), *(line for turn in turns for line in _uses(turn))]
    return "\n{}\n".format("\n".join(lines)).replace("\0", " ")


def _uses(turn: labels.StoredTurn) -> Iterator[str]:
    for intent, slot, value, _start, _end, domain, _canonical in turn.frames or ():
        yield from (f"{term}=" for term in (intent, domain) if term)
        if slot:
            yield f"{slot}={fold(value or '')}"
    for slot, values in turn.change or ():
        yield f"{slot}={fold(spellings(values)[0]) if values else ''}"
    if turn.domain:
        yield f"{turn.domain}="
    for _, intent in turn.active_intent or ():
        yield f"{intent}="
    for _, slots in turn.requested or ():
        yield from (f"{slot}=" for slot in slots)


def using(term: int | None = None, value: str = "") -> str:
    """The text that facets contain if they use the term, the value, or the two together."""
    return (f"\n{term}=" if term else "=") + (f"{fold(value)}\n" if value else "")


def from_origin(origin: str) -> str:
    return f"\n{origin}\n"

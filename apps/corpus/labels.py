"""A dialogue's labels as they are stored: term ids for names, and state changes for states.

Each turn is a JSON array in the order of ``StoredTurn``'s fields, so new fields go at the end.
"""

import msgspec
from msgspec import Struct

from apps.projects.terms import Terms
from dialoom.dialogue import (
    Dialogue,
    Frame,
    Option,
    Origin,
    Ranking,
    ScoredFrame,
    State,
    Turn,
    Value,
)
from dialoom.state import Change, apply, changes

Blob = bytes | memoryview
_Frame = tuple[int | None, int | None, str | None, int | None, int | None, int | None, str | None]
_Option = tuple[str | None, float, str]


class _Ranking(Struct, array_like=True):
    frames: list[tuple[_Frame, float]]
    state: list[tuple[int, list[_Option]]]
    domain: list[tuple[int | None, float]]


class StoredTurn(Struct, array_like=True, omit_defaults=True):
    frames: list[_Frame] | None = None
    origin: Origin | None = None
    change: list[tuple[int, Value | None]] | None = None
    domain: int | None = None
    active_intent: list[tuple[int, int]] | None = None
    requested: list[tuple[int, list[int]]] | None = None
    graph: str | None = None
    checked: bool | None = None
    confidence: float | None = None
    ranking: _Ranking | None = None


stored_turns = msgspec.json.Decoder(list[StoredTurn]).decode


def encode(dialogue: Dialogue, terms: Terms) -> bytes:
    stored = []
    for turn, change in zip(dialogue.turns, changes(dialogue.turns), strict=True):
        row = StoredTurn(
            origin=turn.origin, graph=turn.graph, checked=turn.checked, confidence=turn.confidence
        )
        if turn.frames is not None:
            row.frames = [_pack_frame(frame, terms) for frame in turn.frames]
        if change is not None:
            row.change = [(terms.slot_id(key), value) for key, value in change.items()]
        if turn.domain is not None:
            row.domain = terms.id("domain", turn.domain)
        if turn.active_intent is not None:
            row.active_intent = [
                (terms.id("domain", domain), terms.id("intent", intent))
                for domain, intent in turn.active_intent.items()
            ]
        if turn.requested is not None:
            row.requested = [
                (terms.id("domain", domain), [terms.slot_id((domain, slot)) for slot in slots])
                for domain, slots in turn.requested.items()
            ]
        if turn.ranking is not None:
            row.ranking = _pack_ranking(turn.ranking, terms)
        stored.append(row)
    return msgspec.json.encode(stored)


def decode(labels: Blob, text: Dialogue, terms: Terms) -> Dialogue:
    """``text`` with the stored labels on it."""
    turns = []
    state: State = {}
    held: dict[int, Value] = {}
    for plain, row in zip(text.turns, stored_turns(labels), strict=True):
        turn = Turn(
            plain.speaker,
            plain.text,
            graph=row.graph,
            origin=row.origin,
            confidence=row.confidence,
            checked=row.checked,
            meta=plain.meta,
        )
        if row.frames is not None:
            turn.frames = [_unpack_frame(frame, terms) for frame in row.frames]
        if row.change is not None:
            turn.state = state = apply(state, _named_change(row.change, held, terms))
        if row.domain is not None:
            turn.domain = terms.name(row.domain)
        if row.active_intent is not None:
            turn.active_intent = {
                terms.name(domain): terms.name(intent) for domain, intent in row.active_intent
            }
        if row.requested is not None:
            turn.requested = {
                terms.name(domain): [terms.name(slot) for slot in slots]
                for domain, slots in row.requested
            }
        if row.ranking is not None:
            turn.ranking = _unpack_ranking(row.ranking, terms)
        turns.append(turn)
    return text.with_turns(turns)


def _named_change(
    stored: list[tuple[int, Value | None]], held: dict[int, Value], terms: Terms
) -> Change:
    """Updates ``held``. Of two slots that were merged, clearing one leaves the other's value."""
    change: Change = {}
    for term, value in stored:
        key = terms.slot_key(term)
        held.pop(term, None)
        if value is None:
            value = next((held[t] for t in reversed(held) if terms.slot_key(t) == key), None)
        else:
            held[term] = value
        change[key] = value
    return change


def _pack_frame(frame: Frame, terms: Terms) -> _Frame:
    intent = terms.id("intent", frame.intent) if frame.intent else None
    domain = terms.id("domain", frame.domain) if frame.domain else None
    slot = terms.id("label", frame.slot, domain or intent or 0) if frame.slot else None
    return intent, slot, frame.value, frame.start, frame.end, domain, frame.canonical


def _unpack_frame(frame: _Frame, terms: Terms) -> Frame:
    intent, slot, value, start, end, domain, canonical = frame
    return Frame(
        terms.name(intent) if intent else None,
        terms.name(slot) if slot else None,
        value,
        start,
        end,
        terms.name(domain) if domain else None,
        canonical,
    )


def _pack_ranking(ranking: Ranking, terms: Terms) -> _Ranking:
    return _Ranking(
        [(_pack_frame(scored.frame, terms), scored.score) for scored in ranking.frames],
        [
            (terms.slot_id((domain, slot)), [(o.value, o.score, o.source) for o in options])
            for domain, slots in ranking.state.items()
            for slot, options in slots.items()
        ],
        [(terms.id("domain", o.value) if o.value else None, o.score) for o in ranking.domain],
    )


def _unpack_ranking(stored: _Ranking, terms: Terms) -> Ranking:
    ranking = Ranking(
        frames=[ScoredFrame(_unpack_frame(frame, terms), score) for frame, score in stored.frames],
        domain=[Option(terms.name(term) if term else None, score) for term, score in stored.domain],
    )
    for term, options in stored.state:
        domain, slot = terms.slot_key(term)
        ranking.state.setdefault(domain, {})[slot] = [Option(*option) for option in options]
    return ranking

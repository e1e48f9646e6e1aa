"""Dialogues in formats whose records are single utterances."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from dialoom.dialogue import Dialogue, Frame, Turn
from dialoom.errors import InputError
from dialoom.formats.base import Record, with_unique_ids
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.spans import intents_and_spans
from dialoom.formats.speakers import SPEAKERS, SPLITS, speaker_key
from dialoom.validation import MAX_TURNS

_BREAK = re.compile(r"[^\S ]")


def examples(
    dialogues: Iterable[Dialogue], report: Report, *, rich: bool = False
) -> Iterator[tuple[Turn, str, list[Frame]]]:
    """User turns to train on, each with its intents joined by ``+``, and its spans."""
    for dialogue in dialogues:
        for turn in dialogue.turns:
            if turn.speaker != "user":
                report.dropped("system turns")
            elif not any(frame.intent for frame in turn.frames or ()):
                report.dropped("turns without an intent")
            else:
                intents, spans = intents_and_spans(turn, report, overlaps=False, rich=rich)
                yield turn, "+".join(intents), spans


def on_one_line(text: str) -> str:
    return _BREAK.sub(" ", text).strip()


def placed(
    dialogues: Iterable[Dialogue], report: Report, id_field: str = "dialogue_id"
) -> Iterator[tuple[Turn, Record]]:
    """Each turn, with the fields that ``place`` needs to put it back into its dialogue."""
    for name, dialogue in with_unique_ids(dialogues, report):
        for number, turn in enumerate(dialogue.turns):
            fields: Record = {}
            if len(dialogue.turns) > 1:
                fields = {"dialogue_id": name, "turn": number, "speaker": turn.speaker}
            elif dialogue.id is not None:
                fields[id_field] = name
            if turn.speaker != "user":
                fields["speaker"] = turn.speaker
            if dialogue.split:
                fields["split"] = dialogue.split
            yield turn, fields


def place(turn: Turn, fields: Record, own_id: Any, source: Source) -> tuple[Dialogue, bool]:
    """The turn as a dialogue, and whether it may be part of a longer one.

    What this understands of ``fields`` is taken out of them.
    """
    dialogue = Dialogue(turns=[turn])
    is_part = fields.get("dialogue_id") is not None
    if is_part:
        fields.pop("turn", None)
    name = fields.pop("dialogue_id", own_id)
    dialogue.id = None if name is None else str(name)
    if speaker := SPEAKERS.get(speaker_key(fields.get("speaker"))):
        turn.speaker = speaker
        del fields["speaker"]
    elif fields.get("speaker"):
        source.note("Turns of unknown speakers, taken for the user's", str(fields["speaker"]))
    if split := SPLITS.get(str(fields.get("split")).lower()):
        dialogue.split = split
        del fields["split"]
    return dialogue, is_part


def regrouped(pieces: Iterable[tuple[Dialogue, bool]], source: Source) -> Iterator[Dialogue]:
    """Join neighbours with the same id, if each is marked as part of a dialogue."""
    current: Dialogue | None = None
    began = None
    for piece, is_part in pieces:
        if current and is_part and piece.id == current.id:
            current.turns += piece.turns
            if len(current.turns) > MAX_TURNS:
                raise InputError(f"the dialogue has more than {MAX_TURNS:,} turns")
            continue
        reached = source.place
        if current:
            source.place = began
            yield current
            source.place = reached
        current, began = (piece, reached) if is_part else (None, None)
        if not is_part:
            yield piece
    if current:
        source.place = began
        yield current

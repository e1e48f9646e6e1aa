"""What makes a dialogue acceptable, whichever door it comes in by."""

from dialoom.dialogue import Dialogue, Frame, State, Turn
from dialoom.errors import InputError
from dialoom.state import flatten, spellings

MAX_TURNS = 5_000
MAX_TURN_LENGTH = 100_000
MAX_FRAMES = 10_000
MAX_NAME_LENGTH = 200
MAX_ID_LENGTH = 500


def validate(dialogue: Dialogue) -> None:
    """Raise an ``InputError`` that names the first faulty turn, counting from 0."""
    if not dialogue.turns:
        raise InputError("the dialogue has no turns")
    if len(dialogue.turns) > MAX_TURNS:
        raise InputError(f"the dialogue has more than {MAX_TURNS:,} turns")
    for what, name in (("id", dialogue.id), ("annotator", dialogue.annotator)):
        if name and (len(name) > MAX_ID_LENGTH or "\0" in name):
            raise InputError(f"the {what} has a NUL or more than {MAX_ID_LENGTH} characters")
    if dialogue.goal:
        try:
            _validate_state(dialogue.goal.state)
            _validate_state(dialogue.goal.fallback)
        except InputError as error:
            raise error.at(place="goal") from None
    for index, turn in enumerate(dialogue.turns):
        try:
            _validate_turn(turn)
        except InputError as error:
            raise error.at(place=f"turn {index}") from None


def _validate_turn(turn: Turn) -> None:
    if len(turn.text) > MAX_TURN_LENGTH:
        raise InputError(f"the text is longer than {MAX_TURN_LENGTH:,} characters")
    if turn.confidence is not None and not 0 <= turn.confidence <= 1:
        raise InputError(f"confidence {turn.confidence} is not between 0 and 1")
    if turn.frames:
        if len(turn.frames) > MAX_FRAMES:
            raise InputError(f"the turn has more than {MAX_FRAMES:,} frames")
        for frame in turn.frames:
            _validate_frame(frame, turn.text)
    if turn.state and turn.speaker != "user":
        raise InputError("only a user's turn has a state")
    _validate_state(turn.state)
    validate_names(turn.domain)
    for domain, intent in (turn.active_intent or {}).items():
        validate_names(domain, intent)
    for domain, slots in (turn.requested or {}).items():
        validate_names(domain, *slots)


def _validate_frame(frame: Frame, text: str) -> None:
    if frame.intent is None and frame.slot is None:
        raise InputError("a frame needs an intent or a slot")
    validate_names(frame.intent, frame.slot, frame.domain)
    if (frame.start is None) != (frame.end is None):
        raise InputError("a span needs both start and end")
    if frame.span and not 0 <= frame.span[0] < frame.span[1] <= len(text):
        raise InputError(
            f"span {frame.start}-{frame.end} is empty or outside its text of {len(text)} characters"
        )


def _validate_state(state: State | None) -> None:
    validate_names(*state or ())
    for (domain, slot), value in flatten(state).items():
        validate_names(domain, slot)
        if not value or not all(spellings(value)):
            raise InputError(f"{domain} {slot} has an empty value; leave an unset slot out")


def validate_names(*names: str | None) -> None:
    for name in names:
        if name is not None and (not 0 < len(name) <= MAX_NAME_LENGTH or "\0" in name):
            raise InputError(
                f"a name has 1 to {MAX_NAME_LENGTH} characters and no NUL, unlike {name[:40]!r}"
            )

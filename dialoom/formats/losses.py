"""What a conversion drops. A format declares the parts that it holds; the rest is counted here."""

from collections.abc import Callable, Iterable, Iterator
from enum import Flag, auto

from dialoom.dialogue import Dialogue, Frame, Turn
from dialoom.formats.report import Report
from dialoom.state import flatten


class Part(Flag):
    ID = auto()
    GOAL = auto()
    SPLIT = auto()
    ANNOTATOR = auto()
    META = auto()
    GROUPING = auto()
    SPEAKER = auto()
    FRAMES = auto()
    """A format that holds only some frames reports the others itself."""
    NO_FRAMES = auto()
    """The difference between "not annotated" and "annotated, nothing there"."""
    FRAME_DOMAIN = auto()
    CANONICAL = auto()
    STATE = auto()
    ALTERNATIVES = auto()
    DOMAIN = auto()
    ACTIVE_INTENT = auto()
    REQUESTED = auto()
    GRAPH = auto()
    PROVENANCE = auto()
    RANKING = auto()


EVERYTHING = ~Part(0)
CONVERSATION = Part.ID | Part.GROUPING | Part.SPEAKER
UNANNOTATED_MARKS = '"not annotated" marks (such turns look annotated with nothing)'

_Count = Callable[[Dialogue], int]


def _turns(has: Callable[[Turn], object]) -> _Count:
    return lambda dialogue: sum(1 for turn in dialogue.turns if has(turn))


def _frames(has: Callable[[Frame], object]) -> _Count:
    return lambda dialogue: sum(
        1 for turn in dialogue.turns for frame in turn.frames or () if has(frame)
    )


def _has_alternatives(turn: Turn) -> bool:
    return any(isinstance(value, list) and len(value) > 1 for value in flatten(turn.state).values())


# Each part's wording, its count, and the part without which it is not worth a line of its own.
_PARTS: dict[Part, tuple[str, _Count, Part]] = {
    part: (wording, count, needs)
    for needs, rows in {
        Part(0): [
            (Part.ID, "dialogue ids", lambda dialogue: dialogue.id is not None),
            (Part.GOAL, "goals", lambda dialogue: dialogue.goal is not None),
            (Part.SPLIT, "dialogues' splits", lambda dialogue: dialogue.split is not None),
            (Part.ANNOTATOR, "annotators' names", lambda dialogue: dialogue.annotator is not None),
            (
                Part.GROUPING,
                "the grouping of turns into dialogues",
                lambda dialogue: len(dialogue.turns) > 1,
            ),
            (
                Part.SPEAKER,
                "the speaker of system turns",
                _turns(lambda turn: turn.speaker != "user"),
            ),
            (Part.FRAMES, "frames", _frames(lambda frame: True)),
            (Part.STATE, "states", _turns(lambda turn: turn.state is not None)),
            (Part.DOMAIN, "active domains", _turns(lambda turn: turn.domain)),
            (Part.ACTIVE_INTENT, "active intents", _turns(lambda turn: turn.active_intent)),
            (Part.REQUESTED, "lists of requested slots", _turns(lambda turn: turn.requested)),
            (Part.GRAPH, "graphs", _turns(lambda turn: turn.graph is not None)),
            (
                Part.PROVENANCE,
                "turns' origins and confidences",
                _turns(
                    lambda turn: (
                        turn.origin or turn.confidence is not None or turn.checked is not None
                    )
                ),
            ),
            (Part.RANKING, "ranked alternatives", _turns(lambda turn: turn.ranking)),
        ],
        Part.FRAMES: [
            (
                Part.NO_FRAMES,
                UNANNOTATED_MARKS,
                _turns(lambda turn: turn.frames is None),
            ),
            (Part.FRAME_DOMAIN, "frames' domains", _frames(lambda frame: frame.domain)),
            (
                Part.CANONICAL,
                "canonical values",
                _frames(lambda frame: frame.canonical is not None),
            ),
        ],
        Part.STATE: [
            (Part.ALTERNATIVES, "alternative values from states", _turns(_has_alternatives)),
        ],
    }.items()
    for part, wording, count in rows
}


def counting_losses(
    dialogues: Iterable[Dialogue], holds: Part, own_meta: str, report: Report
) -> Iterator[Dialogue]:
    lost = [
        (wording, count)
        for part, (wording, count, needs) in _PARTS.items()
        if part not in holds and needs in holds
    ]
    for dialogue in dialogues:
        for wording, count in lost:
            report.dropped(wording, int(count(dialogue)))
        if Part.META not in holds:
            metas = [dialogue.meta, *(turn.meta for turn in dialogue.turns)]
            foreign = sum(key != own_meta for meta in metas for key in meta or ())
            report.dropped("entries of meta", foreign)
        yield dialogue

"""A turn's labels in the form in which the benchmark compares them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from dialoom import Turn
from dialoom.dialogue import Value
from dialoom.state import SlotKey, equivalent, flatten
from dialoom.text import fold


class Mark(NamedTuple):
    """A frame, with its value folded."""

    intent: str
    slot: str
    value: str
    span: tuple[int, int] | None


@dataclass(frozen=True)
class Labels:
    frames: frozenset[Mark]
    state: dict[SlotKey, Value]
    """Cumulative."""

    @classmethod
    def of(cls, turn: Turn) -> Self:
        frames = frozenset(
            Mark(frame.intent or "", frame.slot or "", fold(frame.value or ""), frame.span)
            for frame in turn.frames or ()
        )
        return cls(frames, flatten(turn.state))


@dataclass(frozen=True)
class Effect:
    """One thing that a line on screen shows: a frame added or removed, or a slot set."""

    add: Mark | None = None
    remove: Mark | None = None
    setting: tuple[SlotKey, str | None] | None = None
    linked: bool = False


def applied(labels: Labels, effects: list[Effect]) -> Labels:
    frames = labels.frames - {effect.remove for effect in effects}
    state = {**labels.state, **dict(effect.setting for effect in effects if effect.setting)}
    return Labels(
        frames | {effect.add for effect in effects if effect.add},
        {key: value for key, value in state.items() if value is not None},
    )


class Gap(NamedTuple):
    missing: frozenset[Mark]
    surplus: frozenset[Mark]
    slots: frozenset[SlotKey]

    @classmethod
    def between(cls, held: Labels, true: Labels) -> Self:
        keys = held.state.keys() | true.state.keys()
        slots = (key for key in keys if not equivalent(held.state.get(key), true.state.get(key)))
        return cls(true.frames - held.frames, held.frames - true.frames, frozenset(slots))

    @property
    def size(self) -> int:
        return sum(map(len, self))

"""Task-oriented dialogue data as a plain library: no Django, no torch."""

from typing import TYPE_CHECKING, Any

from dialoom.dialogue import Dialogue, Frame, Goal, Turn
from dialoom.errors import DialoomError, InputError

if TYPE_CHECKING:
    from dialoom.formats import read, write

__all__ = ["Dialogue", "DialoomError", "Frame", "Goal", "InputError", "Turn", "read", "write"]


def __getattr__(name: str) -> Any:
    """The formats load on first use, which keeps ``import dialoom`` quick."""
    if name in ("read", "write"):
        from dialoom import formats

        return getattr(formats, name)
    raise AttributeError(f"module 'dialoom' has no attribute {name!r}")

"""Task-oriented dialogue data as a plain library: no Django, no torch."""

from dialoom.dialogue import Dialogue, Frame, Goal, Turn
from dialoom.errors import DialoomError, InputError

__all__ = ["Dialogue", "DialoomError", "Frame", "Goal", "InputError", "Turn"]

"""MultiWOZ 2.0, 2.1 and 2.3: ``{id: {goal, log}}``, or a list of such dialogues."""

from dialoom.formats.multiwoz.format import MultiWoz

__all__ = ["MultiWoz"]

"""A 200-turn dialogue with a 10,000-row KB, for timing keys alone."""

from collections.abc import Iterable
from itertools import islice, product
from typing import Any

from bench.effort.screen import Screen
from dialoom import Dialogue

TURNS = 200
ROWS = 10_000
_KEYS = ("Enter", "ArrowRight", "1", "Enter", "Control+z", ".", "Escape", "Shift+ArrowRight")


def long_dialogue(dialogues: Iterable[Dialogue]) -> Dialogue:
    turns = (turn.unlabelled() for dialogue in dialogues for turn in dialogue.turns)
    return Dialogue(id="long", turns=list(islice(turns, TURNS)), split="test")


def large_table(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Copies of real rows, each under a name of its own."""
    words = sorted({word for row in rows for word in row["name"].split()})
    names = (" ".join(pair) for pair in product(words, repeat=2))
    more = ({**rows[at % len(rows)], "name": name} for at, name in enumerate(names))
    return [*rows, *islice(more, ROWS - len(rows))]


def press_keys(screen: Screen) -> None:
    """Accepts, selects, picks, undoes, marks and searches, at places all through the dialogue."""
    for _ in range(12):
        for key in (*_KEYS, "Escape", *"re ca", "Enter", "Escape", *["ArrowDown"] * 4):
            screen.press(key)
            screen.settle()

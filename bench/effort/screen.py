"""The editor as the simulated annotator sees and touches it. Every action goes on the meter."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from bench.effort.browser import drag_over
from bench.effort.labels import Effect, Mark
from bench.effort.pricing import Meter
from dialoom.text import fold

_READ = Path(__file__).with_name("screen.js").read_text().partition("\n")[2].rstrip(";\n")
_SHIFTED = set('~!@#$%^&*()_+{}|:"<>?')


@dataclass
class View:
    turn: int
    chips: list[Effect]
    choices: list[list[Effect]]
    """A row that is out of sight has no effects."""
    row: int
    """The row that Enter picks, or -1."""


def _effect(shown: dict[str, Any]) -> Effect:
    if shown["kind"] == "set":
        setting = (shown["domain"], shown["slot"]), shown["value"]
        return Effect(setting=setting, linked=shown["linked"])
    span = shown["span"] and tuple(shown["span"])
    frame = Mark(shown["intent"], shown["slot"], fold(shown["value"]), span)
    if shown["kind"] == "add":
        return Effect(add=frame, linked=shown["linked"])
    return Effect(remove=frame, linked=shown["linked"])


class Screen:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.meter = Meter()
        self.log: list[str] = []

    def settle(self) -> None:
        """Waits for the server's help to arrive, as a person does while they think."""
        self.page.wait_for_function("""!document.querySelector('[data-busy="true"]')""")

    def title(self) -> str:
        self.look()
        return self.page.locator(".editor-bar h1").inner_text()

    def look(self) -> View:
        shown = self.page.wait_for_function(_READ).json_value()
        if not shown["whole"]:
            raise RuntimeError(f"some labels of turn {shown['turn']} are out of sight")
        return View(
            shown["turn"],
            [_effect(chip) for chip in shown["chips"]],
            [[_effect(effect) for effect in row] for row in shown["choices"]],
            shown["row"],
        )

    def press(self, *chords: str) -> None:
        """A modifier costs a key of its own."""
        for chord in chords:
            self.meter.keys(len(chord.split("+")))
            self.log.append(chord)
            self.page.keyboard.press(chord)

    def type(self, text: str) -> None:
        self.meter.keys(sum(1 + (letter.isupper() or letter in _SHIFTED) for letter in text))
        self.log.append(repr(text))
        self.page.keyboard.type(text)

    def drag(self, start: int, end: int) -> None:
        self.meter.clicks(2)
        self.log.append("drag")
        drag_over(self.page.locator(".turn.current .utterance"), start, end)

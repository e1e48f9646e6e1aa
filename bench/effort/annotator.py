"""A simulated annotator who knows the true labels, and corrects each turn by a fixed habit.

It never tries a key for free: what it types follows from the label that it wants, and it reads the
list after each letter.
"""

import re
from collections.abc import Callable
from math import inf

from bench.effort.labels import Effect, Gap, Labels, Mark, applied
from bench.effort.screen import Screen, View
from dialoom.dialogue import REQUESTED, Value
from dialoom.state import SlotKey, equivalent, preferred
from dialoom.text import fold

LETTERS = 2
"""Typed of each word at first."""
NEAR = 2
"""A row this far down is reached with the arrows. For one further down, typing goes on."""
KEYS_PER_FAULT = 7
"""About what it costs to fix one more label, thought included."""
MOST_EDITS = 20

Wanted = Callable[[Gap], bool]


class Annotator:
    """Corrects one turn. ``before`` is the state that the earlier turns left."""

    def __init__(
        self, screen: Screen, text: str, before: dict[SlotKey, Value], true: Labels
    ) -> None:
        self.screen, self.text, self.true = screen, text, true
        self.before = Labels(frozenset(), before)

    def held(self, view: View) -> Labels:
        return applied(self.before, view.chips)

    def correct(self) -> None:
        for _ in range(MOST_EDITS):
            view = self.screen.look()
            gap = Gap.between(self.held(view), self.true)
            if not gap.size:
                break
            self.screen.meter.think()
            self._edit(view, gap)
        self.screen.meter.think()
        self.screen.press("Enter")

    def _edit(self, view: View, gap: Gap) -> None:
        """Additions come first, since they often displace what is wrong."""
        if gap.missing:
            if not self._pick(view, lambda left: len(left.missing) < len(gap.missing)):
                self._add(min(gap.missing, key=lambda mark: (mark.span or (inf,), mark[:3])))
        elif self._pick(view, lambda _: True):
            return
        elif gap.surplus:
            changes = {chip.setting[0] for chip in view.chips if chip.setting}
            chip = view.chips.index(Effect(add=min(gap.surplus, key=repr)))
            self._delete(view, chip, alone=bool(changes - gap.slots))
        else:
            self._set(view, min(gap.slots))

    def _pick(self, view: View, wanted: Wanted, *, typed: bool = False, reach: int = 99) -> bool:
        """Takes the row in sight that does the most good for its keys, if any is wanted."""
        held, ways = self.held(view), []
        faults = Gap.between(held, self.true).size
        for row, effects in enumerate(view.choices[: reach + 1]):
            arrows = ["ArrowDown"] * (row - view.row)
            decision = [effect for effect in effects if not effect.linked]
            by_arrows = [([*arrows, "Enter"], effects), ([*arrows, "Shift+Enter"], decision)]
            for keys, done in by_arrows if typed else [([str(row + 1)], effects)]:
                left = Gap.between(applied(held, done), self.true)
                if left.size < faults and wanted(left):
                    cost = sum(len(key.split("+")) for key in keys) + KEYS_PER_FAULT * left.size
                    ways.append((cost, keys))
        if ways:
            self.screen.press(*min(ways)[1])
        return bool(ways)

    def _search(self, query: str, wanted: Wanted) -> bool:
        """Types until the wanted row is near the top. Gives up once nothing matches."""
        # On an empty line a digit would pick a row.
        for letter in f" {query}" if query[:1].isdigit() else query:
            self.screen.type(letter)
            view = self.screen.look()
            if self._pick(view, wanted, typed=True, reach=NEAR):
                return True
            if view.row < 0 and letter != " " and "=" not in query:
                break
        return self._pick_or_leave(wanted)

    def _add(self, frame: Mark) -> None:
        def wanted(left: Gap) -> bool:
            return frame not in left.missing

        slot, intent = _names(frame.slot), _names(frame.intent)
        said = self.text[slice(*frame.span)] if frame.span else ""
        value = [] if frame.value in (REQUESTED, fold(said)) else _ends(frame.value)
        words = [*_ends(said), *value, *slot] if said else [*slot, *value]
        if self._search(_starts(*words, *(intent if slot else intent[::-1])), wanted):
            return
        if slot and self._search(f"{_starts(*_ends(said), *slot, *intent)}={frame.value}", wanted):
            return
        # The way that always works: mark the words, then give every name in full.
        if frame.span:
            self.screen.drag(*frame.span)
        self.screen.type(f"{frame.intent} {frame.slot}={frame.value}".rstrip("= "))
        self._pick_or_leave(wanted)

    def _set(self, view: View, key: SlotKey) -> None:
        def wanted(left: Gap) -> bool:
            return key not in left.slots

        changed = [chip.setting and chip.setting[0] for chip in view.chips]
        value = self.true.state.get(key)
        if key in changed and equivalent(value, self.before.state.get(key)):
            self._delete(view, changed.index(key), alone=True)
            return
        text = fold(preferred(value)) if value else "none"
        label = [*_names(key[1]), *_names(key[0])]
        if self._search(_starts(*_ends(text), *label), wanted):
            return
        if not self._search(f"{_starts(*label)}={text}", wanted):
            self.screen.type(f"{key[0]} {key[1]}={text}")
            self._pick_or_leave(wanted)

    def _pick_or_leave(self, wanted: Wanted) -> bool:
        found = self._pick(self.screen.look(), wanted, typed=True)
        if not found:
            self.screen.press("Escape")
            self.screen.meter.think()  # About what to try instead.
        return found

    def _delete(self, view: View, chip: int, *, alone: bool) -> None:
        forth, back = ["ArrowRight"] * (chip + 1), ["ArrowLeft"] * (len(view.chips) - chip)
        self.screen.press(*min(forth, back, key=len), "Shift+Delete" if alone else "Delete")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:(?<=\d)[:.,]\d+)*", text.lower())


def _names(name: str) -> list[str]:
    return _words(re.sub(r"([a-z])([A-Z])", r"\1 \2", name))


def _ends(text: str) -> list[str]:
    """The first and last words, which is how the editor finds a phrase."""
    words = _words(text)
    return words[:1] + words[1:][-1:]


def _starts(*words: str) -> str:
    return " ".join(word if word[0].isdigit() else word[:LETTERS] for word in words)

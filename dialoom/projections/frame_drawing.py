"""Drawing frames as their ARMILU graph, and editing them there.

A slot's node, its name node and their words are one box, since they are one value. Ids count
frames: ``i3`` is the intent whose first frame is number 3, ``v3`` is that frame's value, and
``oi3`` and ``ov3`` are the arrows that lead to them.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from dialoom.dialogue import DONTCARE, REQUESTED, Frame
from dialoom.errors import InputError
from dialoom.projections import armilu
from dialoom.projections.armilu import AND, EMPTY, NO_INTENT, intent_groups, is_bare
from dialoom.projections.drawing import (
    Add,
    Arrow,
    Box,
    Connect,
    Delete,
    Drawing,
    Edit,
    Reconnect,
    Relabel,
)
from dialoom.projections.locate import locate, squeeze

TOP = "top"
_NEVER_SPANS = {REQUESTED, DONTCARE, "yes", "no", "none"}


def draw_frames(text: str, frames: Sequence[Frame]) -> Drawing:
    groups = intent_groups(frames)
    drawing = Drawing([] if len(groups) == 1 else [Box(TOP, "top", AND if groups else EMPTY)])
    for number, members in enumerate(groups, 1):
        intent = f"i{members[0]}"
        drawing.boxes.append(Box(intent, "intent", frames[members[0]].intent or NO_INTENT))
        if len(groups) > 1:
            drawing.arrows.append(Arrow(f"o{intent}", TOP, intent, f"op{number}"))
        for index in members:
            frame = frames[index]
            if not is_bare(frame):
                said = armilu.other_words(frame, text) or ""
                box = Box(f"v{index}", "span" if frame.span else "value", frame.value or "", said)
                drawing.boxes.append(box)
                drawing.arrows.append(Arrow(f"ov{index}", intent, f"v{index}", frame.slot or ""))
    return drawing


def edit_frames(text: str, frames: Sequence[Frame], edit: Edit) -> list[Frame]:
    editor = _Editor(text, frames)
    match edit:
        case Add(label, parent, _) if parent in (None, TOP):
            editor.added.append(Frame(_required(label, "intent")))
        case Add(label, str(parent), role):
            editor.attach(parent, editor.valued(Frame(slot=_required(role, "slot")), label))
        case Relabel(id, label):
            editor.relabel(id, label)
        case Delete(id):
            editor.delete(id.removeprefix("o"))
        case Connect(source, target, role):
            frame = frames[editor.value(target)]
            editor.attach(source, replace(frame, slot=role.strip() or frame.slot))
        case Reconnect(id, source, target) if id == f"o{target}":
            index = editor.value(target)
            if index not in editor.members(source):
                editor.delete(target)
                editor.attach(source, frames[index])
        case _:
            raise InputError("frames cannot take that shape: an intent has slots, a slot one value")
    return [frame for frame in [*editor.frames, *editor.added] if frame]


class _Editor:
    def __init__(self, text: str, frames: Sequence[Frame]) -> None:
        self._text = text
        self._before = frames
        self._intents = {f"i{members[0]}": members for members in intent_groups(frames)}
        self._values = {f"v{i}": i for i, frame in enumerate(frames) if not is_bare(frame)}
        self.frames: list[Frame | None] = list(frames)
        self.added: list[Frame] = []

    def members(self, id: str) -> list[int]:
        if id not in self._intents:
            raise InputError("a slot can only hang from an intent")
        return self._intents[id]

    def value(self, id: str) -> int:
        if id not in self._values:
            raise InputError("only a slot's value can be changed in this way")
        return self._values[id]

    def attach(self, intent: str, frame: Frame) -> None:
        first = self.members(intent)[0]
        sibling = self._before[first]
        if is_bare(sibling):
            self.frames[first] = None
        frame = replace(frame, intent=sibling.intent, domain=sibling.domain)
        if frame in self.frames:
            raise InputError("that intent already has this slot and value")
        self.added.append(frame)

    def relabel(self, id: str, label: str) -> None:
        if id in self._intents:
            for index in self._intents[id]:
                self.frames[index] = replace(self._before[index], intent=_required(label, "intent"))
            return
        index = self.value(id.removeprefix("o"))
        frame = self._before[index]
        if id in self._values:
            self.frames[index] = frame if label == frame.value else self.valued(frame, label)
        else:
            self.frames[index] = replace(frame, slot=_required(label, "slot"))

    def delete(self, id: str) -> None:
        if id == TOP:
            self.frames = []
        elif id in self._intents:
            for index in self._intents[id]:
                self.frames[index] = None
        else:
            index = self.value(id)
            frame = self._before[index]
            # Its intent is still in the drawing, so the last slot leaves a bare intent.
            was_last = frame.intent and self._intents.get(f"i{index}") == [index]
            self.frames[index] = Frame(frame.intent, domain=frame.domain) if was_last else None

    def valued(self, frame: Frame, label: str) -> Frame:
        """The frame with a new value, on that value's words if the turn has them.

        Otherwise an old span stays, which is how "noon" comes to mean 12:00.
        """
        value = label.strip() or None
        span = frame.span
        if value is None or value in _NEVER_SPANS:
            span = None
        elif not span or squeeze(self._text[span[0] : span[1]]) != squeeze(value):
            taken = [other.span for other in self._before if other.span]
            span = locate(self._text, [value], taken)[0] or span
        start, end = span or (None, None)
        return replace(frame, value=value, start=start, end=end, canonical=None)


def _required(label: str, what: str) -> str:
    if not label.strip():
        raise InputError(f"the {what} needs a name")
    return label.strip()

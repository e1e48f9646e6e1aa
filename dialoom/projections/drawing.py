"""A graph as boxes and arrows, and the edits that a person makes to such a drawing.

``frame_drawing`` draws and edits frames; ``penman_drawing`` does so for any Penman graph.
"""

from typing import Literal

from msgspec import Struct

MAX_DRAWN = 300
"""Boxes and arrows, each. A larger graph is edited as text."""


class Box(Struct, omit_defaults=True):
    id: str
    kind: Literal["top", "intent", "span", "value", "concept", "name", "constant"]
    label: str
    note: str = ""
    """A concept's variable, or a span's words where they differ from its value."""


class Arrow(Struct, omit_defaults=True):
    id: str
    source: str
    target: str
    role: str
    reentrant: bool = False
    """Whether the target is written out under another arrow."""


class Drawing(Struct):
    """Both lists are in the order of the text, so the first box is the top."""

    boxes: list[Box] = []
    arrows: list[Arrow] = []


class Add(Struct, tag="add", tag_field="op"):
    label: str
    parent: str | None = None
    role: str = ""


class Relabel(Struct, tag="relabel", tag_field="op"):
    id: str
    label: str


class Delete(Struct, tag="delete", tag_field="op"):
    """Takes with it whatever hangs from nothing else."""

    id: str


class Connect(Struct, tag="connect", tag_field="op"):
    source: str
    target: str
    role: str


class Reconnect(Struct, tag="reconnect", tag_field="op"):
    id: str
    source: str
    target: str


class MakeTop(Struct, tag="top", tag_field="op"):
    id: str


Edit = Add | Relabel | Delete | Connect | Reconnect | MakeTop

"""Reading the intents, slots and values out of an ARMILU graph. ``armilu`` shows its shape."""

import re
from collections.abc import Iterator

from msgspec import Struct

from dialoom.dialogue import REQUESTED, Frame
from dialoom.projections import armilu
from dialoom.projections.armilu import AND, EMPTY, NAME, NO_INTENT, TEXT, UNKNOWN
from dialoom.projections.penman_text import Edge, GraphError, Node, Place, parse, unquote
from dialoom.validation import MAX_FRAMES, MAX_NAME_LENGTH

_OPERAND = re.compile(r"op([0-9]{1,9})")


class NotFramesError(GraphError):
    """Well-formed Penman that says something which frames cannot."""


class Remark(Struct, frozen=True):
    message: str
    place: Place


class Statement(Struct):
    """A frame as the graph states it, so without offsets."""

    frame: Frame
    place: Place
    said: str | None = None
    """The words to look for in the utterance, if the frame has a span."""


class GraphReader:
    def __init__(self, graph: str) -> None:
        self._graph = graph
        top = parse(graph)
        self._variables = {node.variable for node in top.walk()}
        self.remarks: list[Remark] = []
        """Where the graph was understood, but the frames would write it otherwise."""
        self.statements = list(self._intents(top))
        if len(self.statements) > MAX_FRAMES:
            raise self._refusal(f"a turn holds at most {MAX_FRAMES:,} frames", top)

    def _intents(self, node: Node) -> Iterator[Statement]:
        if node.concept == AND:
            for edge in self._operands(node):
                if not isinstance(edge.target, Node):
                    raise self._refusal("expected an intent here, as in (i / Inform)", edge)
                yield from self._intents(edge.target)
        elif node.concept == EMPTY:
            if node.edges:
                raise self._refusal("empty stands for no frames; name an intent instead", node)
        else:
            named = node.concept != NO_INTENT
            intent = self._name(self._text(node.concept, node), node) if named else None
            if intent and not node.edges:
                yield Statement(Frame(intent), node.place)
            for edge in node.edges:
                yield self._argument(intent, edge)

    def _argument(self, intent: str | None, edge: Edge) -> Statement:
        if edge.role.endswith("-of") or "~" in edge.role:
            raise self._refusal("frames have no inverted or aligned roles", edge)
        slot = armilu.role_slot(edge.role)
        if slot is not None:
            self._name(slot, edge)
        elif intent is None:
            raise self._refusal("a frame needs an intent or a slot", edge)
        node = edge.target
        if isinstance(node, str):
            if not node.startswith('"'):
                self.remarks.append(Remark(f'read as "{node}"', edge.place))
            return Statement(Frame(intent, slot, self._constant(edge)), edge.place)
        if not node.edges:
            special = {EMPTY: None, UNKNOWN: REQUESTED}
            value = special.get(node.concept, self._text(node.concept, node))
            return Statement(Frame(intent, slot, value), edge.place)

        if self._text(node.concept, node) != (slot or armilu.NO_SLOT):
            message = f"the role :{edge.role} names the slot, so {node.concept} is not kept"
            self.remarks.append(Remark(message, node.place))
        parts: dict[str, str] = {}
        for part in node.edges:
            if part.role not in (NAME, TEXT) or part.role in parts:
                raise self._refusal("a slot takes one :name and one :text, and no other role", part)
            parts[part.role] = self._words(part) if part.role == NAME else self._constant(part)
        value = parts.get(NAME)
        return Statement(Frame(intent, slot, value), node.place, parts.get(TEXT, value))

    def _words(self, edge: Edge) -> str:
        node = edge.target
        if not isinstance(node, Node) or node.concept != NAME or not node.edges:
            raise self._refusal('expected the words here, as in (n / name :op1 "word")', edge)
        return " ".join(map(self._constant, self._operands(node)))

    def _operands(self, node: Node) -> list[Edge]:
        numbered: dict[int, Edge] = {}
        for edge in node.edges:
            operand = _OPERAND.fullmatch(edge.role)
            if not operand:
                raise self._refusal(f"{node.concept} takes only :op1, :op2 and so on", edge)
            if numbered.setdefault(int(operand[1]), edge) is not edge:
                raise self._refusal(f":{edge.role} is used twice in one node", edge)
        return [numbered[number] for number in sorted(numbered)]

    def _constant(self, edge: Edge) -> str:
        if isinstance(edge.target, Node):
            raise self._refusal("expected text in quotes here", edge)
        if edge.target in self._variables:
            raise self._refusal(f"frames cannot share the node {edge.target}", edge)
        return self._text(edge.target, edge)

    def _text(self, written: str, part: Node | Edge) -> str:
        if not written:
            raise self._refusal("this node needs a concept", part)
        if "~" in written.rpartition('"')[2]:
            raise self._refusal("frames have no alignments; put text with ~ in quotes", part)
        try:
            return unquote(written)
        except ValueError:
            raise self._refusal("unknown escape; write \\\\ for a backslash", part) from None

    def _name(self, name: str, part: Node | Edge) -> str:
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise self._refusal(f"a name must have 1 to {MAX_NAME_LENGTH} characters", part)
        return name

    def _refusal(self, cause: str, part: Node | Edge) -> NotFramesError:
        return NotFramesError(cause, self._graph, part.place)

"""Drawing any Penman graph, and editing it there.

Arrows point as they are written, so ``:ARG0-of`` stays ``:ARG0-of``. A node's id is its variable.
``a:2`` is the third role of node ``a``, and ``a:2:`` is that role's constant. A name node and its
words are one box.
"""

import re
from collections.abc import Iterator

from penman.models.amr import model as amr

from dialoom.errors import InputError
from dialoom.projections.armilu import NAME, NUMBER, name_parts
from dialoom.projections.drawing import (
    Add,
    Arrow,
    Box,
    Connect,
    Delete,
    Drawing,
    Edit,
    MakeTop,
    Reconnect,
    Relabel,
)
from dialoom.projections.penman_text import (
    MAX_DEPTH,
    Edge,
    GraphError,
    Node,
    Variables,
    is_symbol,
    parse,
    quote,
    write,
)

_KEYWORDS = {"+", "-", "imperative", "expressive", "interrogative"}
_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_WORD = re.compile(r'"([^"\\\s]+)"')


def draw_graph(graph: str) -> Drawing:
    """Raises ``GraphError`` on broken Penman. Text with nothing in it has an empty drawing."""
    return _Graph(graph).draw()


def edit_graph(graph: str, edit: Edit) -> str:
    """The graph's text after the edit. Variables, metadata and other roles stay as they were."""
    editable = _Graph(graph)
    editable.apply(edit)
    edited = editable.write()
    try:
        _Graph(edited)
    except GraphError as error:
        raise InputError(error.cause) from None
    return edited


class _Graph:
    def __init__(self, text: str) -> None:
        self.top = parse(text) if text.strip() else None
        self.heading = text[: self.top.place[0]] if self.top else ""
        self.nodes = {node.variable: node for node in self.top.walk()} if self.top else {}
        self.edges = {
            f"{node.variable}:{index}": (node, edge)
            for node in self.nodes.values()
            for index, edge in enumerate(node.edges)
        }
        # A new variable must not capture a constant that is spelled the same.
        atoms = (edge.target for _, edge in self.edges.values() if isinstance(edge.target, str))
        self.variables = Variables([*self.nodes, *(atom.partition("~")[0] for atom in atoms)])

    def draw(self) -> Drawing:
        drawing = Drawing()
        if self.top:
            self._draw(self.top, drawing)
        return drawing

    def _draw(self, node: Node, drawing: Drawing) -> None:
        if words := _words(node):
            drawing.boxes.append(Box(node.variable, "name", words, node.variable))
            return
        drawing.boxes.append(Box(node.variable, "concept", node.concept, node.variable))
        for index, edge in enumerate(node.edges):
            id = f"{node.variable}:{index}"
            target = self._target(edge)
            reentrant = target is not None and target is not edge.target
            box = target.variable if target else f"{id}:"
            drawing.arrows.append(Arrow(id, node.variable, box, edge.role, reentrant))
            if isinstance(edge.target, Node):
                self._draw(edge.target, drawing)
            elif not target:
                drawing.boxes.append(Box(box, "constant", edge.target))

    def apply(self, edit: Edit) -> None:
        match edit:
            case Add(label, None, _) if self.top is None:
                self.top = self._new_node(_concept(label))
            case Add(label, parent, role):
                edge = Edge(_role(role), self._new_target(_role(role), label))
                self._node(parent).edges.append(edge)
            case Relabel(id, label):
                self._relabel(id, label.strip())
            case Delete(id):
                self._delete(id)
            case Connect(source, target, role):
                self._connect(self._node(source), _role(role), self._node(target))
            case Reconnect(id, source, target):
                self._reconnect(id, self._node(source), target)
            case MakeTop(id):
                self._make_top(self._node(id))

    def write(self) -> str:
        """Write out each node that is still reached, where it was if that place is left."""
        if self.top is None:
            return ""
        placed = {node.variable for node in self.top.walk()}
        waiting = list(self.top.walk())
        for node in waiting:
            for edge in node.edges:
                target = self._target(edge)
                if target and target.variable not in placed:
                    edge.target = target
                    waiting += _adopt(target, placed)
        if _depth(self.top) > MAX_DEPTH:
            raise InputError(f"nodes would be nested more than {MAX_DEPTH} deep")
        return self.heading + write(self.top)

    def _relabel(self, id: str, label: str) -> None:
        if id in self.nodes and _words(self.nodes[id]):
            self.nodes[id].edges = _name(label)
        elif id in self.nodes:
            self.nodes[id].concept = _concept(label)
        elif id in self.edges:
            self.edges[id][1].role = _role(label)
        else:
            _, edge = self._edge(id.removesuffix(":"))
            edge.target = label if _is_constant(label) else _string(label)

    def _delete(self, id: str) -> None:
        if id not in self.nodes:
            source, edge = self._edge(id.removesuffix(":"))
            source.edges.remove(edge)
            return
        doomed = self.nodes[id]
        for node in self.nodes.values():
            node.edges = [edge for edge in node.edges if self._target(edge) is not doomed]
        if doomed is self.top:
            self.top = None

    def _connect(self, source: Node, role: str, target: Node) -> None:
        if any(edge.role == role and self._target(edge) is target for edge in source.edges):
            raise InputError(f":{role} already leads from {source.variable} to {target.variable}")
        source.edges.append(Edge(role, target.variable))

    def _reconnect(self, id: str, source: Node, target: str) -> None:
        old_source, edge = self._edge(id)
        old_target = self._target(edge)
        if target != (old_target.variable if old_target else f"{id}:"):
            edge.target = self._node(target).variable
        if source is not old_source:
            old_source.edges.remove(edge)
            source.edges.append(edge)
            if source not in self._reached():
                raise InputError("that would cut these nodes off from the top")
            if isinstance(edge.target, Node) and source in edge.target.walk():
                edge.target = edge.target.variable

    def _make_top(self, top: Node) -> None:
        """Turn round each arrow on the way down to the new top, which keeps the meaning."""
        homes = {edge.target: (node, edge) for node, edge in self.edges.values()}
        self.top = child = top
        while child in homes:
            parent, edge = homes[child]
            parent.edges.remove(edge)
            role, tilde, alignment = edge.role.partition("~")
            child.edges.append(Edge(amr.invert_role(f":{role}")[1:] + tilde + alignment, parent))
            child = parent

    def _reached(self) -> set[Node]:
        waiting = [self.top] if self.top else []
        reached = set(waiting)
        for node in waiting:
            fresh = {target for edge in node.edges if (target := self._target(edge))} - reached
            reached |= fresh
            waiting += fresh
        return reached

    def _new_target(self, role: str, label: str) -> Node | str:
        label = label.strip()
        if role == NAME and label != NAME:
            return self._new_node(NAME, _name(label))
        if _is_constant(label):
            return label
        return self._new_node(label) if is_symbol(label) else _string(label)

    def _new_node(self, concept: str, edges: list[Edge] | None = None) -> Node:
        node = self.variables.node(concept, edges or ())
        self.nodes[node.variable] = node
        return node

    def _target(self, edge: Edge) -> Node | None:
        if isinstance(edge.target, Node):
            return edge.target
        return self.nodes.get(edge.target.partition("~")[0])

    def _node(self, id: str | None) -> Node:
        if id is None or id not in self.nodes:
            raise InputError("choose a node with a variable; a constant has no roles of its own")
        return self.nodes[id]

    def _edge(self, id: str) -> tuple[Node, Edge]:
        if id not in self.edges:
            raise InputError("that part is no longer in the graph")
        return self.edges[id]


def _adopt(top: Node, placed: set[str]) -> Iterator[Node]:
    """Place a loose node and what is written under it, but refer to what is placed already."""
    waiting = [top]
    placed.add(top.variable)
    for node in waiting:
        for edge in node.edges:
            if isinstance(edge.target, Node) and edge.target.variable in placed:
                edge.target = edge.target.variable
            elif isinstance(edge.target, Node):
                placed.add(edge.target.variable)
                waiting.append(edge.target)
        yield node


def _depth(top: Node) -> int:
    level, depth = [top], 0
    while level:
        level = [e.target for node in level for e in node.edges if isinstance(e.target, Node)]
        depth += 1
    return depth


def _words(node: Node) -> str:
    """The words of a name node, if they are all that it holds."""
    words = []
    for number, edge in enumerate(node.edges, 1):
        word = isinstance(edge.target, str) and _WORD.fullmatch(edge.target)
        if node.concept != NAME or edge.role != f"op{number}" or not word:
            return ""
        words.append(word[1])
    return " ".join(words)


def _is_constant(label: str) -> bool:
    return label in _KEYWORDS or bool(NUMBER.fullmatch(label) or _STRING.fullmatch(label))


def _filled(label: str) -> str:
    if not label.strip():
        raise InputError("the node needs a label")
    return label.strip()


def _string(label: str) -> str:
    return quote(_filled(label))


def _name(label: str) -> list[Edge]:
    return name_parts(" ".join(_filled(label.strip('"')).split()))


def _concept(label: str) -> str:
    label = _filled(label)
    return label if _is_aligned_symbol(label) or _STRING.fullmatch(label) else quote(label)


def _role(label: str) -> str:
    role = label.strip().removeprefix(":")
    if not _is_aligned_symbol(role):
        raise InputError('a role is one word without ( ) / : or ", such as ARG0')
    return role


def _is_aligned_symbol(label: str) -> bool:
    return is_symbol(label.partition("~")[0])

"""Penman text, read strictly into a tree that knows where its parts were written.

``penman`` is forgiving: it merges nodes that share a variable, ignores text after the graph and
only logs a missing value. Each of those is an error here, with its line and column.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import penman
from msgspec import Struct
from penman._lexer import lex  # the only part of penman that reports positions

from dialoom.errors import InputError

MAX_GRAPH_LENGTH = 2_000_000
MAX_DEPTH = 100

Place = tuple[int, int]
"""Start and end in the graph's text, in code points."""

_SYMBOL = re.compile(r'[^\s\x00-\x1f"()/:~#][^\s\x00-\x1f"()/:~]*')
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_ATOMS = ("SYMBOL", "STRING")


class GraphError(InputError):
    """A fault at one place in a graph's text. Lines and columns count from 1."""

    def __init__(self, cause: str, graph: str, where: Place) -> None:
        self.start, self.end = where
        self.line = graph.count("\n", 0, self.start) + 1
        self.column = self.start - graph.rfind("\n", 0, self.start)
        super().__init__(cause, place=f"line {self.line}, column {self.column}")


class Edge(Struct, eq=False):
    role: str
    """As written, without the colon."""
    target: "Node | str"
    """A node, or as written: a constant, or the variable of a node elsewhere."""
    place: Place = (0, 0)


class Node(Struct, eq=False):
    variable: str
    concept: str
    """As written, so with its quotes if it has any. Empty in a node such as ``(a)``."""
    edges: list[Edge] = []
    place: Place = (0, 0)

    def walk(self) -> Iterator["Node"]:
        """This node and those below it, in the order of the text."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += [e.target for e in reversed(node.edges) if isinstance(e.target, Node)]


class Variables:
    """Hands out unused variables: ``d``, ``d2``, ``d3`` for concepts that begin with d."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._counts: Counter[str] = Counter()

    def node(self, concept: str, edges: Iterable[Edge] = ()) -> Node:
        initial = re.search("[a-z]", concept.lower())
        letter = initial[0] if initial else "x"
        while True:
            count = self._counts[letter] = self._counts[letter] + 1
            variable = f"{letter}{count}" if count > 1 else letter
            if variable not in self._taken:
                return Node(variable, concept, list(edges))


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    column: int
    indent: int

    @property
    def place(self) -> Place:
        return self.start, self.end


def check_graph(text: str) -> None:
    """Raise a ``GraphError`` unless ``text`` is exactly one well-formed graph."""
    parse(text)


def parse(text: str) -> Node:
    """The top node. What precedes it, ``text[:top.place[0]]``, is comments and metadata."""
    if len(text) > MAX_GRAPH_LENGTH:
        raise GraphError(f"the graph is longer than {MAX_GRAPH_LENGTH:,} characters", text, (0, 0))
    tokens = list(_tokens(text))
    _check_syntax(text, tokens)
    tree = penman.parse(text)
    # A tree's nodes and edges come in the same order as the brackets and roles that open them.
    places = (
        _head(tokens, i) for i, token in enumerate(tokens) if token.kind in ("LPAREN", "ROLE")
    )
    return _placed(tree.node, places)


def write(node: Node, depth: int = 1) -> str:
    """One role a line, except that a name stays on the line of what it names."""
    parts = [f"({node.variable} / {node.concept}" if node.concept else f"({node.variable}"]
    inline = True
    for edge in node.edges:
        if isinstance(edge.target, Node):
            inline = inline and edge.role == "name" and _is_name(edge.target)
            target = write(edge.target, depth + 1)
        else:
            inline = inline and (len(parts) > 1 or _is_name(node))
            target = edge.target
        parts.append(f"{' ' if inline else chr(10) + '   ' * depth}:{edge.role} {target}")
    return "".join(parts) + ")"


def is_symbol(text: str) -> bool:
    """Whether ``text`` can be written without quotes."""
    return _SYMBOL.fullmatch(text) is not None


def quote(text: str) -> str:
    # penman's own quote() would turn every non-ASCII letter into an escape.
    return json.dumps(text, ensure_ascii=False).translate(_LINE_BREAKS)


def unquote(written: str) -> str:
    """The text of a symbol or a string. Raises ``ValueError`` on an unknown escape."""
    if not written.startswith('"'):
        return written
    text: str = json.loads(written, strict=False)
    text.encode()  # half of a surrogate pair is no text
    return text


def _is_name(node: Node) -> bool:
    return node.concept == "name" and all(isinstance(edge.target, str) for edge in node.edges)


def _tokens(text: str) -> Iterator[_Token]:
    line_starts = [0, *accumulate(map(len, text.splitlines(keepends=True)))]
    line = indent = 0
    for token in lex(text):
        if token.lineno != line:
            line, indent = token.lineno, token.offset
        start = line_starts[line - 1] + token.offset
        yield _Token(token.type, token.text, start, start + len(token.text), token.offset, indent)


def _head(tokens: list[_Token], index: int) -> Place:
    """The place of ``(a / concept``, of ``:role constant`` or of a ``:role`` alone."""
    last = index
    while tokens[last + 1].kind not in ("LPAREN", "RPAREN", "ROLE"):
        last += 1
    return tokens[index].start, tokens[last].end


def _placed(branch: Any, places: Iterator[Place]) -> Node:
    variable, branches = branch
    node = Node(variable, "", place=next(places))
    for role, target in branches:
        if role == "/":
            node.concept = target
        else:
            place = next(places)
            child = target if isinstance(target, str) else _placed(target, places)
            node.edges.append(Edge(role[1:], child, place))
    return node


# For each point in a graph: where each kind of token leads, and what to say about any other.
_ROLE_OR_END = {"ROLE": "role", "RPAREN": "closed"}
_VALUE = {"LPAREN": "opened", "SYMBOL": "atom", "STRING": "atom"}
_EXPECTED_ROLE = "expected a :role or ) here; text with spaces or ( ) / : ~ needs quotes"
_GRAMMAR: dict[str, tuple[dict[str, str], str]] = {
    "start": ({"COMMENT": "start", "LPAREN": "opened"}, "a graph begins with ("),
    "opened": ({"SYMBOL": "variable"}, "a node begins with a variable, as in (a / concept)"),
    "variable": ({"SLASH": "slash", **_ROLE_OR_END}, "expected / and a concept after the variable"),
    "slash": (dict.fromkeys(_ATOMS, "atom"), "expected a concept after /"),
    "atom": ({"ALIGNMENT": "closed", **_ROLE_OR_END}, _EXPECTED_ROLE),
    "role": ({"ALIGNMENT": "aligned role", **_VALUE}, "this role has no value"),
    "aligned role": (_VALUE, "this role has no value"),
    "closed": (_ROLE_OR_END, _EXPECTED_ROLE),
    "end": ({}, "the graph has already ended: is there one ) too many before this?"),
}


def _check_syntax(text: str, tokens: list[_Token]) -> None:
    if all(token.kind == "COMMENT" for token in tokens):
        raise GraphError("there is no graph: one looks like (a / concept)", text, (0, len(text)))
    point, previous = "start", tokens[0]
    variables: set[str] = set()
    unclosed: list[int] = []
    outdented: int | None = None
    for index, token in enumerate(tokens):
        steps, complaint = _GRAMMAR[point]
        if token.kind not in steps:
            raise _unexpected(text, previous, token, complaint)
        point, previous = steps[token.kind], token
        if token.kind == "LPAREN":
            unclosed.append(index)
            if len(unclosed) > MAX_DEPTH:
                raise GraphError(f"nodes are nested more than {MAX_DEPTH} deep", text, token.place)
        elif token.kind == "RPAREN":
            unclosed.pop()
            point = point if unclosed else "end"
        elif point == "variable":
            if token.text in variables:
                raise GraphError(f"two nodes are named {token.text}", text, token.place)
            variables.add(token.text)
        elif token.kind == "ROLE" and outdented is None and len(unclosed) > 1:
            # Counting brackets always blames the top node. The indentation shows what was meant.
            meant_closed = token.column == token.indent <= tokens[unclosed[-1]].indent
            outdented = unclosed[-1] if meant_closed else None
    if unclosed:
        index = unclosed[-1] if outdented is None else outdented
        head = tokens[index : index + 2]
        name = f"node {head[1].text}" if head[1:] else "node"
        raise GraphError(f"the {name} is not closed: add a )", text, (head[0].start, head[-1].end))


def _unexpected(text: str, previous: _Token, token: _Token, complaint: str) -> GraphError:
    if previous.kind == "STRING" and previous.end == token.start and token.kind in _ATOMS:
        complaint = 'this quote ends the text early; write \\" for a quote within it'
        return GraphError(complaint, text, (previous.end - 1, previous.end))
    if token.text == '"':
        return GraphError("this quote is not closed on its line", text, token.place)
    blamed = previous if previous.kind == "ROLE" and token.kind in _ROLE_OR_END else token
    return GraphError(complaint, text, blamed.place)

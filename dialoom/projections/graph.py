"""Frames as an ARMILU Penman graph, and back. Every intent, slot and value survives the trip."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from msgspec.structs import replace

from dialoom.dialogue import Frame
from dialoom.projections import armilu
from dialoom.projections.graph_reading import GraphReader, NotFramesError, Remark, Statement
from dialoom.projections.locate import locate, squeeze
from dialoom.projections.penman_text import Edge, Variables, write


def frames_to_graph(text: str, frames: Sequence[Frame]) -> str:
    groups = armilu.intent_groups(frames)
    variables = Variables()
    top = None if len(groups) == 1 else variables.node(armilu.AND if groups else armilu.EMPTY)
    intents = []
    for members in groups:
        node = variables.node(armilu.intent_concept(frames[members[0]].intent))
        stated = [frames[index] for index in members if not armilu.is_bare(frames[index])]
        node.edges += [armilu.frame_edge(frame, text, variables) for frame in stated]
        intents.append(node)
    if top is None:
        return write(intents[0])
    top.edges += [Edge(f"op{number}", node) for number, node in enumerate(intents, 1)]
    return write(top)


def graph_to_frames(text: str, graph: str, previous: Sequence[Frame] = ()) -> list[Frame]:
    """The frames that ``graph`` states, with their spans looked up in ``text``.

    A graph holds no offsets, ``domain`` or ``canonical``, nor the order of frames across intents:
    these come from the ``previous`` frames, as far as the graph still states them. Raises
    ``GraphError``, or its subclass ``NotFramesError`` if the Penman itself is sound.
    """
    return read_frames(text, graph, previous)[0]


def is_projection(graph: str) -> bool:
    """Whether frames can hold all that ``graph`` says. Raises ``GraphError`` on broken Penman.

    A small AMR graph can have this shape by chance, so judge a corpus by all of its graphs.
    """
    try:
        return not GraphReader(graph).remarks
    except NotFramesError:
        return False


def read_frames(
    text: str, graph: str, previous: Sequence[Frame] = ()
) -> tuple[list[Frame], list[Remark]]:
    """``graph_to_frames``, with remarks on what was not read quite as it was written."""
    reader = GraphReader(graph)
    statements = reader.statements
    sources = _pair(text, statements, previous)
    domains = defaultdict(set)
    for frame in previous:
        domains[frame.intent].add(frame.domain)

    frames = []
    for index, statement in enumerate(statements):
        frame = statement.frame
        if index in sources:
            frame = _inherit(text, statement, previous[sources[index]])
        elif len(domains[frame.intent]) == 1:
            frame = replace(frame, domain=next(iter(domains[frame.intent])))
        frames.append(frame)

    sought = {i: s.said for i, s in enumerate(statements) if s.said and not frames[i].span}
    taken = [frame.span for frame in frames if frame.span]
    remarks = list(reader.remarks)
    for index, span in zip(sought, locate(text, list(sought.values()), taken), strict=True):
        if span:
            frames[index] = replace(frames[index], start=span[0], end=span[1])
        else:
            message = f'"{sought[index]}" is not in the turn, so this frame has no span'
            remarks.append(Remark(message, statements[index].place))
    order = sorted(range(len(frames)), key=lambda index: sources.get(index, len(previous)))
    return [frames[index] for index in order], remarks


# From an unchanged frame to ever looser likenesses. Each takes a frame and its squeezed words.
_LIKENESSES: list[Callable[[Frame, str | None], Hashable]] = [
    lambda frame, said: (frame.intent, frame.slot, frame.value, said),
    lambda frame, said: (frame.slot, frame.value, said),
    lambda frame, said: (frame.intent, frame.value, said),
    lambda frame, said: (frame.intent, frame.slot),
]


def _pair(text: str, statements: list[Statement], previous: Sequence[Frame]) -> dict[int, int]:
    """For each statement that has one, the index of the previous frame that it continues."""
    old_words = [_words(text, frame) for frame in previous]
    new_words = [statement.said and squeeze(statement.said) for statement in statements]
    sources: dict[int, int] = {}
    for likeness in _LIKENESSES:
        used = set(sources.values())
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, frame in enumerate(previous):
            if index not in used:
                waiting[likeness(frame, old_words[index])].append(index)
        for index, statement in enumerate(statements):
            if index not in sources and (
                alike := waiting[likeness(statement.frame, new_words[index])]
            ):
                sources[index] = alike.popleft()
    return sources


def _inherit(text: str, statement: Statement, old: Frame) -> Frame:
    frame = replace(statement.frame, domain=old.domain)
    if frame.value == old.value:
        frame = replace(frame, canonical=old.canonical)
    if statement.said is not None and squeeze(statement.said) == _words(text, old):
        frame = replace(frame, start=old.start, end=old.end)
    return frame


def _words(text: str, frame: Frame) -> str | None:
    return squeeze(text[frame.start : frame.end]) if frame.span else None

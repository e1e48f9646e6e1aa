"""Penman graphs under their ``# ::snt``. ARMILU graphs are frames; any others are the graph layer.

A small AMR graph can look like ARMILU by chance, so a file is judged by all of its graphs, unless
a graph's ``::layer`` says which it is. ``::spans`` gives each frame's offsets, or ``-``.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO

from msgspec import Struct
from msgspec.structs import replace

from dialoom.dialogue import Dialogue, Frame, Turn
from dialoom.errors import InputError
from dialoom.formats import limits
from dialoom.formats.base import Format, checked, others
from dialoom.formats.jsonl import parse_json
from dialoom.formats.jsonstream import PlacedError
from dialoom.formats.losses import CONVERSATION, Part
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.utterances import on_one_line, place, placed, regrouped
from dialoom.projections.armilu import intent_groups
from dialoom.projections.graph import frames_to_graph, is_projection, read_frames
from dialoom.projections.graph_reading import GraphReader
from dialoom.projections.locate import squeeze
from dialoom.projections.penman_text import GraphError, check_graph, parse

_OPENING = re.compile(r"^(?:#\s*::snt\b|\(\s*[^\s()/]+\s*/\s*\S)", re.MULTILINE)
_FIELD = re.compile(r"(?:^#|\s)::(?=\S)")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_SPAN = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_OURS = ("snt", "snt-json", "layer", "spans")


class _Block(Struct):
    fields: dict[str, str] = {}
    lines: list[str] = []
    first_line: int = 0

    @property
    def graph(self) -> str:
        return "".join(self.lines).rstrip()


class Penman(Format):
    name = "penman"
    title = "Penman graphs"
    extension = ".txt"
    holds = CONVERSATION | Part.SPLIT | Part.FRAMES | Part.NO_FRAMES | Part.GRAPH

    def recognises(self, source: Source) -> bool:
        if source.is_json or source.suffix in (".csv", ".tsv"):
            return False
        opening = source.opening.lstrip()
        is_marked = opening.startswith(("#", "(")) and bool(_OPENING.search(opening))
        return is_marked or source.suffix in (".amr", ".penman")

    def read(self, source: Source) -> Iterator[Dialogue]:
        advance, source.on_progress = source.on_progress, lambda share: None
        unmarked = (b for b in _blocks(source) if b.lines and "layer" not in b.fields)
        usual = "frames" if all(_is_frames(block.graph) for block in unmarked) else "graph"
        source.on_progress = advance
        return regrouped((self._piece(block, usual, source) for block in _blocks(source)), source)

    def _piece(self, block: _Block, usual: str, source: Source) -> tuple[Dialogue, bool]:
        fields = block.fields
        text, exact, layer, spans = (fields.pop(key, None) for key in _OURS)
        text = checked(parse_json(exact), str) if exact else text
        if text is None and "tok" not in fields:
            source.note("Graphs with no ::snt, whose text is empty")
        turn = Turn("user", fields.get("tok", "") if text is None else text)
        try:
            if block.lines and (layer or usual) == "frames":
                turn.frames = _frames(turn.text, block.graph, spans, source)
            elif block.lines:
                check_graph(block.graph)
                turn.graph = block.graph
        except GraphError as error:
            where = f"line {block.first_line + error.line - 1}, column {error.column}"
            raise PlacedError(error.cause, place=where) from None
        piece = place(turn, fields, fields.pop("id", None), source)
        turn.meta = self.keep(fields)
        return piece

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        is_plainly_graphs = False
        for turn, placing in placed(dialogues, report, id_field="id"):
            kept = others(self.kept(turn, dict[str, str]), *_OURS, *placing)
            fields = placing | {"snt": _as_field(turn.text)} | kept
            if _as_field(turn.text) != turn.text:
                fields["snt-json"] = json.dumps(turn.text).replace(":", r"\u003a")
            if graph := _own_graph(turn, report):
                report.dropped("frames of turns that also have a graph", len(turn.frames or ()))
                is_plainly_graphs = is_plainly_graphs or not is_projection(graph)
                fields |= {} if is_plainly_graphs else {"layer": "graph"}
            elif turn.frames is not None:
                graph = frames_to_graph(turn.text, turn.frames)
                stated = [turn.frames[n] for group in intent_groups(turn.frames) for n in group]
                fields["layer"] = "frames"
                if any(frame.span for frame in stated):
                    fields["spans"] = " ".join(
                        f"{f.start}-{f.end}" if f.span else "-" for f in stated
                    )
            else:
                report.dropped("turns with neither frames nor a graph")
                continue
            lines = [f"# ::{key} {_as_field(str(value))}".rstrip() for key, value in fields.items()]
            out.write(("\n".join([*lines, graph]) + "\n\n").encode())


def _as_field(text: str) -> str:
    return re.sub(":(?=:)", ": ", on_one_line(text))


def _own_graph(turn: Turn, report: Report) -> str | None:
    """Without any comments of its own, which would be read as the record's."""
    try:
        return turn.graph and turn.graph[parse(turn.graph).place[0] :].rstrip()
    except GraphError:
        report.dropped("graphs that are not valid Penman")
        return None


def _is_frames(graph: str) -> bool:
    try:
        return is_projection(graph)
    except GraphError:
        return False


def _frames(text: str, graph: str, spans: str | None, source: Source) -> list[Frame]:
    """Stated offsets count only while they still point at the graph's words."""
    statements = GraphReader(graph).statements
    offsets = (spans or "").split() or ["-"] * len(statements)
    frames = []
    for statement, written in zip(statements, offsets, strict=False):
        span = _SPAN.fullmatch(written)
        if statement.said is None:
            frames.append(statement.frame)
        elif span and squeeze(text[int(span[1]) : int(span[2])]) == squeeze(statement.said):
            frames.append(replace(statement.frame, start=int(span[1]), end=int(span[2])))
    if len(frames) == len(statements):
        return frames
    frames, remarks = read_frames(text, graph)
    for remark in remarks:
        source.note("Graphs not read quite as written", remark.message)
    return frames


def _blocks(source: Source) -> Iterator[_Block]:
    block = _Block()
    depth = size = 0
    for number, line in enumerate(source.lines(), 1):
        content = line.strip()
        fields = _fields(content) if content.startswith("#") else {}
        is_closed = block.lines and depth <= 0 and content.startswith(("(", "#"))
        is_next = fields and (block.lines or ("snt" in fields and "snt" in block.fields))
        if is_closed or is_next:
            source.place = f"line {block.first_line or number - 1}"
            yield block
            block, depth, size = _Block(), 0, 0
        block.fields |= fields
        size += len(line)
        if size > limits.MAX_RECORD_LENGTH:
            raise InputError(limits.TOO_LONG)
        if block.lines or (content and not content.startswith("#")):
            block.first_line = block.first_line or number
            block.lines.append(line)
            bare = _STRING.sub("", content)
            depth += bare.count("(") - bare.count(")")
    if block.lines or "snt" in block.fields:
        yield block


def _fields(comment: str) -> dict[str, str]:
    pairs = (field.partition(" ") for field in _FIELD.split(comment)[1:])
    return {key: value.strip() for key, _, value in pairs}

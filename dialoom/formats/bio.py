"""BIO tags: CoNLL columns, ``seq.in`` folders, and the layouts of Coach and MixSNIPS.

What is written is CoNLL with two columns. Comments above the tokens keep the exact text::

    # text = Fly to Paris
    # intent = book
    Fly     O
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, ClassVar

from msgspec import Struct

from dialoom.dialogue import Dialogue, Turn
from dialoom.formats.base import Format, Record, checked
from dialoom.formats.bio_layouts import NO_INTENT, Sentence, columns, layout_of
from dialoom.formats.jsonl import parse_json
from dialoom.formats.losses import CONVERSATION, Part
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.formats.spans import token_places, word_spans
from dialoom.formats.utterances import on_one_line, place, placed, regrouped
from dialoom.projections.bio import (
    REASONS,
    Projection,
    Tagging,
    Token,
    frames_to_tags,
    tags_to_frames,
)

_BIOES = {"S": "B", "U": "B", "E": "I", "L": "I"}


class _Kept(Struct):
    tokens: list[str] = []
    """The file's own tokens. An empty list means that they are the words between spaces."""
    columns: list[list[str]] = []
    comments: dict[str, str] = {}


class Bio(Format):
    name = "bio"
    title = "BIO tags (CoNLL)"
    extension = ".conll"
    holds = CONVERSATION | Part.SPLIT | Part.FRAMES | Part.NO_FRAMES
    meta_key = "bio"
    projection: ClassVar[Projection] = "plain"

    def recognises(self, source: Source) -> bool:
        return layout_of(source) is not None

    def read(self, source: Source) -> Iterator[Dialogue]:
        sentences = (layout_of(source) or columns)(source)
        return regrouped((self._piece(sentence, source) for sentence in sentences), source)

    def _piece(self, sentence: Sentence, source: Source) -> tuple[Dialogue, bool]:
        fields, words = sentence.comments, sentence.words
        text = fields.pop("text", None)
        if "text_json" in fields:
            text = checked(parse_json(fields.pop("text_json")), str)
        places = None if text is None else token_places(text, words)
        if text is None or places is None:
            if text is not None:
                source.note("Texts made from their tokens, which differ from the comment", text)
                fields["stated_text"] = text
            text = " ".join(words)
            places = token_places(text, words) or []
        projection: Projection = "multilabel" if "labels" in fields else "plain"
        labels = sentence.intents
        if "labels" in fields:
            labels = checked(parse_json(fields.pop("labels")), list[str])
        tokens = [
            Token(word, *span, _tags(tag, projection))
            for word, span, tag in zip(words, places, sentence.tags, strict=True)
        ]
        turn = Turn("user", text, tags_to_frames(text, tokens, labels, projection))
        piece = place(turn, fields, fields.pop("id", None), source)
        kept: Record = {"tokens": [] if words == text.split() else words}
        kept |= {"columns": sentence.columns} if any(sentence.columns) else {}
        turn.meta = self.keep(kept | ({"comments": fields} if fields else {}))
        return piece

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        for turn, fields in placed(dialogues, report, id_field="id"):
            if (tagging := self._tagging(turn, report)) is None:
                continue
            kept = self.kept(turn, _Kept)
            comments = kept.get("comments", {}) | fields | {"text": on_one_line(turn.text)}
            if comments["text"] != turn.text:
                comments["text_json"] = json.dumps(turn.text)
            if self.projection != "plain":
                comments["labels"] = json.dumps(tagging.sentence, ensure_ascii=False)
            elif tagging.sentence:
                comments["intent"] = _joined(tagging.sentence, report)
            lines = [on_one_line(f"# {key} = {value}") for key, value in comments.items()]
            further = kept.get("columns", ())
            if len(further) != len(tagging.tokens):
                report.dropped("further columns of sentences whose tokens changed", bool(further))
                further = [()] * len(tagging.tokens)
            for token, cells in zip(tagging.tokens, further, strict=True):
                row = (token.text, *cells, "|".join(token.tags) or "O")
                lines.append("\t".join(map(on_one_line, row)))
            out.write(("\n".join(lines) + "\n\n").encode())

    def _tagging(self, turn: Turn, report: Report) -> Tagging | None:
        if turn.frames is None or not turn.text.strip():
            report.dropped("turns whose frames are not annotated, or that have no words")
            return None
        words = self.kept(turn, _Kept).get("tokens")
        places = word_spans(turn.text) if words == [] else words and token_places(turn.text, words)
        tagging = frames_to_tags(turn.text, turn.frames, self.projection, places or None)
        for dropped in tagging.dropped:
            report.note(f"Dropped all or part of a frame, since {REASONS[dropped.reason]}")
        return tagging


class MultiLabelBio(Bio):
    name = "bio-multi"
    title = "BIO tags, multi-label"
    projection = "multilabel"


class ConvLabBio(Bio):
    name = "bio-convlab"
    title = "BIO tags, ConvLab's projection"
    projection = "convlab"


class SeqBio(Bio):
    name = "bio-seq"
    title = "BIO tags (seq.in, seq.out, label)"
    extension = ".zip"
    several_files = True
    holds = Part.SPLIT | Part.FRAMES | Part.NO_FRAMES

    def write_files(self, dialogues: Iterable[Dialogue], folder: Path, report: Report) -> None:
        files: dict[Path, IO[bytes]] = {}
        with ExitStack() as stack:
            for dialogue in dialogues:
                for turn in dialogue.turns:
                    for name, line in self._lines(turn, report).items():
                        path = folder / (dialogue.split or "") / name
                        if path not in files:
                            path.parent.mkdir(exist_ok=True)
                            files[path] = stack.enter_context(path.open("wb"))
                        files[path].write(f"{line}\n".encode())

    def _lines(self, turn: Turn, report: Report) -> dict[str, str]:
        if (tagging := self._tagging(turn, report)) is None:
            return {}
        words = " ".join("".join(token.text.split()) for token in tagging.tokens)
        report.note("Turns whose white space changed", count=words != turn.text)
        tags = ["".join(token.tags) or "O" for token in tagging.tokens]
        written = ["_".join(tag.split()) for tag in tags]
        report.note("Turns with spaces in slot names written as _", count=written != tags)
        label = on_one_line(_joined(tagging.sentence, report)) or NO_INTENT
        return {"seq.in": words, "seq.out": " ".join(written), "label": label}


def _joined(intents: list[str], report: Report) -> str:
    report.note("Intents with # written as _", count=sum("#" in intent for intent in intents))
    return "#".join(intent.replace("#", "_") for intent in intents)


def _tags(cell: str, projection: Projection) -> list[str]:
    if cell == "O":
        return []
    tags = [cell] if projection == "plain" else re.split(r"\|(?=[BI]-)", cell)
    return [_BIOES.get(tag[0], tag[0]) + tag[1:] for tag in tags]

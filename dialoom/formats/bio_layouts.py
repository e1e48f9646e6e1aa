"""The ways in which files lay out words and their tags."""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest

from msgspec import Struct

from dialoom.errors import InputError
from dialoom.formats.source import Source
from dialoom.formats.speakers import SPLITS
from dialoom.validation import MAX_TURN_LENGTH

NO_INTENT = "UNK"
_TAG = re.compile(r"O|[BIESLU]-.+")
_COMMENT = re.compile(r"#\s*([\w.-]+)\s?(?:=|:(?=\s|$))\s?(.*)")
_SUFFIXES = (".conll", ".conllu", ".bio", ".iob", ".iob2")


class Sentence(Struct):
    words: list[str] = []
    tags: list[str] = []
    intents: list[str] = []
    columns: list[list[str]] = []
    """Each word's further cells, such as its part of speech."""
    comments: dict[str, str] = {}


def layout_of(source: Source) -> Callable[[Source], Iterator[Sentence]] | None:
    if source.path.name == "seq.in":
        return _seq
    if source.is_json or source.suffix == ".csv":
        return None
    lines = [line.strip() for line in source.opening.splitlines()[:300]]
    rows = [_cells(line) for line in lines if line and not line.startswith("#")]
    if 2 * sum(len(row) == 2 and _are_tags(row[1].split()) for row in rows) > len(rows) and any(
        len(row) == 2 and len(row[1].split()) > 1 and _are_tags(row[1].split()) for row in rows
    ):
        return _coach
    return (
        columns if 2 * sum(map(_is_row, rows)) > len(rows) or source.suffix in _SUFFIXES else None
    )


def columns(source: Source) -> Iterator[Sentence]:
    """A word a line. MixSNIPS ends each sentence with its intents on a line of their own."""
    sentence, rows = Sentence(), list[list[str]]()
    for number, line in enumerate(source.lines()):
        line = line.strip(" \t\r\n")
        cells, comment = _cells(line), _COMMENT.match(line)
        is_comment = line.startswith("#") and (not _is_row(cells) or (comment and "\t" not in line))
        if rows and (not line or (is_comment and comment)):
            yield _finished(sentence, rows, source)
            sentence, rows = Sentence(), []
        if is_comment:
            if comment:
                sentence.comments[comment[1]] = comment[2]
            elif line.strip("# "):
                sentence.comments["comment"] = line.strip("# ")
        elif not line or cells[0] == "-DOCSTART-" or (number == 0 and _is_header(cells)):
            continue
        elif sentence.intents:
            raise InputError(f"the line before, {'#'.join(sentence.intents)[:40]!r}, has no tag")
        elif _is_row(cells):
            rows.append(cells)
            if len(rows) > MAX_TURN_LENGTH:
                raise InputError(f"the sentence has more than {MAX_TURN_LENGTH:,} words")
        elif len(cells) == 1 and rows:
            sentence.intents = line.split("#")
        else:
            raise InputError(f"{line[:60]!r} does not end in a tag: O, B-label or I-label")
    if rows:
        yield _finished(sentence, rows, source)


def _finished(sentence: Sentence, rows: list[list[str]], source: Source) -> Sentence:
    stated = sentence.comments.pop("intent", "").strip()
    # These repeat the labels, and would go stale once somebody corrects those.
    sentence.comments.pop("slots", None)
    if all(len(row) > 2 and row[0] == str(number) for number, row in enumerate(rows, 1)):
        rows = [row[1:] for row in rows]
    sentence.intents = sentence.intents or stated.split("#")
    sentence.words, sentence.tags = [row[0] for row in rows], [row[-1] for row in rows]
    sentence.columns = [[cell for cell in row[1:-1] if cell != stated] for row in rows]
    if any(cell.startswith("B-") for cells in sentence.columns for cell in cells):
        source.report.note("Sentences with tags before the last column, which are kept in meta")
    return sentence


def _coach(source: Source) -> Iterator[Sentence]:
    """Words, a tab, then tags. Each file is named for its intent."""
    intent = source.path.stem
    intents = [] if intent.lower() in SPLITS else [intent]
    source.report.note("Intents taken from a file's name", intent, count=len(intents))
    for line in source.lines():
        if line.strip():
            words, _, tags = line.strip().rpartition("\t")
            yield _paired(words, tags, intents)


def _seq(source: Source) -> Iterator[Sentence]:
    tags, labels = source.companion("seq.out"), source.companion("label")
    if tags is None:
        raise InputError("its tags must lie beside it, in seq.out")
    files = [source, tags, *filter(None, [labels])]
    for number, lines in enumerate(zip_longest(*map(_filled_lines, files)), 1):
        if None in lines:
            raise InputError(f"{files[lines.index(None)].name} has only {number - 1:,} lines")
        label = lines[2] if labels else NO_INTENT
        yield _paired(lines[0], lines[1], [] if label == NO_INTENT else label.split("#"))


def _filled_lines(source: Source) -> Iterator[str]:
    with source.blamed():
        yield from filter(None, map(str.strip, source.lines()))


def _paired(words: str, tags: str, intents: list[str]) -> Sentence:
    sentence = Sentence(words.split(), tags.split(), intents)
    if len(sentence.words) != len(sentence.tags):
        raise InputError(f"there are {len(sentence.words)} words but {len(sentence.tags)} tags")
    if wrong := [tag for tag in sentence.tags if not _TAG.fullmatch(tag)]:
        raise InputError(f"{wrong[0][:40]!r} is not a tag: O, B-label or I-label")
    return sentence


def _cells(line: str) -> list[str]:
    return list(
        filter(None, (cell.strip(" ") for cell in line.split("\t" if "\t" in line else " ")))
    )


def _is_row(cells: list[str]) -> bool:
    return len(cells) > 1 and bool(_TAG.fullmatch(cells[-1]))


def _are_tags(cells: list[str]) -> bool:
    return all(map(_TAG.fullmatch, cells))


def _is_header(cells: list[str]) -> bool:
    return cells[-1].lower() in ("tag", "tags", "label", "ner", "slot")

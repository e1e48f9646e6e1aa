"""The cells of an xlsx workbook as the text that a person sees in them."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import IO, Any

import openpyxl
from openpyxl.cell import WriteOnlyCell

from dialoom.errors import DialoomError, InputError
from dialoom.formats import limits
from dialoom.formats.discovery import check_archive
from dialoom.formats.source import Source

MAX_CELL_LENGTH = 32_767
MAX_ROWS = 1_048_576
_ESCAPED = re.compile("_x((?![Dd][89A-Fa-f])[0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def sheets(source: Source) -> Iterator[tuple[str, Iterator[list[str]]]]:
    with source.seekable() as file:
        with _as_workbook():
            archive = zipfile.ZipFile(file)
            check_archive(archive, source.size)
            for member in archive.infolist():
                if (
                    "worksheets/" not in member.filename
                    and member.file_size > limits.MAX_PART_BYTES
                ):
                    raise InputError(limits.PART_TOO_LARGE)
            book = openpyxl.load_workbook(file, read_only=True)
        # openpyxl gives either formulas or their results, so formulas need a second reading.
        results = cache(lambda: openpyxl.load_workbook(file, read_only=True, data_only=True))
        with closing(book):
            for sheet in book.worksheets:
                yield sheet.title, _rows(sheet, _computed(results, sheet.title), source)


def _computed(results: Callable[[], Any], title: str) -> Iterator[tuple[int, Any]]:
    sheet = results()[title]
    sheet.reset_dimensions()
    yield from enumerate(sheet.iter_rows(), 1)


@contextmanager
def _as_workbook() -> Iterator[None]:
    """openpyxl has no exception of its own for a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (DialoomError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"not a readable xlsx workbook ({str(error)[:80]})") from None


def _rows(sheet: Any, computed: Iterator[tuple[int, Any]], source: Source) -> Iterator[list[str]]:
    sheet.reset_dimensions()
    rows = sheet.iter_rows()
    for number in range(1, MAX_ROWS + 2):
        with _as_workbook():
            row = next(rows, None)
            if row is None:
                return
            if any(cell.data_type == "f" for cell in row):
                values = next(found for at, found in computed if at == number)
                row = [b if b.value is not None else a for a, b in zip(row, values, strict=True)]
            cells = [_shown(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        source.place = f"sheet {sheet.title}, row {number}"
        yield cells
    raise InputError(f"the sheet has more than {MAX_ROWS:,} rows")


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value or "")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime | datetime.time):
        text = value.isoformat(timespec="seconds").replace("T", " ")
        return text.removesuffix(" 00:00:00").removesuffix(":00")
    if not isinstance(value, int | float):
        return str(value)
    if plain := re.fullmatch(r"(0+)(?:\.(0+))?(%?)", cell.number_format or ""):
        whole, decimals, percent = len(plain[1]), len(plain[2] or ""), plain[3]
        width = whole + decimals + bool(decimals)
        return f"{value * 100 if percent else value:0{width}.{decimals}f}{percent}"
    return str(value) if isinstance(value, int) else f"{value:.15g}"


def write_sheet(rows: Iterable[list[str]], out: IO[bytes]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Turns")
    sheet.freeze_panes = "A2"
    try:
        for number, row in enumerate(rows, 1):
            if number > MAX_ROWS:
                raise DialoomError(f"A sheet holds {MAX_ROWS:,} rows at most; write CSV instead.")
            sheet.append([_text_cell(sheet, text, number) for text in row])
    finally:
        # Saving is also what removes openpyxl's temporary file.
        book.save(out)


def _text_cell(sheet: Any, text: str, row: int) -> Any:
    text = _NEEDS_ESCAPE.sub(lambda char: f"_x{ord(char[0]):04X}_", text)
    if len(text) > MAX_CELL_LENGTH:
        raise DialoomError(
            f"Row {row} has a cell of more than the {MAX_CELL_LENGTH:,} characters "
            "that xlsx allows; write CSV instead."
        )
    if not text.startswith(("=", "#")):
        return text or None
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # Not a formula, nor an error such as #N/A.
    return cell

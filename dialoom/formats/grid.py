"""CSV files and spreadsheets as a header and rows of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice

from dialoom.errors import InputError
from dialoom.formats import limits
from dialoom.formats.source import Source

Cells = list[str]
HeaderTest = Callable[[Cells], bool]

_TITLE_ROWS = 30
_DELIMITERS = ",;\t|"
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_LENGTH))


class Grid:
    """Titles above the header and blank rows are skipped. Each row has a cell for each header."""

    def __init__(
        self, name: str, rows: Iterator[Cells], source: Source, is_header: HeaderTest | None = None
    ) -> None:
        self.name = name
        self._source = source
        self._rows = ((source.place, row) for row in rows if any(map(str.strip, row)))
        first = list(islice(self._rows, _TITLE_ROWS))
        at = _header_row([row for _, row in first], is_header)
        self._first = first[at + 1 :]
        self._top = first[at] if first else (None, [])
        self._header = [cell.strip() for cell in self._top[1]]
        # A cell beside the table is a note in a workbook, but a stray separator in CSV.
        widths = [len(row) for _, row in self._first if is_workbook(source)]
        self.headers = _distinct(self._header + [""] * (max(widths, default=0) - len(self._header)))
        if len(self.headers) > limits.MAX_COLUMNS:
            raise InputError(limits.TOO_WIDE)
        source.report.note("Rows above a table's header skipped", count=at)

    def drop_header_if(self, is_data: Callable[[Cells, list[Cells]], bool]) -> None:
        """Asks about the header and the rows below it. If it is data, columns go by number."""
        width = len(self.headers)
        first, *below = ((row + [""] * width)[:width] for _, row in (self._top, *self._first))
        if is_data(first, below):
            self._first.insert(0, self._top)
            self._header, self.headers = [], _distinct([""] * width)

    def __iter__(self) -> Iterator[Cells]:
        width = len(self.headers)
        for place, row in chain(self._first, self._rows):
            self._source.place = place
            if any(map(str.strip, row[width:])):
                raise InputError(
                    f"the row has {len(row)} cells but the header has {width}; "
                    "name every column, and put quotes around text that holds the separator"
                )
            if [cell.strip() for cell in row] != self._header or width == 1:
                yield row[:width] + [""] * (width - len(row))


def grids(source: Source, is_header: HeaderTest | None = None) -> Iterator[Grid]:
    """One for a CSV file, and one for each sheet of a workbook."""
    if is_workbook(source):
        from dialoom.formats.workbook import sheets

        for name, rows in sheets(source):
            yield Grid(name, rows, source, is_header)
    else:
        rows = _csv_rows(source, *layout(source, is_header))
        yield Grid(source.path.stem, rows, source, is_header)


def is_workbook(source: Source) -> bool:
    return source.suffix in (".xlsx", ".xlsm") or source.head.startswith(b"PK\3\4")


def layout(source: Source, is_header: HeaderTest | None) -> tuple[str, Cells]:
    """The delimiter that gives a known header or the most even rows, and that header."""
    scores = {}
    for delimiter in "\t" * (source.suffix == ".tsv") + _DELIMITERS:
        parsed = csv.reader(io.StringIO(source.opening, newline=""), delimiter=delimiter)
        rows = list(islice((row for row in parsed if any(row)), _TITLE_ROWS)) or [[]]
        header = rows[_header_row(rows, is_header)]
        even = sum(len(row) == len(header) for row in rows) if len(header) > 1 else 0
        scores[delimiter] = (bool(is_header and is_header(header)), even, len(header), header)
    best = max(scores, key=lambda delimiter: scores[delimiter][:3])
    return best, scores[best][3]


def defused(cell: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _csv_rows(source: Source, delimiter: str, header: Cells) -> Iterator[Cells]:
    is_spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    lines = source.lines(newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    start = 1
    try:
        for row in reader:
            source.place = f"line {start}"
            if len(row) > limits.MAX_COLUMNS:
                raise InputError(limits.TOO_WIDE)
            if not (len(row) == 1 and row[0].startswith("```")):
                yield [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in row]
            start = reader.line_num + 1
    except csv.Error as error:
        source.place = f"line {start}"
        if "limit" in str(error):
            raise InputError(limits.TOO_LONG) from None
        raise InputError(
            'a cell that opens with a quote must end with one, and have "" for any quote inside'
        ) from None


def _header_row(rows: list[Cells], is_header: HeaderTest | None) -> int:
    filled = [sum(map(bool, map(str.strip, row))) for row in rows]
    wide = [number for number, count in enumerate(filled) if 2 * count > max(filled)]
    if is_header and (known := [n for n, row in enumerate(rows) if is_header(row)]):
        # A title, or a turn far down, can be a word such as "Text".
        if near := [number for number in known if number in wide[:3]]:
            return near[0]
        if known[0] <= wide[0]:
            return known[0]
    usual = Counter(filled[number] for number in wide).most_common(1)
    return next((n for n in wide if filled[n] > 2 or filled[n] >= usual[0][0]), 0)


def _distinct(cells: Cells) -> Cells:
    seen = Counter[str]()
    names = []
    for number, cell in enumerate(cells, 1):
        name = cell or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names

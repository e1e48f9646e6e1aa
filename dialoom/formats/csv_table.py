"""CSV and its relatives with semicolons or tabs: a turn in each row."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import IO

from dialoom.dialogue import Dialogue
from dialoom.formats.base import Format
from dialoom.formats.columns import is_header
from dialoom.formats.grid import defused, grids, is_workbook, layout
from dialoom.formats.losses import EVERYTHING
from dialoom.formats.report import Report
from dialoom.formats.rows import read_grid, table_of
from dialoom.formats.source import Source

GUARDED = "Rows with an apostrophe put before a cell, so that it is not run as a formula"


class Csv(Format):
    name = "csv"
    title = "CSV, a turn a row"
    extension = ".csv"
    holds = EVERYTHING

    def recognises(self, source: Source) -> bool:
        if source.is_json or is_workbook(source):
            return False
        if source.suffix in (".csv", ".tsv"):
            is_alone = source.named or len(source.others) == 1
            return is_alone or bool(source.columns) or is_header(layout(source, is_header)[1])
        first = source.opening.lstrip().partition("\n")[0]
        return source.suffix == ".txt" and "\t" in first and is_header(first.split("\t"))

    def read(self, source: Source) -> Iterator[Dialogue]:
        for grid in grids(source, is_header):
            yield from read_grid(grid, source)

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        # Without the byte-order mark, Excel takes the text for Windows-1252.
        text = io.TextIOWrapper(out, "utf-8-sig", newline="")
        with table_of(dialogues, report) as rows:
            writer = csv.writer(text)
            for row in rows:
                cells = list(map(defused, row))
                report.note(GUARDED, count=cells != row)
                writer.writerow(cells)
        text.detach()

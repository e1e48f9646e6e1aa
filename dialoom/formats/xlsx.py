"""Excel workbooks: a turn in each row, on any number of sheets."""

from collections.abc import Iterable, Iterator
from typing import IO

from dialoom.dialogue import Dialogue
from dialoom.formats.base import Format
from dialoom.formats.columns import ColumnsError, is_header
from dialoom.formats.grid import grids, is_workbook
from dialoom.formats.losses import EVERYTHING
from dialoom.formats.report import Report
from dialoom.formats.rows import read_grid, table_of
from dialoom.formats.source import Source


class Xlsx(Format):
    name = "xlsx"
    title = "Excel, a turn a row"
    extension = ".xlsx"
    holds = EVERYTHING

    def recognises(self, source: Source) -> bool:
        return is_workbook(source) and source.suffix in (".xlsx", ".xlsm", "")

    def read(self, source: Source) -> Iterator[Dialogue]:
        unmapped = {}
        is_read = False
        for grid in grids(source, is_header):
            try:
                if grid.headers:
                    yield from read_grid(grid, source)
                    is_read = True
            except ColumnsError as error:
                unmapped[grid.name] = error
        if unmapped and not is_read and (source.named or len(source.others) == 1):
            raise max(unmapped.values(), key=lambda error: len(error.headers) * len(error.sample))
        for name in unmapped:
            source.report.note("Sheets without a text column skipped", f"{source.name}: {name}")

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        from dialoom.formats.workbook import write_sheet

        with table_of(dialogues, report) as rows:
            write_sheet(rows, out)

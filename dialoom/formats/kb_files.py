"""Knowledge base tables: one file a domain, named for it."""

import re
from contextlib import ExitStack
from typing import Any

import msgspec

from dialoom.errors import InputError
from dialoom.formats.base import checked
from dialoom.formats.discovery import Paths, discover
from dialoom.formats.grid import Grid, grids
from dialoom.formats.reading import check_nesting
from dialoom.formats.report import Report
from dialoom.formats.source import Source
from dialoom.kb import KnowledgeBase, Row

_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".xlsx")
_SUMS = re.compile(r" *(grand )?total:?[-\d., ]*", re.IGNORECASE)
_WHOLE = re.compile(r"(\d+\.0)?")


def read_kb(paths: Paths) -> KnowledgeBase:
    """Tables from files such as ``hotel_db.json`` and ``hotel.csv``, or from a folder of them."""
    tables: dict[str, list[Row]] = {}
    with ExitStack() as stack:
        sources = discover(paths, Report(), stack)
        for source in sources:
            if source.named or source.suffix in _SUFFIXES:
                with source.blamed():
                    for domain, rows in read_tables(source).items():
                        tables.setdefault(domain, []).extend(rows)
    if sources and not tables:
        raise InputError("found no JSON, CSV or xlsx tables")
    return KnowledgeBase(tables)


def read_tables(source: Source) -> dict[str, list[Row]]:
    """One table named for the file, or those of a workbook or JSON object, by their names."""
    domain = re.sub(r"[-_. ]?(db|DB)$", "", source.path.stem) or source.path.stem
    if not source.is_json:
        sheets = {grid.name: rows for grid in grids(source) if (rows := _rows(grid))}
        # Beside a real table, a sheet with a single column is somebody's notes.
        sheets = {name: rows for name, rows in sheets.items() if max(map(len, rows)) > 1} or sheets
        tables = sheets if len(sheets) > 1 else {domain: next(iter(sheets.values()), [])}
    elif source.opening.lstrip().startswith("{") and _holds_tables(source.sample):
        tables = {name: checked(rows, list[Row]) for name, rows in source.entries()}
    else:
        tables = {domain: [checked(row, Row) for row in source.records()]}
    source.place = None
    if not any(tables.values()):
        raise InputError("the table has no rows")
    check_nesting(tables)
    msgspec.json.encode(tables)  # Refuses half characters, which could not be stored.
    return tables


def _rows(grid: Grid) -> list[Row]:
    """Without a last row of sums, and with ``4`` where pandas wrote whole numbers as ``4.0``."""
    rows = [[cell.strip() for cell in row] for row in grid]
    if rows and _SUMS.fullmatch(" ".join(rows[-1])):
        rows.pop()
    columns = [
        [cell.removesuffix(".0") for cell in column]
        if all(map(_WHOLE.fullmatch, column))
        else column
        for column in zip(*rows, strict=True)
    ]
    return [
        {name: cell for name, cell in zip(grid.headers, row, strict=True) if cell}
        for row in zip(*columns, strict=True)
    ]


def _holds_tables(sample: dict[str, Any]) -> bool:
    return bool(sample) and all(
        isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
        for rows in sample.values()
    )

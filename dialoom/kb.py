"""The knowledge base: one table of entities for each domain."""

from collections.abc import Mapping
from typing import Any

from dialoom.dialogue import DONTCARE, Value
from dialoom.state import spellings
from dialoom.text import fold, name_key

Row = dict[str, Any]


def cell_texts(cell: Any) -> list[str]:
    """The values that a cell can match. Nested records and coordinates match nothing."""
    if isinstance(cell, bool):
        return ["yes" if cell else "no"]
    if isinstance(cell, str | int | float):
        text = str(cell).strip()
        return [text] if text else []
    if isinstance(cell, list):
        return [item.strip() for item in cell if isinstance(item, str) and item.strip()]
    return []


class Table:
    """Rows as they were given, indexed by column on first use."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.columns = list(dict.fromkeys(column for row in rows for column in row))
        self._column_named = {name_key(column): column for column in self.columns}
        self._indexes: dict[str, dict[str, tuple[str, set[int]]]] = {}

    def column(self, slot: str) -> str | None:
        """The column that holds a slot, however either is spelled."""
        return self._column_named.get(name_key(slot))

    def values(self, slot: str) -> list[str]:
        """A slot's distinct values, in the order of the rows."""
        return [text for text, _ in self._index(slot).values()]

    def query(self, constraints: Mapping[str, Value]) -> list[Row]:
        """Rows that meet every constraint. ``dontcare`` and slots with no column do not narrow."""
        matching: set[int] | None = None
        for slot, value in constraints.items():
            wanted = [fold(text) for text in spellings(value)]
            if DONTCARE in wanted or self.column(slot) is None:
                continue
            index = self._index(slot)
            rows = set[int]().union(*(index[text][1] for text in wanted if text in index))
            matching = rows if matching is None else matching & rows
        return self.rows if matching is None else [self.rows[number] for number in sorted(matching)]

    def _index(self, slot: str) -> dict[str, tuple[str, set[int]]]:
        column = self.column(slot)
        if column is None:
            return {}
        if column not in self._indexes:
            index: dict[str, tuple[str, set[int]]] = {}
            for number, row in enumerate(self.rows):
                for text in cell_texts(row.get(column)):
                    index.setdefault(fold(text), (text, set()))[1].add(number)
            self._indexes[column] = index
        return self._indexes[column]


class KnowledgeBase:
    def __init__(self, tables: Mapping[str, list[Row]] | None = None) -> None:
        self.tables = {domain: Table(rows) for domain, rows in (tables or {}).items()}
        self._table_named = {name_key(domain): table for domain, table in self.tables.items()}

    def table(self, domain: str) -> Table | None:
        return self._table_named.get(name_key(domain))

    def values(self, domain: str, slot: str) -> list[str]:
        table = self.table(domain)
        return table.values(slot) if table else []

    def query(self, domain: str, constraints: Mapping[str, Value]) -> list[Row]:
        table = self.table(domain)
        return table.query(constraints) if table else []

    def rows_by_domain(self) -> dict[str, list[Row]]:
        return {domain: table.rows for domain, table in self.tables.items()}

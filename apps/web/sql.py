"""Plain SQL, for the queries behind every `next` and submit.

The ORM takes several times longer to build one of these than the database takes to run it.
"""

from typing import Any

from django.db import connection


def rows(sql: str, **values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall()) if cursor.description else []


def first_row(sql: str, **values: Any) -> tuple[Any, ...] | None:
    return next(iter(rows(sql, **values)), None)


def locking(clause: str) -> str:
    """SQLite has no row locks, but there a transaction already has the database to itself."""
    return f" {clause}" if connection.features.has_select_for_update else ""

"""Editing a KB table one row at a time, with cells as text."""

from collections.abc import Mapping
from contextlib import suppress
from hashlib import blake2b
from typing import Any

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from apps.jobs import queueing
from apps.jobs.models import Kind
from apps.projects.knowledge import knowledge, new_edition, replace_tables
from apps.projects.models import Project
from dialoom import DialoomError
from dialoom.kb import Row


def as_text(cell: Any) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    return msgspec.json.encode(cell).decode()


def _from_text(text: str, before: Any) -> Any:
    """A number, list or record stays one, as long as what was typed is one."""
    if text.split() == as_text(before).split():
        return before
    if before is not None and not isinstance(before, str):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(text)
    return text


def fingerprint(row: Row) -> str:
    return blake2b(msgspec.json.encode(row), digest_size=8).hexdigest()


def _locked_rows(project: Project, domain: str) -> list[Row]:
    project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
    table = knowledge(project).kb.table(domain)
    return list(table.rows) if table else []


@transaction.atomic
def save_row(
    project: Project, domain: str, index: int | None, seen: str, cells: Mapping[str, str] | None
) -> None:
    """No ``index`` adds a row, and no ``cells`` deletes one. ``seen`` is its fingerprint."""
    rows = _locked_rows(project, domain)
    if index is None:
        index = len(rows)
        rows.append({})
    elif index >= len(rows) or fingerprint(rows[index]) != seen:
        raise DialoomError(_("Somebody changed this table meanwhile. Open the row again."))
    if cells is None:
        del rows[index]
    else:
        old = rows[index]
        typed = {name: text for name, text in cells.items() if text or name in old}
        rows[index] = old | {name: _from_text(text, old.get(name)) for name, text in typed.items()}
    replace_tables(project, {domain: rows})
    queueing.ensure(project, Kind.PRELABEL)


@transaction.atomic
def delete_table(project: Project, domain: str) -> None:
    project.tables.filter(domain=domain).delete()
    new_edition(project)
    queueing.ensure(project, Kind.PRELABEL)

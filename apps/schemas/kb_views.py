"""The knowledge base's pages. A table is named in the query string."""

import msgspec
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from apps.projects.access import member_of
from apps.projects.knowledge import knowledge
from apps.projects.models import Membership
from apps.schemas import kb_editing
from apps.schemas.kb_editing import as_text
from dialoom import DialoomError
from dialoom.kb import Table
from dialoom.text import fold

ROWS_A_PAGE = 50


@login_required
def tables(request: HttpRequest, project: str) -> HttpResponse:
    member = member_of(request, project, "read_labels")
    known = knowledge(member.project)
    context = {
        "member": member,
        "tables": list(known.kb.tables.items()),
        "without": [each.name for each in known.schema.domains if not known.kb.table(each.name)],
        "limit": settings.MAX_UPLOAD_SIZE,
    }
    return render(request, "schemas/kb.html", context)


def _table(request: HttpRequest, member: Membership) -> tuple[str, Table]:
    known, domain = knowledge(member.project), request.GET.get("domain", "")
    table = known.kb.table(domain)
    if table is None and known.schema.domain(domain) is None:
        raise Http404
    return domain, table or Table([])


@login_required
def table(request: HttpRequest, project: str) -> HttpResponse:
    member = member_of(request, project, "manage" if request.method == "POST" else "read_labels")
    domain, found = _table(request, member)
    if request.method == "POST":
        kb_editing.delete_table(member.project, domain)
        return redirect("kb", project)
    if "download" in request.GET:
        content = msgspec.json.format(msgspec.json.encode(found.rows))
        disposition = content_disposition_header(True, f"{domain}.json")
        return HttpResponse(
            content, "application/json", headers={"Content-Disposition": disposition}
        )
    wanted = fold(request.GET.get("q", ""))
    matching = [
        index
        for index, row in enumerate(found.rows)
        if not wanted or wanted in fold(" ".join(map(as_text, row.values())))
    ]
    page = Paginator(matching, ROWS_A_PAGE).get_page(request.GET.get("page"))
    rows = [(i, [as_text(found.rows[i].get(column)) for column in found.columns]) for i in page]
    context = {"member": member, "domain": domain, "table": found, "page": page, "rows": rows}
    return render(request, "schemas/table.html", context)


@login_required
def row(request: HttpRequest, project: str, index: int | None = None) -> HttpResponse:
    member = member_of(request, project, "manage")
    domain, found = _table(request, member)
    if index is not None and index >= len(found.rows):
        raise Http404
    # The domain's slots are offered too, which is how a table gains a column.
    described = knowledge(member.project).schema.domain(domain)
    slots = [slot.name for slot in described.slots] if described else []
    columns = [*found.columns, *(name for name in slots if not found.column(name))]
    stored = {} if index is None else found.rows[index]
    cells = {
        column: request.POST.get(f"cell:{column}", as_text(stored.get(column)))
        for column in columns
    }
    seen = request.POST.get("seen", kb_editing.fingerprint(stored))
    if request.method == "POST":
        try:
            if not any(cells.values()) and "delete" not in request.POST:
                raise DialoomError(_("Fill in at least one cell."))
            typed = None if "delete" in request.POST else cells
            kb_editing.save_row(member.project, domain, index, seen, typed)
        except DialoomError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, _("Row deleted.") if typed is None else _("Row saved."))
            return redirect(reverse("kb-table", args=[project], query=request.GET))
    context = {
        "member": member,
        "domain": domain,
        "is_new": index is None,
        "cells": list(cells.items()),
        "seen": seen,
    }
    return render(request, "schemas/row.html", context)


urlpatterns = [
    path("projects/<slug:project>/kb", tables, name="kb"),
    path("projects/<slug:project>/kb/table", table, name="kb-table"),
    path("projects/<slug:project>/kb/rows/new", row, name="kb-new-row"),
    path("projects/<slug:project>/kb/rows/<int:index>", row, name="kb-row"),
]

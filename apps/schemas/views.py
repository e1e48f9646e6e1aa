"""The schema's pages. An item is named in the query string, since a name can hold any character."""

from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from msgspec.structs import asdict

from apps.corpus.usage import usage
from apps.projects.access import member_of
from apps.projects.knowledge import knowledge
from apps.projects.models import Membership
from apps.schemas import editing, renaming
from apps.schemas.forms import FORMS, RenameForm
from dialoom import DialoomError
from dialoom.schema import Schema
from dialoom.schema.editing import Item, Kind, is_retired, labels_of, names_beside, part_of
from dialoom.schema.files import write_schema


@login_required
def overview(request: HttpRequest, project: str) -> HttpResponse:
    member = member_of(request, project, "read_labels")
    schema = knowledge(member.project).whole_schema
    context = {"member": member, "schema": schema, "labels": labels_of(schema)}
    return render(request, "schemas/schema.html", context)


@login_required
def download(request: HttpRequest, project: str) -> HttpResponse:
    schema = knowledge(member_of(request, project, "read_labels").project).whole_schema
    disposition = content_disposition_header(True, f"{project}-schema.yml")
    return HttpResponse(
        write_schema(schema), "application/yaml", headers={"Content-Disposition": disposition}
    )


def _open(request: HttpRequest, project: str, kind: str) -> tuple[Membership, Schema, Item]:
    """An item with no name is one that is about to be added."""
    member = member_of(request, project, "manage")
    schema = knowledge(member.project).whole_schema
    domain = request.GET.get("domain", "") if kind == "slot" else ""
    item = Item(cast(Kind, kind), request.GET.get("name", ""), domain)
    if kind not in FORMS or (item.name and item.name not in names_beside(schema, item)):
        raise Http404
    return member, schema, item


def _about(member: Membership, schema: Schema, item: Item) -> dict[str, Any]:
    kinds = {
        "domain": _("domain"),
        "slot": _("slot"),
        "intent": _("intent"),
        "label": _("span label"),
    }
    context = {"member": member, "item": item, "kind": kinds[item.kind]}
    if not item.name:
        return context
    return context | {
        "usage": usage(member.project, item),
        "retired": is_retired(schema, item),
        "others": [name for name in names_beside(schema, item) if name != item.name],
    }


@login_required
def edit(request: HttpRequest, project: str, kind: str) -> HttpResponse:
    member, schema, item = _open(request, project, kind)
    initial = asdict(part_of(schema, item)) if item.name and kind != "label" else {}
    form = FORMS[kind](request.POST or None, initial=initial, schema=schema, is_new=not item.name)
    if form.is_valid():
        fields = dict(form.cleaned_data)
        try:
            if item.name:
                editing.describe(member.project, item, fields)
            else:
                editing.add(member.project, item._replace(name=fields.pop("name")), fields)
        except DialoomError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("Saved."))
            again = "another" in request.POST
            return redirect(request.get_full_path()) if again else redirect("schema", project)
    return render(request, "schemas/item.html", {**_about(member, schema, item), "form": form})


@login_required
def rename(request: HttpRequest, project: str, kind: str) -> HttpResponse:
    """Asked for, it says what the rename or merge would touch. Posted to, it does it."""
    member, schema, item = _open(request, project, kind)
    form = RenameForm(request.GET)
    try:
        renaming.require(schema, item)
        if not form.is_valid():
            raise DialoomError(str(form.errors["to"][0]))
        name = form.cleaned_data["to"]
        is_merge = name != item.name and name in names_beside(schema, item)
        # Shown again if somebody took the name meanwhile, as a merge cannot be undone.
        if request.POST.get("confirm") != ("merge" if is_merge else "rename"):
            context = {**_about(member, schema, item), "name": name, "is_merge": is_merge}
            return render(request, "schemas/rename.html", context)
        renaming.rename(member.project, item, name)
        messages.success(request, _("%(old)s is now %(new)s.") % {"old": item.name, "new": name})
    except DialoomError as error:
        messages.error(request, str(error))
    return redirect("schema", project)


@require_POST
@login_required
def retire(request: HttpRequest, project: str, kind: str) -> HttpResponse:
    member, _schema, item = _open(request, project, kind)
    try:
        editing.retire(member.project, item, retired="restore" not in request.POST)
    except DialoomError as error:
        messages.error(request, str(error))
    return redirect("schema", project)


urlpatterns = [
    path("projects/<slug:project>/schema", overview, name="schema"),
    path("projects/<slug:project>/schema.yml", download, name="schema-file"),
    path("projects/<slug:project>/schema/<slug:kind>", edit, name="schema-item"),
    path("projects/<slug:project>/schema/<slug:kind>/rename", rename, name="rename"),
    path("projects/<slug:project>/schema/<slug:kind>/retire", retire, name="retire"),
]

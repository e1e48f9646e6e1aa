"""Telling drf-spectacular about msgspec structs."""

from types import NoneType, UnionType
from typing import Any, get_args

import msgspec
from drf_spectacular.utils import OpenApiParameter, extend_schema

_TEMPLATE = "#/components/schemas/{name}"
_structs: list[type] = []


class Problem(msgspec.Struct):
    detail: str
    code: str


def _reference(struct: type) -> dict[str, str]:
    _structs.append(struct)
    return {"$ref": _TEMPLATE.format(name=struct.__name__)}


def documented(name: str, body: Any, query: Any, form: Any, answer: Any) -> Any:
    responses: dict[Any, Any] = {"4XX": _reference(Problem)}
    for kind in get_args(answer) if isinstance(answer, UnionType) else [answer]:
        if kind is NoneType:
            responses[204] = None
        elif issubclass(kind, msgspec.Struct):
            responses[200] = _reference(kind)
        else:
            responses[200, "application/octet-stream"] = bytes
    request = {"application/json": _reference(body)} if body else None
    fields = msgspec.structs.fields(query) if query else ()
    return extend_schema(
        operation_id=name,
        request={"multipart/form-data": form} if form else request,
        responses=responses,
        parameters=[
            OpenApiParameter(field.name, msgspec.json.schema(field.type)) for field in fields
        ],
    )


def add_structs(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    components = msgspec.json.schema_components(_structs, ref_template=_TEMPLATE)[1]
    result["components"].setdefault("schemas", {}).update(components)
    return result

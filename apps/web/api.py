"""Endpoints whose bodies and answers are msgspec structs, read from the view's type hints."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, get_type_hints

import msgspec
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpResponse, HttpResponseBase
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.views import exception_handler

from apps.web.openapi import documented
from dialoom import DialoomError, InputError

PAGE_SIZE = 25
Text = Annotated[str, msgspec.Meta(max_length=5000, pattern=r"^[^\x00]*$")]
Index = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]


class Paging(msgspec.Struct):
    page: Annotated[int, msgspec.Meta(ge=1, le=10**8)] = 1

    @property
    def rows(self) -> slice:
        return slice((self.page - 1) * PAGE_SIZE, self.page * PAGE_SIZE)


class Conflict(DialoomError):
    """Answered with 409, its code, and whatever the client needs to recover."""

    def __init__(self, code: str, detail: str, **extra: Any) -> None:
        super().__init__(detail)
        self.code = code
        self.extra = extra


def endpoint(method: str, *, form: Any = None) -> Callable[[Callable[..., Any]], Any]:
    """Decode a view's ``body`` and ``query`` arguments, and encode its answer; ``None`` is 204.

    ``form`` documents a multipart body, which the view reads for itself.
    """

    def decorate(view: Callable[..., Any]) -> Any:
        hints = get_type_hints(view, include_extras=True)
        body, query = hints.get("body"), hints.get("query")

        @wraps(view)
        def handle(request: Request, /, **arguments: Any) -> HttpResponseBase:
            try:
                if body:
                    arguments["body"] = msgspec.json.decode(request.body or b"{}", type=body)
                if query:
                    given = request.query_params.dict()
                    arguments["query"] = msgspec.convert(given, query, strict=False)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                raise InputError(str(error), place="request") from None
            answer = view(request, **arguments)
            if isinstance(answer, HttpResponseBase):
                return answer
            return HttpResponse(status=204) if answer is None else json_response(answer)

        describe = documented(view.__name__, body, query, form, hints["return"])
        return describe(api_view([method])(handle))

    return decorate


def json_response(content: Any, status: int = 200) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(content), "application/json", status=status)


def describe_error(error: Exception, context: dict[str, Any]) -> HttpResponseBase | None:
    if isinstance(error, Conflict):
        return json_response({"detail": str(error), "code": error.code, **error.extra}, 409)
    if isinstance(error, DialoomError):
        return json_response({"detail": str(error), "code": "invalid"}, 400)
    if isinstance(error, RequestDataTooBig):
        detail = f"A request may hold {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB."
        return json_response({"detail": detail, "code": "too_large"}, 413)
    response = exception_handler(error, context)
    if response is not None and "detail" in response.data:
        response.data["code"] = response.data["detail"].code
    return response

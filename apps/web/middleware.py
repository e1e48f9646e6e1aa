from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

from apps.web.api import json_response

Handler = Callable[[HttpRequest], HttpResponseBase]


class CompressText(GZipMiddleware):
    """Leaves downloads alone, so that they keep their length and the browser's progress bar."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.get("Content-Disposition", "").startswith("attachment"):
            return response
        return super().process_response(request, response)


def limit_uploads(get_response: Handler) -> Handler:
    """Refuse an outsize body from its header, before any of it is spooled to disk."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        size = int(request.META.get("CONTENT_LENGTH") or 0)
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        # The API checks a token before it reads the body; a page's CSRF check reads it first.
        if size > limit and (request.path.startswith("/api/") or request.user.is_authenticated):
            limit = settings.MAX_UPLOAD_SIZE
        if size > limit:
            detail = f"An upload may hold {limit // 2**20:,} MB. Compress the files or split them."
            return json_response({"detail": detail, "code": "too_large"}, 413)
        return get_response(request)

    return middleware

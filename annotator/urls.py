from django.urls import include, path
from django.views.decorators.cache import cache_control
from django.views.i18n import JavaScriptCatalog
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from apps.web.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("i18n.js", cache_control(max_age=3600)(JavaScriptCatalog.as_view()), name="catalog"),
    path("api/openapi", SpectacularJSONAPIView.as_view(), name="openapi"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="openapi"), name="api-docs"),
    path("api/", include("apps.annotation.api")),
    path("api/", include("apps.editor.api")),
    path("api/", include("apps.editor.projection_api")),
    path("api/", include("apps.dashboard.api")),
    path("api/", include("apps.browser.api")),
    path("api/", include("apps.exchange.api")),
    path("api/", include("apps.jobs.api")),
    path("", include("apps.accounts.views")),
    path("", include("apps.projects.views")),
    path("", include("apps.dashboard.views")),
    path("", include("apps.browser.views")),
    path("", include("apps.schemas.views")),
    path("", include("apps.schemas.kb_views")),
    path("", include("apps.editor.views")),
    path("", include("apps.exchange.views")),
]

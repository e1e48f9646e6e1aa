from django.urls import path
from rest_framework.request import Request

from apps.dashboard.progress import Status, status
from apps.projects.access import member_of
from apps.web.api import endpoint


@endpoint("GET")
def project_status(request: Request, project: str) -> Status:
    """The project's progress, its current model, and whether workers are running."""
    return status(member_of(request, project))


urlpatterns = [path("projects/<slug:project>/status", project_status)]

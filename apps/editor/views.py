from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.csrf import ensure_csrf_cookie

from apps.projects.access import member_of


@ensure_csrf_cookie
@login_required
def annotate(request: HttpRequest, project: str) -> HttpResponse:
    member = member_of(request, project, "annotate")
    return render(request, "editor/editor.html", {"member": member})


urlpatterns = [path("projects/<slug:project>/annotate", annotate, name="annotate")]

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from apps.accounts.tokens import signed_in
from apps.annotation.models import Note
from apps.dashboard import progress
from apps.jobs.models import Kind, Status
from apps.projects.access import member_of
from apps.projects.knowledge import knowledge
from apps.projects.team import may_create_projects

SHOWN = 8


@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    members = user.memberships.select_related("project").order_by("project__name")
    context = {
        "projects": [(member, progress.status(member)) for member in members],
        "may_create": may_create_projects(user),
    }
    return render(request, "dashboard/home.html", context)


@login_required
def overview(request: HttpRequest, project: str) -> HttpResponse:
    member = member_of(request, project)
    jobs, schema = member.project.jobs.order_by("-pk"), knowledge(member.project).schema
    last_training = jobs.filter(kind=Kind.TRAIN, finished__isnull=False).first()
    notes = Note.objects.filter(transcript__project=member.project).order_by("-pk")
    context = {
        "member": member,
        "status": progress.status(member),
        "recent_edit_ratio": progress.recent_edit_ratio(member.project),
        "versions": member.project.model_versions.order_by("-number")[:SHOWN],
        "running": jobs.filter(status=Status.RUNNING),
        "training_error": last_training and last_training.error,
        "no_schema": not (schema.domains or schema.intents or schema.labels)
        and "graph" not in member.project.layers,
        "notes": notes.select_related("author", "transcript")[:SHOWN],
    }
    return render(request, "dashboard/overview.html", context)


urlpatterns = [
    path("", home, name="home"),
    path("projects/<slug:project>", overview, name="project"),
]

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.crypto import get_random_string
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.accounts.tokens import signed_in
from apps.accounts.views import link_expired
from apps.annotation.seats import apply_overlap
from apps.projects import team
from apps.projects.access import member_of
from apps.projects.forms import NewAccountForm, NewProjectForm, RoleForm, SettingsForm
from apps.projects.models import Project, Role
from apps.web.secrets import digest
from dialoom import DialoomError


@login_required
def new_project(request: HttpRequest) -> HttpResponse:
    if not team.may_create_projects(signed_in(request)):
        raise PermissionDenied(_("Only the owner and managers can start a project."))
    form = NewProjectForm(request.POST or None)
    if form.is_valid():
        name = form.cleaned_data["name"]
        slug = slugify(name)[:50] or "project"
        if Project.objects.filter(slug=slug).exists():
            slug = f"{slug}-{get_random_string(6).lower()}"
        team.create_project(slug=slug, name=name, manager=signed_in(request))
        return redirect("import", slug)
    return render(request, "projects/new.html", {"form": form})


@login_required
def project_settings(request: HttpRequest, project: str) -> HttpResponse:
    member = member_of(request, project, "manage")
    form = SettingsForm(request.POST or None, instance=member.project)
    if form.is_valid():
        form.save(commit=False).save(update_fields=SettingsForm.Meta.fields)
        if "overlap" in form.changed_data:
            apply_overlap(member.project)
        messages.success(request, _("Settings saved."))
        return redirect("settings", project)
    return render(request, "projects/settings.html", {"member": member, "form": form})


@never_cache
@login_required
def members(request: HttpRequest, project: str) -> HttpResponse:
    member = member_of(request, project, "manage")
    form, link = RoleForm(request.POST or None), None
    if form.is_valid():
        join_path = reverse("join", args=[team.invite(sender=member, role=form.data["role"])])
        link = request.build_absolute_uri(settings.PUBLIC_URL + join_path)
    context = {
        "member": member,
        "members": member.project.memberships.select_related("user").order_by("user__username"),
        "invitations": team.open_invitations().filter(project=member.project).order_by("pk"),
        "roles": Role.choices,
        "form": form,
        "link": link,
    }
    return render(request, "projects/members.html", context)


@require_POST
@login_required
def change_member(request: HttpRequest, project: str, membership: int) -> HttpResponse:
    member = member_of(request, project, "manage")
    other = get_object_or_404(member.project.memberships, pk=membership)
    form = RoleForm(request.POST)
    if "remove" in request.POST or form.is_valid():
        role = None if "remove" in request.POST else form.cleaned_data["role"]
        try:
            team.set_role(project=member.project, user=other.user, role=role)
        except DialoomError as error:
            messages.error(request, str(error))
        else:
            if other.user == member.user and role != Role.MANAGER:
                return redirect("home")
    return redirect("members", project)


@require_POST
@login_required
def withdraw_invitation(request: HttpRequest, project: str, invitation: int) -> HttpResponse:
    member_of(request, project, "manage").project.invitations.filter(pk=invitation).delete()
    return redirect("members", project)


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = team.open_invitations().filter(digest=digest(secret)).first()
    if invitation is None:
        return link_expired(request)
    form = None if request.user.is_authenticated else NewAccountForm(request.POST or None)
    if request.method == "POST" and (form is None or form.is_valid()):
        user = form.save(commit=False) if form else signed_in(request)
        if not team.accept(invitation=invitation, user=user):
            return link_expired(request)
        if form:
            login(request, user)
        return redirect("project", invitation.project.slug)
    return render(request, "projects/join.html", {"invitation": invitation, "form": form})


urlpatterns = [
    path("new-project", new_project, name="new-project"),
    path("join/<secret>", join, name="join"),
    path("projects/<slug:project>/settings", project_settings, name="settings"),
    path("projects/<slug:project>/members", members, name="members"),
    path("projects/<slug:project>/members/<int:membership>", change_member, name="member"),
    path(
        "projects/<slug:project>/invitations/<int:invitation>/withdraw",
        withdraw_invitation,
        name="withdraw-invitation",
    ),
]

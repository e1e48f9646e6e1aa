from allauth.account import views as allauth
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from apps.accounts import links
from apps.accounts.tokens import create_token, signed_in


def link_expired(request: HttpRequest) -> HttpResponse:
    return render(request, "account/link_expired.html", status=410)


@never_cache
@require_GET
def sign_in_link(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = links.SIGN_IN.holder(user_id, token)
    if user is None:
        return redirect("home") if request.user.is_authenticated else link_expired(request)
    login(request, user)
    return redirect("home")


@never_cache
def password_link(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = links.SET_PASSWORD.holder(user_id, token)
    if user is None:
        return link_expired(request)
    form = SetPasswordForm(user, request.POST or None)
    if form.is_valid():
        login(request, form.save())
        return redirect("home")
    return render(request, "account/password_set.html", {"form": form, "account": user})


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user, secret = signed_in(request), None
    if request.POST.get("revoke", "").isdecimal():
        user.tokens.filter(pk=request.POST["revoke"]).delete()
    elif "create" in request.POST:
        secret = create_token(user)
    context = {"tokens": user.tokens.order_by("-pk"), "secret": secret}
    return render(request, "account/account.html", context)


urlpatterns = [
    path("account", account, name="account"),
    path("account/login", allauth.login, name="account_login"),
    path("account/logout", allauth.logout, name="account_logout"),
    path("account/inactive", allauth.account_inactive, name="account_inactive"),
    path("account/password", allauth.password_change, name="account_change_password"),
    path("account/password/set", allauth.password_set, name="account_set_password"),
    path("account/enter/<int:user_id>/<token>", sign_in_link, name="sign-in-link"),
    path("account/welcome/<int:user_id>/<token>", password_link, name="password-link"),
]

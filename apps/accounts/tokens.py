"""Telling who calls the API: by a token, or by the browser's session."""

from typing import cast

from django.http import HttpRequest
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from apps.accounts.models import Token, User
from apps.web.secrets import digest, new_secret


def create_token(user: User) -> str:
    secret = new_secret()
    Token.objects.create(user=user, digest=digest(secret))
    return secret


def signed_in(request: HttpRequest) -> User:
    """The user of a request that has passed authentication."""
    return cast(User, request.user)


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        try:
            return User.objects.get(tokens__digest=digest(key), is_active=True), None
        except User.DoesNotExist:
            raise AuthenticationFailed("This token is not valid.") from None


class BrowserAuthentication(SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        # Given its own request, REST framework would parse the body before msgspec can.
        super().enforce_csrf(request._request)  # type: ignore[arg-type]

"""Telling who calls the API: by a token, or by the browser's session."""

from typing import cast

from django.http import HttpRequest
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from apps.accounts.models import Token, User
from apps.web.secrets import digest, new_secret

_HOLDER = """
SELECT holder.* FROM accounts_user holder JOIN accounts_token token ON token.user_id = holder.id
WHERE token.digest = %s AND holder.is_active
"""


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
        for user in User.objects.raw(_HOLDER, [digest(key)]):
            return user, None
        raise AuthenticationFailed("This token is not valid.")


class BrowserAuthentication(SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        # Given its own request, REST framework would parse the body before msgspec can.
        super().enforce_csrf(request._request)  # type: ignore[arg-type]

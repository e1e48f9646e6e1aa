"""One-time links. Each is signed over the last sign-in and the password, so using it ends it."""

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse

from apps.accounts.models import User


class Links(PasswordResetTokenGenerator):
    def __init__(self, route: str) -> None:
        super().__init__()
        self.key_salt = self._route = route

    def path_for(self, user: User) -> str:
        return reverse(self._route, args=[user.pk, self.make_token(user)])

    def holder(self, user_id: int, token: str) -> User | None:
        user = User.objects.filter(pk=user_id, is_active=True).first()
        return user if self.check_token(user, token) else None

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        # Django drops the microseconds, so a link would outlive its use in the same second.
        return f"{user.pk} {user.password} {user.last_login} {timestamp}"


SIGN_IN = Links("sign-in-link")
"""Signs in when opened. Only ever printed in the owner's own terminal."""
SET_PASSWORD = Links("password-link")
"""Does nothing until its form is sent, so that a chat program's preview cannot use it up."""

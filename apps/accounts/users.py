from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError

from apps.accounts.models import User
from dialoom import DialoomError


def owner() -> User:
    """The account that manages projects made on the command line. It starts with no password."""
    defaults = {"username": "owner", "password": make_password(None)}
    return User.objects.get_or_create(is_owner=True, defaults=defaults)[0]


def find_user(name: str) -> User:
    user = User.objects.filter(username__iexact=name).first()
    if user is None:
        raise DialoomError(f"There is no user named {name!r}. Add one with: dialoom user add")
    return user


def find_or_create_user(name: str) -> User:
    if user := User.objects.filter(username__iexact=name).first():
        return user
    user = User(username=name, password=make_password(None))
    try:
        user.full_clean()
    except ValidationError as error:
        raise DialoomError(f"{name!r}: {error.messages[0]}") from None
    user.save()
    return user

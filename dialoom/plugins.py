"""Finding a plug-in family's members by name, through entry points."""

from difflib import get_close_matches
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar, cast

from dialoom.errors import DialoomError

Member = TypeVar("Member")


class Family(Generic[Member]):
    """Built-in members plus those that other packages register in ``dialoom.<kind>s``.

    A member's module is imported only when it is asked for.
    """

    def __init__(self, kind: str, built_in: dict[str, str]) -> None:
        self._kind = kind
        self._built_in = built_in

    @cached_property
    def _members(self) -> dict[str, EntryPoint]:
        group = f"dialoom.{self._kind}s"
        members = {name: EntryPoint(name, path, group) for name, path in self._built_in.items()}
        for entry in entry_points(group=group):
            members.setdefault(entry.name, entry)
        return members

    def names(self) -> list[str]:
        return list(self._members)

    def get(self, name: str) -> Member:
        if name not in self._members:
            close = get_close_matches(name.lower(), self._members, n=1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            known = ", ".join(self._members)
            raise DialoomError(f"There is no {self._kind} named {name!r}.{hint} Known: {known}.")
        return cast(Member, self._members[name].load())

"""Carrying renamed domains and slots into what a source format left in ``meta``."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dialoom.dialogue import Dialogue, Turn


class Renames(NamedTuple):
    """What a name is called now. A slot is asked for with its domain's new name."""

    domain: Callable[[str], str]
    slot: Callable[[str, str], str]

    def by_domain(self, content: Any) -> Any:
        """An object whose keys are domains, and in which any deeper key or item may be a slot."""
        if not isinstance(content, dict):
            return content
        renamed: dict[str, Any] = {}
        for old, inner in content.items():
            name = self.domain(old)
            _join(renamed, name, self._slots(name, inner))
        return renamed

    def _slots(self, domain: str, content: Any) -> Any:
        if isinstance(content, list):
            return [
                self.slot(domain, item) if isinstance(item, str) else self._slots(domain, item)
                for item in content
            ]
        if not isinstance(content, dict):
            return content
        renamed: dict[str, Any] = {}
        for key, inner in content.items():
            _join(renamed, self.slot(domain, key), self._slots(domain, inner))
        return renamed

    def within(self, kept: Any, *fields: str) -> None:
        """Rename in place those fields of ``kept`` that list domains or are keyed by them."""
        for field in kept.keys() & fields if isinstance(kept, dict) else ():
            content = kept[field]
            if isinstance(content, list):
                kept[field] = list(dict.fromkeys(self.domain(str(name)) for name in content))
            else:
                kept[field] = self.by_domain(content)


def _join(merged: dict[str, Any], key: str, value: Any) -> None:
    """Two names that became one keep what each held."""
    held = merged.get(key)
    if isinstance(held, dict) and isinstance(value, dict):
        for inner, content in value.items():
            _join(held, inner, content)
    elif not held:
        merged[key] = value


def follow_renames(dialogue: Dialogue, renames: Renames) -> None:
    """In place, for every format that has left something in the dialogue."""
    from dialoom.formats.registry import FORMATS

    owners: list[Dialogue | Turn] = [dialogue, *dialogue.turns]
    for name in {key for owner in owners for key in owner.meta or ()} & set(FORMATS.names()):
        FORMATS.get(name)().follow_renames(dialogue, renames)

"""The contract of a file format, and the few tools that most formats share."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, ClassVar, TypeVar

import msgspec

from dialoom.dialogue import Dialogue, Frame, Turn
from dialoom.errors import InputError
from dialoom.formats.losses import Part
from dialoom.formats.renaming import Renames
from dialoom.formats.report import Report
from dialoom.formats.source import Source

Shape = TypeVar("Shape")
Record = dict[str, Any]


class Format:
    """Register a subclass under the entry point group ``dialoom.formats``."""

    name: ClassVar[str]
    title: ClassVar[str]
    extension: ClassVar[str]
    """With its dot. A format of several files downloads as ``.zip``."""
    holds: ClassVar[Part] = Part(0)
    """What it can write. Everything else is counted and reported as dropped."""
    several_files: ClassVar[bool] = False
    meta_key: ClassVar[str] = ""
    """Its entry in ``meta``, if that is not its name."""

    def recognises(self, source: Source) -> bool:
        return False

    def read(self, source: Source) -> Iterator[Dialogue]:
        """Errors need only their cause: the caller adds the file and ``source.place``."""
        raise NotImplementedError

    def write(self, dialogues: Iterable[Dialogue], out: IO[bytes], report: Report) -> None:
        raise NotImplementedError

    def write_files(self, dialogues: Iterable[Dialogue], folder: Path, report: Report) -> None:
        """Takes the place of ``write`` when ``several_files`` is set."""
        raise NotImplementedError

    def follow_renames(self, dialogue: Dialogue, renames: Renames) -> None:
        """Bring the domains and slots in what ``keep`` stored up to date, in place."""

    def keep(self, rest: Record) -> Record | None:
        """A ``meta`` that holds what only this format's writer has a use for."""
        return {self.meta_key or self.name: rest} if rest else None

    def kept(self, owner: Dialogue | Turn, shape: Any = Record) -> Record:
        """What ``keep`` stored. Anybody can edit ``meta``, so one of another shape is ignored."""
        rest = (owner.meta or {}).get(self.meta_key or self.name)
        if not rest:
            return {}
        try:
            msgspec.convert(rest, shape)
        except msgspec.ValidationError:
            return {}
        return dict(rest)


def checked(value: Any, shape: type[Shape]) -> Shape:
    """``value`` as a ``shape``, or an error that names the field at fault."""
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at ")
        cause = cause.replace("Object missing required field", "missing the field")
        place = path.replace("`", "").replace("$.", "").replace("$", "")
        raise InputError(cause[0].lower() + cause[1:], place=place or None) from None


def others(record: Mapping[str, Any], *known: str) -> Record:
    return {key: value for key, value in record.items() if key not in known}


def first_of(record: Mapping[str, Any], key: str) -> Record:
    """The first object in a record's list, for telling formats apart."""
    items = record.get(key)
    return items[0] if isinstance(items, list) and items and isinstance(items[0], dict) else {}


def asks(intent: str | None) -> bool:
    """Whether a slot with no value is, under this intent, a request for the value."""
    return (intent or "").lower().endswith("request")


def value_of(frame: Frame, text: str) -> str | None:
    """A frame's value, or failing that the words that it marks."""
    return text[frame.start : frame.end] if frame.value is None and frame.span else frame.value


def with_unique_ids(
    dialogues: Iterable[Dialogue], report: Report
) -> Iterator[tuple[str, Dialogue]]:
    taken: dict[str, int] = {}
    for number, dialogue in enumerate(dialogues, 1):
        wanted = name = dialogue.id or f"dialogue-{number}"
        while name in taken:
            taken[wanted] += 1
            name = f"{wanted}-{taken[wanted]}"
        taken[name] = 1
        if dialogue.id and name != wanted:
            report.note("Repeated ids changed", f"{wanted} became {name}")
        yield name, dialogue


def write_list(records: Iterable[Any], out: IO[bytes]) -> None:
    """A JSON list with a record on each line."""
    _write_members(map(msgspec.json.encode, records), out, b"[", b"]")


def write_object(entries: Iterable[tuple[str, Any]], out: IO[bytes]) -> None:
    members = (msgspec.json.encode({key: value})[1:-1] for key, value in entries)
    _write_members(members, out, b"{", b"}")


def write_lines(records: Iterable[Any], out: IO[bytes]) -> None:
    for record in records:
        out.write(msgspec.json.encode(record) + b"\n")


def _write_members(
    members: Iterable[bytes], out: IO[bytes], opening: bytes, closing: bytes
) -> None:
    out.write(opening)
    for index, member in enumerate(members):
        out.write((b",\n" if index else b"\n") + member)
    out.write(b"\n" + closing + b"\n")

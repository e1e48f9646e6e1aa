"""Records set aside on disk, for formats that need two passes over more than fits in memory."""

import tempfile
from collections.abc import Iterator
from typing import Any, Self

import msgspec


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self.size = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def add(self, record: Any) -> int:
        """Returns where to find the record. Add them all before reading any."""
        offset = self.size
        self.size += self._file.write(msgspec.json.encode(record) + b"\n")
        return offset

    def at(self, offset: int) -> Any:
        self._file.seek(offset)
        return msgspec.json.decode(self._file.readline())

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return map(msgspec.json.decode, self._file)

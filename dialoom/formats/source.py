"""One input file, wherever it lies, as bytes, lines or JSON records."""

import csv
import gzip
import io
import json
import lzma
import math
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import IO, Any, TextIO

from dialoom.dialogue import Speaker
from dialoom.errors import InputError
from dialoom.formats import limits
from dialoom.formats.jsonstream import CHUNK, JsonStream, PlacedError, check_decoded
from dialoom.formats.report import Report
from dialoom.formats.speakers import Cast

HEAD_BYTES = 2**16
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_GZIP_MAGIC = b"\x1f\x8b"
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\[\]])')
_UNREADABLE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class _Metered(io.RawIOBase):
    """Passes bytes through, and tells a watcher how many there have been."""

    def __init__(self, stream: Any, watch: Callable[[int], None]) -> None:
        self._stream = stream
        self._watch = watch
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._stream.readinto(buffer)
        self._count += size
        self._watch(self._count)
        return size


class Source:
    """``place`` follows the reading, so that errors and notes can say where they arose."""

    def __init__(
        self,
        name: str,
        size: int,
        opener: Callable[[], IO[bytes]],
        report: Report,
        *,
        packed_size: int | None = None,
    ) -> None:
        self.name = name
        self.size = size
        self.report = report
        self.place: str | None = None
        self.columns: Mapping[str, str] | None = None
        self.speakers: Mapping[str, Speaker] | None = None
        self.folder: tuple[str, ...] = ()
        """The folders that lead to it within the folder or archive that the user named."""
        self.named = True
        """Whether the user named this very file."""
        self.beside: Callable[[str], Source | None] = lambda name: None
        """Finds a companion file by its name."""
        self.others: list[Source] = []
        """Every file of the same reading."""
        self.used = False
        self.parsed: Any = None
        """A companion's content, for when several files share it."""
        self.on_progress: Callable[[float], None] = lambda share: None
        self._opener = opener
        self._limit = limits.unpacked_limit(size if packed_size is None else packed_size)

    @cached_property
    def path(self) -> PurePosixPath:
        """The name without ``.gz``."""
        return PurePosixPath(self.name.removesuffix(".gz"))

    @cached_property
    def cast(self) -> Cast:
        return Cast(self.speakers, self.report)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def companion(self, *names: str) -> "Source | None":
        for name in names:
            if found := self.beside(name):
                found.used = True
                return found
        return None

    def note(self, kind: str, detail: str = "") -> None:
        where = ", ".join(filter(None, (self.name, self.place)))
        self.report.note(kind, f"{where}: {detail}" if detail else where)

    def note_bad_span(self, turn: int, detail: str) -> None:
        self.note(
            "Frames kept without their span, which lies outside the text", f"turn {turn}: {detail}"
        )

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Errors raised inside name this file and the place reached."""
        try:
            yield
        except InputError as error:
            if error.file:
                raise
            if isinstance(error, PlacedError):
                raise error.at(file=self.name) from None
            raise error.at(file=self.name, place=self.place) from None
        except RecursionError:
            raise InputError(limits.TOO_DEEP, file=self.name, place=self.place) from None
        except (UnicodeError, csv.Error) as error:
            cause = f"the text is damaged ({getattr(error, 'reason', error)})"
            raise InputError(cause, file=self.name, place=self.place) from None
        except _UNREADABLE as error:
            cause = f"cannot be read ({getattr(error, 'strerror', None) or error})"
            raise InputError(cause, file=self.name) from None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._opener() as raw:
            stream = io.BufferedReader(_Metered(raw, self._advance), HEAD_BYTES)
            if stream.peek(2).startswith(_GZIP_MAGIC):
                unpacked = _Metered(gzip.GzipFile(fileobj=stream), self._check_size)
                stream = io.BufferedReader(unpacked, HEAD_BYTES)
            yield stream

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        with self.open() as stream, tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            yield copy

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def opening(self) -> str:
        """The first characters, good enough to tell the format by."""
        text = self.head.decode(json.detect_encoding(self.head), "replace")
        return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def is_json(self) -> bool:
        return self.suffix in (".json", ".jsonl") or bool(_JSON_START.match(self.opening))

    @cached_property
    def sample(self) -> dict[str, Any]:
        """A JSON file's first record, or the first entries if it is one large object."""
        if not self.is_json:
            return {}
        with self.json() as stream:
            if stream.peek() != "{":
                _, first = next(stream.records(), (0, None))
                return first if isinstance(first, dict) else {}
            sample: dict[str, Any] = {}
            for _, key in stream.names():
                if stream.peek() == "[":
                    sample[key] = []
                    for _, item in stream.items():
                        sample[key].append(item)
                        if stream.characters_read > 4 * CHUNK:
                            return sample
                else:
                    sample[key] = stream.value()
                if stream.characters_read > CHUNK and len(sample) > 20:
                    break
            return sample

    @contextmanager
    def text(self, newline: str | None = None) -> Iterator[TextIO]:
        encoding = json.detect_encoding(self.head) if self.is_json else self._encoding
        with self.open() as stream:
            yield io.TextIOWrapper(stream, encoding, "surrogateescape", newline)

    @contextmanager
    def json(self) -> Iterator[JsonStream]:
        with self.text() as text:
            yield JsonStream(text)

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """Lines with their endings."""
        with self.text(newline) as text:
            read_line = partial(text.readline, limits.MAX_RECORD_LENGTH + 1)
            for number, line in enumerate(iter(read_line, ""), 1):
                self.place = f"line {number}"
                if len(line) > limits.MAX_RECORD_LENGTH:
                    raise InputError(limits.TOO_LONG)
                check_decoded(line, number)
                yield line.removeprefix("\ufeff") if number == 1 else line

    def whole(self) -> str:
        """All the text, for a parser that cannot take it in parts."""
        with self.text() as stream:
            text = stream.read(limits.MAX_RECORD_LENGTH + 1)
        if len(text) > limits.MAX_RECORD_LENGTH:
            raise InputError(f"the file is longer than {limits.MAX_RECORD_LENGTH:,} characters")
        check_decoded(text, 1)
        return text.removeprefix("\ufeff")

    def records(self) -> Iterator[Any]:
        """The items of a JSON list, or of JSON lines."""
        with self.json() as stream:
            listed = stream.peek() == "["
            for number, (line, record) in enumerate(stream.records(), 1):
                self.place = f"line {line}, record {number}" if listed else f"line {line}"
                yield record

    def entries(self) -> Iterator[tuple[str, Any]]:
        """The entries of a file that is one JSON object."""
        with self.json() as stream:
            for line, key in stream.names():
                self.place = f"line {line}, {key[:60]}"
                yield key, stream.value()
            stream.finish()

    def document(self) -> Any:
        """A whole JSON file."""
        with self.json() as stream:
            value = stream.value()
            stream.finish()
            return value

    @cached_property
    def _encoding(self) -> str:
        from charset_normalizer import from_bytes

        with self.open() as stream:
            sample = stream.read(limits.MAX_RECORD_LENGTH)
            if stream.read(1):
                sample = sample[: (sample.rfind(b"\n") + 1) // 2 * 2]
        # The order decides, since short or odd text that is valid UTF-8 can score better otherwise.
        fitting = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf)
        encoding = min((match.encoding for match in fitting), key=_ENCODINGS.index, default="utf_8")
        if encoding == "cp1252":
            self.report.note("Files that are not UTF-8, read as Windows-1252", self.name)
        return encoding

    def _advance(self, count: int) -> None:
        self.on_progress(min(1, count / max(1, self.size)))

    def _check_size(self, count: int) -> None:
        if count > self._limit:
            raise PlacedError(limits.TOO_LARGE)

"""JSON read one record at a time, so that memory follows the largest record and not the file."""

import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn, TextIO

from dialoom.errors import InputError
from dialoom.formats.limits import MAX_RECORD_LENGTH, TOO_DEEP, TOO_LONG

CHUNK = 2**18
_CONTENT = re.compile(r"[^ \t\r\n\ufeff]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_LONGEST_LITERAL = len(r"\ud83c\udf55")


def check_decoded(text: str, first_line: int) -> None:
    """Text is decoded with ``surrogateescape``, so that a bad byte can be given its line."""
    if not text.isascii() and (found := _UNDECODED.search(text)):
        line = first_line + text.count("\n", 0, found.start())
        cause = f"byte 0x{ord(found[0]) & 0xFF:02X} is not valid UTF-8; save the file as UTF-8"
        raise PlacedError(cause, place=f"line {line}")


class PlacedError(InputError):
    """An error whose place in the file is already exact."""


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


class JsonStream:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._buffer = ""
        self._position = 0
        self._counted = 0
        self._line = 1
        self._column = 0
        self.characters_read = 0

    @property
    def line(self) -> int:
        self._line += self._buffer.count("\n", self._counted, self._position)
        self._counted = self._position
        return self._line

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while not (found := _CONTENT.search(self._buffer, self._position)):
            self._position = len(self._buffer)
            if not self._fill():
                return ""
        self._position = found.start()
        return found[0]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                near_end = error.pos >= len(self._buffer) - _LONGEST_LITERAL
                unclosed = error.msg.startswith("Unterminated")
                if (near_end or unclosed) and self._fill():
                    continue
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
                if error.pos >= len(self._buffer):
                    cause = "the file ends in the middle of a record"
                self._fail(cause[0].lower() + cause[1:], error.pos)
            except RecursionError:
                raise PlacedError(TOO_DEEP, place=f"line {self.line}") from None
            except ValueError as error:
                self._fail(str(error).partition(";")[0], self._position)
            # A number that touches the buffer's end may go on in the next chunk.
            cut = isinstance(value, int | float) and end > len(self._buffer) - _LONGEST_LITERAL
            if not (cut and self._fill()):
                self._position = end
                return value

    def records(self) -> Iterator[tuple[int, Any]]:
        """The items of a list, or values that follow each other, each with its first line."""
        while first := self.peek():
            if first == "[":
                yield from self.items()
            else:
                yield self.line, self.value()

    def items(self) -> Iterator[tuple[int, Any]]:
        """The first line and value of each item of the list that comes next."""
        if self.peek() != "[":
            self._fail("expecting a list", self._position)
        for _ in self._members("]"):
            yield self.line, self.value()

    def names(self) -> Iterator[tuple[int, str]]:
        """The line and key of each entry of the next object. The caller must read each value."""
        if self.peek() != "{":
            self._fail("expecting an object", self._position)
        for _ in self._members("}"):
            line = self.line
            if self.peek() != '"':
                self._fail("expecting a name in double quotes", self._position)
            key = self.value()
            self._expect(":")
            yield line, key

    def finish(self) -> None:
        if self.peek():
            self._fail("more data follows the end", self._position)

    def _members(self, closing: str) -> Iterator[None]:
        self._position += 1
        first = True
        while self.peek() != closing:
            if not first:
                self._expect(",")
                self.peek()
            first = False
            yield
        self._position += 1

    def _expect(self, character: str) -> None:
        found = self.peek()
        if found != character:
            cause = f"expecting {character!r}" if found else "the file ends too early"
            self._fail(cause, self._position)
        self._position += 1

    def _fill(self) -> bool:
        pending = len(self._buffer) - self._position
        if pending > MAX_RECORD_LENGTH:
            raise PlacedError(TOO_LONG, place=f"line {self.line}")
        chunk = self._stream.read(min(max(CHUNK, pending), MAX_RECORD_LENGTH + 1 - pending))
        if not chunk:
            return False
        self.characters_read += len(chunk)
        line = self.line
        self._column = self._column_at(self._position)
        self._buffer = self._buffer[self._position :] + chunk
        self._position = self._counted = 0
        check_decoded(self._buffer, line)
        return True

    def _column_at(self, position: int) -> int:
        newline = self._buffer.rfind("\n", 0, position)
        return self._column + position if newline < 0 else position - newline - 1

    def _fail(self, cause: str, position: int) -> NoReturn:
        line = self.line + self._buffer.count("\n", self._position, position)
        place = f"line {line}, column {self._column_at(position) + 1}"
        raise PlacedError(f"invalid JSON: {cause}", place=place)

"""Options and messages that several commands share. Messages go to standard error."""

import shutil
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

_ERASE = "\r\033[K"


def say(*lines: str) -> None:
    for line in lines:
        print(f"{_ERASE if sys.stderr.isatty() else ''}{line}", file=sys.stderr, flush=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class ProgressLine:
    """One line that rewrites itself in a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._interval = 0.1 if sys.stderr.isatty() else 10
        self._shown = time.monotonic()

    def __call__(self, share: float, step: str) -> None:
        if time.monotonic() - self._shown < self._interval:
            return
        self._shown, line = time.monotonic(), f"{share:4.0%} {step}"
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            print(_ERASE + line[:width], end="", file=sys.stderr, flush=True)
        else:
            say(line)


def _column(text: str) -> tuple[str, str]:
    field, equals, header = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write FIELD=HEADER, as in text=Message, not {text!r}")
    return field, header


def _speaker(text: str) -> tuple[str, str]:
    name, _, role = text.rpartition("=")
    if not name or role.lower() not in ("user", "system"):
        raise ArgumentTypeError(f"write NAME=user or NAME=system, not {text!r}")
    return name, role.lower()


def _output(text: str) -> Path:
    return Path("/dev/stdout" if text == "-" else text)


def add_input(parser: ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "files",
        nargs="*" if optional else "+",
        type=Path,
        metavar="FILE",
        help="files, folders, .gz or .zip",
    )
    parser.add_argument(
        "--from", dest="source", metavar="FORMAT", help="by default the format is recognised"
    )
    parser.add_argument(
        "--column",
        dest="columns",
        action="append",
        type=_column,
        metavar="FIELD=HEADER",
        help="which column of a table holds a field",
    )
    parser.add_argument(
        "--speaker",
        dest="speakers",
        action="append",
        type=_speaker,
        metavar="NAME=ROLE",
        help="whether a named speaker is the user or the system",
    )


def add_knowledge(parser: ArgumentParser) -> None:
    parser.add_argument("--schema", type=Path, metavar="F", help="a schema, or a labelled file")
    parser.add_argument(
        "--kb",
        nargs="+",
        action="extend",
        default=[],
        type=Path,
        metavar="F",
        help="one JSON or CSV table for each domain, named for it",
    )


def add_output(parser: ArgumentParser, metavar: str = "PATH") -> None:
    parser.add_argument("-o", "--output", type=_output, required=True, metavar=metavar)

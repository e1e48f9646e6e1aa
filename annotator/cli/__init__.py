"""The ``dialoom`` command. A command's module is imported only when it runs."""

import argparse
import os
import sys
from importlib import import_module
from typing import NamedTuple

from dialoom import DialoomError


class Command(NamedTuple):
    module: str
    summary: str
    needs_site: bool = True


COMMANDS = {
    "serve": Command("serving", "run the web server and its workers"),
    "worker": Command("working", "run workers alone"),
    "import": Command("projects", "add files to a project, making it if need be"),
    "export": Command("projects", "write a project's dialogues and labels to a file"),
    "user": Command("people", "add a user to a project"),
    "login": Command("people", "print a one-time link for setting a password"),
    "token": Command("people", "print a new API token"),
    "convert": Command("files", "change the format of files", needs_site=False),
    "train": Command("files", "train a model on labelled files", needs_site=False),
    "predict": Command("files", "label files with a model", needs_site=False),
    "score": Command("files", "compare predicted labels with true ones", needs_site=False),
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print(f"dialoom {version('dialoom')}")
        parser.exit()


def _choose_command(arguments: list[str]) -> str:
    parser = argparse.ArgumentParser(
        prog="dialoom",
        description="Build task-oriented dialogue datasets.",
        epilog="commands:\n"
        + "\n".join(f"  {name:10}{command.summary}" for name, command in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of those below")
    return str(parser.parse_args(arguments[:1] or ["--help"]).command)


def _run(arguments: list[str]) -> None:
    """A command NAME is two functions: ``NAME_arguments(parser)`` and ``NAME_command(options)``."""
    name = _choose_command(arguments)
    command = COMMANDS[name]
    if command.needs_site:
        from annotator.cli import site

        site.load_django()
    module = import_module(f"{__name__}.{command.module}")
    parser = argparse.ArgumentParser(prog=f"dialoom {name}", description=command.summary)
    getattr(module, f"{name}_arguments")(parser)
    options = parser.parse_intermixed_args(arguments[1:])
    if command.needs_site:
        with site.database():
            getattr(module, f"{name}_command")(options)
    else:
        getattr(module, f"{name}_command")(options)


def main() -> None:
    try:
        _run(sys.argv[1:])
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (DialoomError, OSError) as error:
        clear_line = "\r\033[K" if sys.stderr.isatty() else ""
        sys.exit(f"{clear_line}dialoom: {error}")
    except KeyboardInterrupt:
        sys.exit(130)

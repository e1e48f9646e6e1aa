"""Speed and memory of every reader and writer, and of the database.

The data is SGD's training dialogues, repeated under new ids where a size needs more. Each format
writes the same turns from a jsonl file, and reads its own output with no format named. A reader's
rate counts the turns that the format holds. Each figure is from a process of its own. Rates are per
second of CPU after its start, and a writer's include reading the jsonl. Memory is the peak.

Then `dialoom import` and `dialoom export --to sgd` move all of SGD's training files, and a tenth of
their turns, into a new SQLite database and out again. These times include the command's start.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from bench.server import COMMAND, Server
from dialoom import Dialogue, read, write
from dialoom.formats import FORMATS

SIZES = (10_000, 100_000)
Figures = dict[str, Any]

_ONE_STEP = """
import sys, time
from dialoom import read, write
source, target, name = sys.argv[1:]
start = time.process_time()
turns = 0
def counted():
    global turns
    for dialogue in read(source):
        turns += len(dialogue.turns)
        yield dialogue
write(counted(), target, name) if target else all(counted())
print(turns / (time.process_time() - start))
"""
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print([used.ru_utime + used.ru_stime, used.ru_maxrss])
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--formats", nargs="*", default=FORMATS.names(), metavar="NAME")
    parser.add_argument("--no-database", action="store_true")


def run(options: argparse.Namespace) -> Figures:
    corpus = options.data / "sgd" / "train"
    figures: Figures = {"formats": {name: {} for name in options.formats}}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for size in SIZES if options.formats else ():
            write(_first_turns(corpus, size), folder / "source.jsonl")
            for name in options.formats:
                print(f"{name}, {size:,} turns", file=sys.stderr)
                output = folder / f"output{FORMATS.get(name).extension}"
                figures["formats"][name][str(size)] = {
                    "write": _step(folder / "source.jsonl", output, name),
                    "read": _step(output, "", name),
                }
        if not options.no_database:
            figures["database"] = _database(corpus, folder)
    return figures


def _first_turns(corpus: Path, size: int) -> Iterator[Dialogue]:
    for lap in count():
        for dialogue in read(corpus):
            if size <= 0:
                return
            size -= len(dialogue.turns)
            dialogue.id = f"{lap}_{dialogue.id}"
            yield dialogue


def _step(source: Path, target: Path | str, name: str) -> Figures:
    output, used = _measured([sys.executable, "-P", "-c", _ONE_STEP, source, target, name])
    return {"turns_per_second": round(float(output)), "peak_mb": used["peak_mb"]}


def _database(corpus: Path, folder: Path) -> Figures:
    turns = sum(len(dialogue.turns) for dialogue in read(corpus))
    write(_first_turns(corpus, turns // 10), folder / "tenth.json.gz", "sgd")
    figures: Figures = {"turns": turns}
    for size, files in (("tenth", folder / "tenth.json.gz"), ("whole", corpus)):
        print(f"database, {size}", file=sys.stderr)
        site = Server(folder / size)
        site.token()  # Makes the database, which is no part of an import.
        output = folder / f"{size}.json"
        figures[size] = {
            "import": _measured([*COMMAND, "import", "sgd", files], site.env)[1],
            "export": _measured([*COMMAND, "export", "sgd", "--to", "sgd", "-o", output], site.env)[
                1
            ],
        }
    figures["turns_exported"] = sum(len(dialogue.turns) for dialogue in read(output))
    figures["growth"] = {
        step: round(figures["whole"][step]["seconds"] / figures["tenth"][step]["seconds"], 1)
        for step in ("import", "export")
    }
    return figures


def _measured(command: list[Any], env: Mapping[str, str] | None = None) -> tuple[str, Figures]:
    """A child's peak counts its parent's size at the fork, so a small launcher stands between."""
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, *map(os.fspath, command)]
    start = time.perf_counter()
    done = subprocess.run(launcher, env=env, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(done.stderr)
    output, _, usage = done.stdout.rstrip().rpartition("\n")
    cpu, peak = json.loads(usage)
    megabytes = peak / (10**6 if sys.platform == "darwin" else 10**6 / 1024)
    used = {"seconds": round(seconds, 1), "cpu_seconds": round(cpu, 1), "peak_mb": round(megabytes)}
    return output, used


def render(figures: Figures) -> str:
    steps = [(size, step) for size in SIZES for step in ("read", "write")]
    lines = [f"{'turns/s, MB':14}" + "".join(f"{f'{step} {size:,}':>16}" for size, step in steps)]
    for name, sizes in figures["formats"].items():
        cells = (sizes[str(size)][step] for size, step in steps)
        row = "".join(f"{cell['turns_per_second']:>11,}{cell['peak_mb']:>5}" for cell in cells)
        lines.append(f"{name:14}{row}")
    if database := figures.get("database"):
        lines.append(f"\n{database['turns']:,} turns in, {database['turns_exported']:,} out")
        for step, growth in database["growth"].items():
            used = database["whole"][step]
            lines.append(
                f"{step}: {used['seconds']} s ({used['cpu_seconds']} s of CPU),"
                f" {used['peak_mb']} MB, {growth} times as long as a tenth of the data"
            )
    return "\n".join(lines)

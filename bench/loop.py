"""A simulated annotator works through MultiWOZ 2.1 dev dialogues over HTTP, on a real server.

The ids are sorted and shuffled with random.Random(0). The first 250 are imported with `--as text`,
without goals and meta, beside four KB tables. The annotator asks for `next`, pauses, and submits
the corpus's labels, while the workers retrain. Edit ratios are those of the suggestions as they
arrived. Times are taken by the client, on one kept-alive connection.
"""

import os
import random
import time
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from msgspec.structs import replace

import dialoom
from bench import services
from bench.server import Server
from dialoom import Dialogue
from dialoom.metrics import edit_counts

DIALOGUES = 250
WINDOWS = [(1, 10), (11, 50), (51, 100), (101, 150), (151, 250)]
TABLES = ["hotel", "restaurant", "attraction", "train"]


class _Cycle(msgspec.Struct):
    edits: int
    unaided: int
    next_ms: float
    submit_ms: float
    training: bool


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--pause", type=float, default=0.5, help="seconds on each dialogue")
    parser.add_argument("--postgres", action="store_true", help="on PostgreSQL and Redis")


def _corpus(data: Path) -> list[Dialogue]:
    dialogues = sorted(
        dialoom.read(data / "multiwoz/2.1-convlab/val.json.zip"), key=lambda each: each.id or ""
    )
    random.Random(0).shuffle(dialogues)
    return [
        Dialogue(id=each.id, turns=[replace(turn, meta=None) for turn in each.turns])
        for each in dialogues[:DIALOGUES]
    ]


def _work_through(server: Server, gold: list[Dialogue], pause: float) -> list[_Cycle]:
    cycles, by_id = [], {dialogue.id: dialogue for dialogue in gold}
    with server.client() as client:
        client.headers["Content-Type"] = "application/json"
        for _ in gold:
            training = client.get("/api/projects/loop/status").json()["training"]
            handed = client.post("/api/projects/loop/next").raise_for_status()
            work = handed.json()
            suggested = msgspec.convert(work["dialogue"], Dialogue)
            true = by_id[suggested.id]
            time.sleep(pause)
            training &= client.get("/api/projects/loop/status").json()["training"]
            url = f"/api/assignments/{work['assignment']}/submit"
            sent = client.post(url, content=msgspec.json.encode({"dialogue": true}))
            sent.raise_for_status()
            times = (1000 * each.elapsed.total_seconds() for each in (handed, sent))
            cycles.append(_Cycle(*edit_counts(true, suggested), next(times), next(times), training))
    return cycles


def _times(cycles: list[_Cycle], suffix: str) -> dict[str, float]:
    figures: dict[str, float] = {f"cycles{suffix}": len(cycles)}
    for call in ("next", "submit") if len(cycles) > 1 else ():
        times = [getattr(cycle, f"{call}_ms") for cycle in cycles]
        figures[f"{call}_median_ms{suffix}"] = round(median(times), 1)
        figures[f"{call}_p95_ms{suffix}"] = round(quantiles(times, n=20)[-1], 1)
    return figures


def run(options: Namespace) -> dict[str, Any]:
    gold = _corpus(options.data)
    with ExitStack() as stack:
        scratch, env = Path(stack.enter_context(TemporaryDirectory())), {}
        if options.postgres:
            env["DATABASE_URL"] = stack.enter_context(services.postgres())
            env["REDIS_URL"] = stack.enter_context(services.redis())
        server = stack.enter_context(Server(scratch / "home", env=env))
        dialoom.write(gold, scratch / "loop.jsonl")
        tables = [options.data / f"multiwoz/db/{name}_db.json" for name in TABLES]
        server.run("import", "loop", scratch / "loop.jsonl", "--as", "text", "--kb", *tables)
        cycles = _work_through(server, gold, options.pause)
        server.run("export", "loop", "--to", "jsonl", "-o", scratch / "export.jsonl")
        exported = list(dialoom.read(scratch / "export.jsonl"))
    ratios = {
        f"{first}-{last}": round(sum(c.edits for c in part) / sum(c.unaided for c in part), 3)
        for first, last in WINDOWS
        for part in [cycles[first - 1 : last]]
    }
    return {
        "edit_ratio": ratios["151-250"],
        "edit_ratio_by_dialogues": ratios,
        **_times(cycles, ""),
        **_times([cycle for cycle in cycles if cycle.training], "_while_training"),
        "wrong_in_export": sum(
            (true.frames, true.state) != (found.frames, found.state)
            for pair in zip(gold, exported, strict=True)
            for true, found in zip(pair[0].turns, pair[1].turns, strict=True)
        ),
        "pause_seconds": options.pause,
        "cores": os.cpu_count(),
    }


def render(figures: dict[str, Any]) -> str:
    ratios = figures["edit_ratio_by_dialogues"]
    rest = {key: value for key, value in figures.items() if not key.startswith("edit_ratio")}
    rows = {f"edit ratio, dialogues {span}": ratio for span, ratio in ratios.items()} | rest
    return "\n".join(f"{name.replace('_', ' '):36}{value:>8}" for name, value in rows.items())

"""The pre-labeller's learning curve on the MultiWOZ 2.1 dev split (ConvLab-2 edition).

The 999 ids are sorted and shuffled with random.Random(0). The `auto` engine trains on the first
0, 10, 50, 200 and 800 dialogues, is saved and loaded, and labels the last 199. Goals and meta are
stripped, so it has the text alone, the hotel, restaurant, attraction and train tables, and a schema
with names but no values, inferred from the first 800. Figures are on user turns. Training is timed
without imports; turns a second counts both speakers, on one core.

--develop tests on dialogues 501 to 800 instead, and is how settings are chosen.
--corrected labels each turn after the earlier ones have been corrected, as in the editor.
--corpora trains it on other corpora, shuffled likewise, with no KB and the last 200 held out.
--scale trains on 1,000 to 8,000 distinct SGD dialogues, each in a new process, for time and memory.
"""

import resource
import time
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

import dialoom
from dialoom import Dialogue
from dialoom.engines import Engine, create_engine, load_model, save_model
from dialoom.kb import KnowledgeBase
from dialoom.metrics import score, turn_edits
from dialoom.schema import Schema
from dialoom.schema.files import read_kb
from dialoom.schema.inference import infer_schema

Figures = dict[str, Any]

TABLES = ("hotel", "restaurant", "attraction", "train")
CORPORA = {
    "sgd": ("sgd/dev", 200),
    "sim-r": ("m2m/sim-R", 100),
    "camrest": ("convlab3-unified/camrest/data.zip", 200),
    "snips": ("snips/seq/train", 700),
}
COLUMNS = {
    "corpus": "corpus",
    "training_dialogues": "dialogues",
    "item_f1": "item F1",
    "joint_goal_accuracy": "JGA",
    "edit_ratio": "edit ratio",
    "frame_candidate_recall": "frame listed",
    "candidate_recall": "value listed",
    "calibration_error": "calibration",
    "train_seconds": "train s",
    "train_cpu_seconds": "train CPU s",
    "turns_per_second": "turns/s",
    "peak_mb": "peak MB",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sizes", type=int, nargs="+", help="numbers of training dialogues")
    parser.add_argument("--develop", action="store_true", help="leave the test part alone")
    parser.add_argument("--corrected", action="store_true", help="correct the earlier turns")
    parser.add_argument("--corpora", action="store_true", help="other corpora instead")
    parser.add_argument("--scale", action="store_true", help="training time and memory instead")


def run(options: Namespace) -> Figures:
    if options.scale:
        sizes = options.sizes or (1000, 2000, 4000, 8000)
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            return {"scale": [pool.submit(_cost, options.data, size).result() for size in sizes]}
    if options.corpora:
        return {"corpora": list(_other_corpora(options.data))}
    return {"curve": list(_curve(options))}


def render(figures: Figures) -> str:
    (rows,) = figures.values()
    keys = [key for key in COLUMNS if key in rows[0]]
    lines = [[COLUMNS[key] for key in keys], *([row[key] for key in keys] for row in rows)]
    return "\n".join(
        "".join(f"{'-' if cell is None else cell:>13}" for cell in line) for line in lines
    )


def text_alone(dialogues: Iterable[Dialogue]) -> list[Dialogue]:
    return [
        Dialogue(id=one.id, turns=[replace(turn, meta=None) for turn in one.turns])
        for one in dialogues
    ]


def shuffled(dialogues: Iterable[Dialogue]) -> list[Dialogue]:
    ordered = sorted(text_alone(dialogues), key=lambda one: one.id or "")
    Random(0).shuffle(ordered)
    return ordered


def _curve(options: Namespace) -> Iterator[Figures]:
    folder = options.data / "multiwoz"
    dialogues = shuffled(dialoom.read(folder / "2.1-convlab" / "val.json.zip"))
    kb = read_kb([folder / "db" / f"{name}_db.json" for name in TABLES])
    schema = infer_schema(dialogues[:800], values=False)
    cut, end = (500, 800) if options.develop else (800, None)
    for size in options.sizes or (0, 10, 50, 200, 800):
        training = dialogues[: min(size, cut)]
        yield _measure(training, dialogues[cut:end], schema, kb, options.corrected)


def _other_corpora(data: Path) -> Iterator[Figures]:
    for name, (path, size) in CORPORA.items():
        dialogues = shuffled(dialoom.read(data / path))
        training, test = dialogues[:size], dialogues[-200:]
        schema = infer_schema(training, values=False)
        yield {"corpus": name, **_measure(training, test, schema, KnowledgeBase())}


def _cost(data: Path, size: int) -> Figures:
    read = islice(dialoom.read([data / "sgd" / "train", data / "sgd" / "dev"]), 8000)
    dialogues = shuffled(read)[:size]
    _, times = _train(dialogues, infer_schema(dialogues, values=False), KnowledgeBase())
    return {**times, "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}


def _train(dialogues: list[Dialogue], schema: Schema, kb: KnowledgeBase) -> tuple[Engine, Figures]:
    import lightgbm  # noqa: F401 - so that no size's time includes it

    engine = create_engine("auto", schema, kb)
    wall, cpu = time.perf_counter(), time.process_time()
    engine.train(dialogues)
    return engine, {
        "training_dialogues": len(dialogues),
        "train_seconds": round(time.perf_counter() - wall, 1),
        "train_cpu_seconds": round(time.process_time() - cpu, 1),
    }


def _measure(
    training: list[Dialogue],
    test: list[Dialogue],
    schema: Schema,
    kb: KnowledgeBase,
    corrected: bool = False,
) -> Figures:
    trained, times = _train(training, schema, kb)
    with TemporaryDirectory() as folder:
        save_model(trained, folder)
        engine = load_model(folder)
    started = time.process_time()
    predicted = engine.predict([one.unlabelled() for one in test])
    speed = sum(len(one.turns) for one in test) / (time.process_time() - started)
    if corrected:
        return {**times, **_after_corrections(engine, test)}
    figures = score(test, predicted).as_dict()
    return {
        **times,
        **{key: figures[key] for key in COLUMNS if key in figures},
        "calibration_error": _calibration_error(_outcomes(test, predicted)),
        "turns_per_second": round(speed),
    }


def _after_corrections(engine: Engine, test: list[Dialogue]) -> Figures:
    left = needed = 0
    outcomes = []
    for gold in test:
        checked = [replace(turn, checked=True) for turn in gold.turns]
        for at in (at for at, turn in enumerate(gold.turns) if turn.speaker == "user"):
            given = gold.with_turns(checked[:at] + gold.unlabelled().turns[at:])
            (made,) = engine.predict([given], keep_checked=True)
            edits = list(turn_edits(gold, made))[at]
            total = edits.frames + edits.state
            left, needed = left + total.left, needed + total.needed
            outcomes.append((made.turns[at].confidence or 0.0, not total.left))
    return {
        "edit_ratio": round(left / needed, 4),
        "calibration_error": _calibration_error(outcomes),
    }


def _outcomes(test: list[Dialogue], predicted: list[Dialogue]) -> Iterator[tuple[float, bool]]:
    for gold, made in zip(test, predicted, strict=True):
        for turn, edits in zip(made.turns, turn_edits(gold, made), strict=True):
            if turn.speaker == "user":
                yield turn.confidence or 0.0, not (edits.frames + edits.state).left


def _calibration_error(outcomes: Iterable[tuple[float, bool]]) -> float:
    """The mean gap, over ten bins, between confidence and the share of turns needing no edit."""
    bins = defaultdict(list)
    for confidence, right in outcomes:
        bins[min(int(confidence * 10), 9)].append(confidence - right)
    gaps = [abs(fmean(own)) for own in bins.values()]
    return round(fmean(gaps, [len(own) for own in bins.values()]), 3)

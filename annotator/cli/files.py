"""The commands that work on files alone, with no server and no database."""

import json
import math
import shutil
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.cli import terminal
from annotator.cli.terminal import ProgressLine, counted, say
from dialoom import Dialogue, DialoomError, InputError
from dialoom.engines import ENGINES, Engine, create_engine, load_model, save_model
from dialoom.formats import Report, read, write
from dialoom.kb import KnowledgeBase
from dialoom.metrics import score
from dialoom.schema.editing import in_use
from dialoom.schema.files import read_kb, read_schema
from dialoom.schema.inference import infer_schema
from dialoom.schema.merging import combined

PREDICTED_AT_ONCE = 256


def _read(options: Namespace, report: Report) -> Iterator[Dialogue]:
    if options.output.resolve() in map(Path.resolve, options.files):
        raise DialoomError(f"{options.output}: this is an input; name another output")
    columns, speakers = dict(options.columns or ()), dict(options.speakers or ())
    dialogues = read(
        options.files, options.source, report=report, columns=columns, speakers=speakers
    )
    progress = ProgressLine()
    for number, dialogue in enumerate(dialogues, 1):
        progress(report.progress, f"Read {number:,} dialogues")
        yield dialogue


def convert_arguments(parser: ArgumentParser) -> None:
    terminal.add_input(parser)
    parser.add_argument("--to", required=True, metavar="FORMAT")
    terminal.add_output(parser)


def convert_command(options: Namespace) -> None:
    report = Report()
    count = write(_read(options, report), options.output, options.to, report=report)
    say(*report.lines(), f"Wrote {counted(count, 'dialogue')} to {options.output}.")


def _minutes(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ArgumentTypeError("give a number above 0")
    return float(text)


def train_arguments(parser: ArgumentParser) -> None:
    terminal.add_input(parser)
    parser.add_argument("--engine", default="auto", metavar="E", help=", ".join(ENGINES.names()))
    terminal.add_knowledge(parser)
    parser.add_argument("--minutes", type=_minutes, metavar="N", help="stop after about this long")
    terminal.add_output(parser, "MODEL")


def train_command(options: Namespace) -> None:
    ENGINES.get(options.engine)
    target: Path = options.output.resolve()
    is_free = not target.exists() or (target.is_dir() and not any(target.iterdir()))
    if not is_free and not (target / "model.json").is_file():
        raise DialoomError(f"{options.output}: this exists and is not a model; name a new folder")
    report, started = Report(), time.monotonic()
    declared = read_schema(options.schema) if options.schema else None
    tables = read_kb(options.kb).rows_by_domain()
    trusted = (dialogue.without_machine_labels() for dialogue in _read(options, report))
    dialogues = _without_held_out([each for each in trusted if each.is_labelled], report)
    if not dialogues:
        raise InputError("there are no checked labels to learn from", file=options.files[0].name)
    kb = KnowledgeBase({**report.kb, **tables})
    schema = in_use(combined([declared, report.schema, infer_schema(dialogues)], kb))
    engine = create_engine(options.engine, schema, kb)
    engine.train(dialogues, minutes=options.minutes, progress=ProgressLine())
    _save(engine, target)
    took = f"{counted(len(dialogues), 'dialogue')} in {time.monotonic() - started:.1f} s"
    say(*report.lines(), f"Trained on {took}, and saved the model in {options.output}.")


def _without_held_out(dialogues: list[Dialogue], report: Report) -> list[Dialogue]:
    """Files with no train split at all were chosen for training on purpose."""
    if not any(dialogue.split == "train" for dialogue in dialogues):
        return dialogues
    training = [each for each in dialogues if each.split in (None, "train")]
    report.note("Dev and test dialogues left out", count=len(dialogues) - len(training))
    return training


def _save(engine: Engine, target: Path) -> None:
    """An earlier model there is replaced only by a whole one."""
    target.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".dialoom-", dir=target) as scratch:
        save_model(engine, scratch)
        for part in Path(scratch).iterdir():
            if part.is_dir():
                shutil.rmtree(target / part.name, ignore_errors=True)
            part.replace(target / part.name)


def predict_arguments(parser: ArgumentParser) -> None:
    terminal.add_input(parser)
    parser.add_argument("--model", type=Path, help="a folder that dialoom train wrote")
    parser.add_argument("--engine", metavar="E", help="with no model: an engine that needs none")
    terminal.add_knowledge(parser)
    parser.add_argument("--ranking", action="store_true", help="also write the alternatives")
    terminal.add_output(parser, "OUT.jsonl")


def _engine_for(options: Namespace) -> Engine:
    declared = read_schema(options.schema) if options.schema else None
    kb = read_kb(options.kb)
    if options.model:
        engine = load_model(options.model, kb=kb if options.kb else None)
        if options.engine not in (None, "auto", engine.name) and engine.name != "auto":
            raise DialoomError(
                f"{options.model} holds a {engine.name} model, not {options.engine}."
            )
        if declared is None:
            return engine
        return load_model(options.model, in_use(combined([declared, engine.schema], kb)), engine.kb)
    engine = create_engine(options.engine or "auto", in_use(combined([declared], kb)), kb)
    if not engine.ready:
        raise DialoomError(f"The {engine.name} engine needs training first: give --model.")
    if declared is None and not options.kb:
        raise DialoomError("Give --model, or else --schema or --kb to match against.")
    return engine


def predict_command(options: Namespace) -> None:
    engine, report = _engine_for(options), Report()

    def predictions() -> Iterator[Dialogue]:
        texts = (dialogue.unlabelled() for dialogue in _read(options, report))
        while batch := list(islice(texts, PREDICTED_AT_ONCE)):
            for dialogue in engine.predict(batch):
                yield dialogue if options.ranking else dialogue.without_rankings()

    count = write(predictions(), options.output, report=report)
    say(*report.lines(), f"Labelled {counted(count, 'dialogue')} in {options.output}.")


def score_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, metavar="GOLD")
    parser.add_argument("predicted", type=Path, metavar="PREDICTED")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def score_command(options: Namespace) -> None:
    try:
        scores = score(read(options.gold), read(options.predicted))
    except InputError as error:
        raise error.at(file=options.predicted.name) from None
    print(json.dumps(scores.as_dict(), indent=2) if options.json else scores.render())

"""Importing into a project and exporting from it."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from annotator.cli import terminal
from annotator.cli.terminal import ProgressLine, counted, say
from apps.exchange.exporting import Selection, export
from apps.exchange.local import import_files
from apps.exchange.survey import Mode, Order
from apps.projects.team import find_project
from dialoom import DialoomError
from dialoom.dialogue import Split


def import_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT")
    terminal.add_input(parser, optional=True)
    parser.add_argument(
        "--as",
        dest="mode",
        choices=get_args(Mode),
        default="labels",
        help="take the files' labels as correct (the default), as suggestions, or not at all",
    )
    terminal.add_knowledge(parser)


def import_command(options: Namespace) -> None:
    if not (options.files or options.schema or options.kb):
        raise DialoomError("Name a project and then its files: dialoom import PROJECT FILE…")
    columns, speakers = dict(options.columns or ()), dict(options.speakers or ())
    order = Order(
        options.files, options.mode, options.source, columns, options.schema, options.kb, speakers
    )
    result = import_files(options.project, order, ProgressLine())
    say(*result["notes"])
    for domain, rows in result["tables"].items():
        print(f"KB table {domain}: {counted(rows, 'row')}.")
    if options.files:
        read = f"{counted(result['dialogues'], 'dialogue')}, {counted(result['turns'], 'turn')}"
        formats = ", ".join(result["formats"])
        print(f"Read {read} ({formats}). Added {result['added']:,} to {options.project}.")
    else:
        print(f"Updated {options.project}.")


def export_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT")
    parser.add_argument("--to", default="jsonl", metavar="FORMAT", help="jsonl by default")
    parser.add_argument("--split", choices=get_args(Split))
    for flag, meaning in (
        ("--all-annotators", "a copy of each dialogue for everyone who labelled it"),
        ("--labelled-only", "leave out the dialogues that have no labels"),
        ("--suggestions", "also write the model's labels that nobody has checked"),
    ):
        parser.add_argument(flag, action="store_true", help=meaning)
    terminal.add_output(parser)


def export_command(options: Namespace) -> None:
    selection = Selection(
        options.to,
        options.split,
        options.all_annotators,
        options.labelled_only,
        options.suggestions,
    )
    result = export(find_project(options.project), selection, options.output, ProgressLine())
    say(*result["notes"], f"Wrote {counted(result['dialogues'], 'dialogue')} to {options.output}.")

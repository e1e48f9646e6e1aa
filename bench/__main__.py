"""Runs one benchmark.

A benchmark is a module of this package. Its docstring is its method, and it has
``run(options) -> dict``, ``render(figures) -> str`` and, if it takes options of its own,
``add_arguments(parser)``.
"""

import argparse
import json
from importlib import import_module
from pathlib import Path

BENCHMARKS = {
    "prelabel": "the learning curve of the pre-labeller",
    "loop": "a simulated annotator working over HTTP while the model retrains",
    "effort": "the hand work that the editor leaves, against plain forms",
    "formats": "speed and memory of every reader and writer",
}
DEFAULT_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", add_help=False)
    parser.add_argument("name", nargs="?", choices=BENCHMARKS)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA, help="folder of corpora")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    name = parser.parse_known_args()[0].name
    if name is None:
        for name, summary in BENCHMARKS.items():
            print(f"{name:10}{summary}")
        return

    benchmark = import_module(f"bench.{name}")
    parser.add_argument("-h", "--help", action="help")
    if hasattr(benchmark, "add_arguments"):
        benchmark.add_arguments(parser)
    options = parser.parse_args()
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder; name the corpora with --data")

    figures = benchmark.run(options)
    method = (benchmark.__doc__ or "").strip()
    if options.json:
        print(json.dumps({**figures, "method": method}, indent=2))
    else:
        print(f"{method}\n\n{benchmark.render(figures)}")


if __name__ == "__main__":
    main()

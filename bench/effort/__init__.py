"""The hand work of correcting MultiWOZ 2.1 dialogues in the editor, against plain forms.

The dev split's 999 ids are sorted and shuffled with random.Random(0), and goals and meta are
stripped. A real server trains on the first 200 and suggests labels for the first 50 of the last
199, which never reach training. In Chromium at 1280x720 a simulated annotator, who knows the true
labels and reads only what is on screen, corrects each user turn's frames (intent, slot, value and
span) and state with real key and mouse events. The export is then compared with the true labels.

Actions are priced by the keystroke-level model: key 0.28 s (a modifier is a key too), point 1.10 s,
click 0.20 s, hand between keyboard and mouse 0.40 s, and 1.35 s of thought for each edit and each
accepted turn. The baseline fills empty forms: a drag and a click for each span, a dropdown choice
for each frame without a span and each changed slot, and one key for each turn. A drag or a dropdown
choice is two points and two clicks. Forms that hold the suggestions which the editor showed add a
click to remove a frame, and a dropdown choice to relabel one. This is a model of hand work. It
leaves out reading time, and is no user study.

Keys are timed from the event to just after the next paint: in that replay, and on a 200-turn
dialogue with 10,000 restaurants. The larger figure is reported.

--develop replays dialogues 200 to 249 instead, and is how the editor and the annotator are tuned.
"""

import gzip
import json
import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace
from playwright.sync_api import Page, sync_playwright

import dialoom
from bench.effort import stress
from bench.effort.browser import configure
from bench.effort.replay import Replay, wrong_turns
from bench.effort.screen import Screen
from bench.prelabel import TABLES, shuffled
from bench.server import Server, wait_for
from dialoom import Dialogue

Figures = dict[str, Any]

TRAINING = 200
HELD_OUT = 199
PROJECT = "effort"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--develop", action="store_true", help="leave the test part alone")
    parser.add_argument("--count", type=int, default=50, help="dialogues to replay")
    parser.add_argument("--log", action="store_true", help="print each turn's keys to stderr")


def run(options: Namespace) -> Figures:
    folder = options.data / "multiwoz"
    dialogues = shuffled(dialoom.read(folder / "2.1-convlab" / "val.json.zip"))
    first = TRAINING if options.develop else len(dialogues) - HELD_OUT
    true = dialogues[first : first + options.count]
    tables = [folder / "db" / f"{name}_db.json" for name in TABLES]
    with (
        TemporaryDirectory() as scratch,
        Server(Path(scratch, "home")) as server,
        sync_playwright() as playwright,
    ):
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = chromium.new_page(viewport={"width": 1280, "height": 720})
        page.add_init_script(path=Path(__file__).with_name("timing.js"))
        project = Project(server, page, Path(scratch))
        project.train(dialogues[:TRAINING], tables)
        project.add([replace(one.unlabelled(), split="test") for one in true])

        script_kb = project.open_editor()
        replay = Replay(Screen(page), sys.stderr if options.log else None)
        replay.correct(true)
        timings = page.evaluate("timings")
        wrong = wrong_turns(project.export(), true)

        table = Path(scratch, "restaurant_db.json")
        rows = json.loads((folder / "db" / table.name).read_bytes())
        table.write_text(json.dumps(stress.large_table(rows)))
        project.add([stress.long_dialogue(dialogues[TRAINING:])], table)
        project.open_editor()
        stress.press_keys(Screen(page))
        keys = {"replay": _p95(timings["keys"]), "long": _p95(page.evaluate("timings.keys"))}
    return {
        **replay.figures(),
        "wrong_after_replay": wrong,
        "key_to_paint_p95_ms": max(keys.values()),
        "key_to_paint_p95_ms_by_case": keys,
        "submit_to_next_p95_ms": _p95(timings["submits"]),
        "first_screen_js_gzip_kb": script_kb,
    }


def render(figures: Figures) -> str:
    return "\n".join(f"{name:34}{figure}" for name, figure in figures.items())


def _p95(times: list[float]) -> float:
    return round(quantiles(times, n=20, method="inclusive")[-1], 1)


class Project:
    """The benchmark's project, reached through the command line and the site."""

    def __init__(self, server: Server, page: Page, scratch: Path) -> None:
        self.server, self.page, self.scratch = server, page, scratch
        self.url = f"{server.url}/projects/{PROJECT}"

    def add(self, dialogues: list[Dialogue], *tables: Path) -> None:
        file = self.scratch / "dialogues.jsonl"
        dialoom.write(dialogues, file, "jsonl")
        self.server.run("import", PROJECT, file, *(["--kb", *tables] if tables else []))

    def train(self, dialogues: list[Dialogue], tables: list[Path]) -> None:
        self.add([replace(one, split="train") for one in dialogues], *tables)
        self.page.goto(self.server.sign_in_link())
        configure(self.page, self.url, speakers=["user"])
        status = f"{self.server.url}/api/projects/{PROJECT}/status"
        wait_for(lambda: self.page.request.get(status).json().get("model"), "a model", 900)

    def open_editor(self) -> float:
        """Returns the size in kB, gzipped, of every script that the first screen loaded."""
        self.page.goto(f"{self.url}/annotate")
        self.page.wait_for_selector(".turn.current", timeout=120_000)
        loaded = self.page.evaluate("performance.getEntriesByType('resource').map((r) => r.name)")
        scripts = (self.page.request.get(url).body() for url in loaded if ".js" in url)
        return round(sum(len(gzip.compress(script)) for script in scripts) / 1000, 1)

    def export(self) -> list[Dialogue]:
        self.page.get_by_text("No dialogues are left").wait_for()
        file = self.scratch / "export.jsonl"
        self.server.run("export", PROJECT, "--to", "jsonl", "--split", "test", "-o", file)
        return list(dialoom.read(file))

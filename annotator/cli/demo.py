"""The demo project: a small invented town, part labelled and part waiting."""

from pathlib import Path

from annotator.cli.terminal import ProgressLine
from apps.exchange.local import import_files
from apps.exchange.survey import Order
from apps.projects.models import Project

DEMO = Path(__file__).parents[1] / "demo"


def load_demo() -> None:
    if Project.objects.filter(slug="demo", batches__published=True).exists():
        return
    files = [DEMO / "labelled.jsonl", DEMO / "waiting.jsonl"]
    order = Order(files, schema=DEMO / "schema.yml", kb=sorted((DEMO / "kb").iterdir()))
    import_files("demo", order, ProgressLine())
    Project.objects.filter(slug="demo").update(
        name="Skerrowick demo (model-written)",
        guidelines=(DEMO / "guidelines.md").read_text(encoding="utf-8"),
    )

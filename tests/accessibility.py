from pathlib import Path

from tests.programs import lacking

AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"
_SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`))"""


def serious_findings(page):
    if not AXE.exists():
        lacking("axe-core")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    return page.evaluate(_SERIOUS)

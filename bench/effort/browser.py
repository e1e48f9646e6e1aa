"""Steps in Chromium that the benchmark and the editor's tests share."""

from collections.abc import Sequence

from playwright.sync_api import Locator, Page

_PLACE = """(utterance, offset) => {
  const nodes = document.createTreeWalker(utterance, NodeFilter.SHOW_TEXT);
  for (let node; (node = nodes.nextNode()); ) {
    if (node.parentElement.closest("rt")) continue;
    const points = [...node.data];
    if (offset >= points.length) { offset -= points.length; continue; }
    const range = new Range();
    range.setStart(node, points.slice(0, offset).join("").length);
    range.setEnd(node, points.slice(0, offset + 1).join("").length);
    const { left, right, top, bottom } = [...range.getClientRects()].at(-1);
    const [from, to] = utterance.matches(":dir(rtl)") ? [right, left] : [left, right];
    return [from, to, (top + bottom) / 2];
  }
}"""


def point_at(utterance: Locator, offset: int, share: float = 0.5) -> tuple[float, float]:
    """A place on screen, part of the way through the character at a code point."""
    start, end, y = utterance.evaluate(_PLACE, offset)
    return start + share * (end - start), y


def drag_over(utterance: Locator, start: int, end: int) -> None:
    mouse = utterance.page.mouse
    first, last = point_at(utterance, start, 0.2), point_at(utterance, end - 1, 0.8)
    mouse.move(*first)
    mouse.down()
    mouse.move(*last, steps=2)
    mouse.up()


def configure(page: Page, project_url: str, **chosen: Sequence[str]) -> None:
    """Ticks exactly these ``layers`` or ``speakers`` on a project's settings page."""
    page.goto(f"{project_url}/settings")
    for name, values in chosen.items():
        for box in page.locator(f"input[name={name}]").all():
            box.set_checked(box.get_attribute("value") in values)
    with page.expect_navigation():
        page.locator("input[name=name]").press("Enter")

"""Screen readers, zoom and translation."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.accessibility import serious_findings
from tests.editor.samples import booking
from tests.programs import required_program

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("scheme", "zoom"), [("light", 1), ("dark", 2)])
def test_axe_finds_nothing_serious_and_nothing_scrolls_sideways(edit, scheme, zoom):
    editor = edit(booking())
    page = editor.page
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 1280 // zoom, "height": 720 // zoom})
    views = {
        ".knowledge": ["Enter", "ArrowUp"],
        ".choice": ["Shift+ArrowRight"],
        ".token-list": ["Escape", "Alt+k"],
        ".graph-part": ["Alt+g"],
        ".keys": ["?"],
    }
    for shown, keys in views.items():
        editor.press(*keys)
        page.locator(shown).first.wait_for()
        assert serious_findings(page) == [], shown
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), shown


def test_a_screen_reader_hears_the_turn_and_what_is_only_suggested(edit):
    editor = edit(booking())
    field = editor.page.get_by_role("combobox")
    expect(field).to_be_focused()
    heard = re.compile(r"User not checked A cheap hotel in the north ?\..*area north \(suggested\)")
    expect(field).to_have_accessible_description(heard)


def test_the_interface_speaks_through_the_catalogue(edit):
    editor = edit(booking())

    def translate(route):
        route.fulfill(body=route.fetch().text() + 'django.catalog["Accept"] = "Annehmen";')

    editor.page.route("**/i18n.js*", translate)
    expect(editor.open().button("Annehmen")).to_be_visible()


def test_makemessages_finds_every_message(tmp_path):
    shutil.copy(ROOT / "apps" / "editor" / "messages.js", tmp_path)
    (tmp_path / "locale").mkdir()
    code = "from django.core.management import execute_from_command_line as run; run()"
    command = [sys.executable, "-c", code, "makemessages", "-d", "djangojs", "-l", "de"]
    programs = {"PATH": str(Path(required_program("xgettext")).parent)}
    subprocess.run([*command, "--no-wrap"], cwd=tmp_path, env=programs, check=True)
    found = (tmp_path / "locale/de/LC_MESSAGES/djangojs.po").read_text()
    files = (ROOT / "frontend" / "src").rglob("*.ts*")
    source = "".join(path.read_text() for path in files if path.name != "i18n.ts")
    calls = re.findall(r'(?<![.\w])n?gettext\(\s*("(?:[^"\\]|\\.)*"|.)', source)
    assert len(calls) > 100
    assert [text for text in calls if f"msgid {text}" not in found] == []

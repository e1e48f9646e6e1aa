import json
from itertools import count

import pytest
from playwright.sync_api import expect

from bench.effort.browser import configure
from tests.editor.driver import Editor
from tests.editor.samples import HOTELS, SCHEMA

expect.set_options(timeout=15_000)
_numbers = count()


def _file(name, *records):
    content = "\n".join(map(json.dumps, records)).encode()
    return {"name": name, "mimeType": "application/json", "buffer": content}


@pytest.fixture(scope="session")
def owner_cookies(site, browser):
    page = browser.new_page()
    page.goto(site.sign_in_link())
    page.goto(f"{site.url}/new-project")
    cookies = page.context.cookies()
    page.close()
    return cookies


@pytest.fixture
def edit(site, page, owner_cookies):
    """Opens the editor on a new project, where the dialogues' labels are the suggestions."""
    page.context.add_cookies(owner_cookies)

    def opened(*dialogues, schema=SCHEMA, mode="suggestions", **settings):
        editor = Editor(page, site, f"editor-{next(_numbers)}")
        editor.request("new-project", "POST", form={"name": editor.slug}, max_redirects=0)
        files = {
            "files": _file("dialogues.jsonl", *dialogues),
            "schema": _file("schema.json", schema),
        }
        if schema is SCHEMA:
            files["kb"] = _file("hotel.json", HOTELS)
        editor.job("imports", multipart={**files, "as": mode})
        if settings:
            configure(page, editor.url, **settings)
        return editor.open()

    return opened

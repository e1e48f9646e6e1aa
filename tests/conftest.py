import os
from pathlib import Path

import pytest
from hypothesis import settings

from bench.server import Server
from tests.programs import required_program

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")

CORPORA = Path(os.environ.get("DIALOOM_CORPORA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora, which is no part of the project."""
    if not CORPORA.is_dir():
        pytest.skip("the public corpora are absent")
    return CORPORA


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    executable = required_program("chromium", "chromium-browser", "google-chrome")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=quiet)


@pytest.fixture
def page(browser):
    """A fresh browser profile on a small laptop. An error in the page's scripts fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(30_000)
    errors = []
    context.on("weberror", lambda event: errors.append(event.error))
    yield context.new_page()
    context.close()
    assert not errors


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A running server with its workers and the demo. Tests make projects of their own in it."""
    with Server(tmp_path_factory.mktemp("site"), options=["--demo"]) as server:
        yield server

"""Finding the outside programs that some tests need."""

import os

import pytest

from bench.services import find_program


def lacking(name):
    """Skips the test, unless skipping is forbidden."""
    end = pytest.fail if os.environ.get("DIALOOM_NO_SKIPS") else pytest.skip
    end(f"{name} is not installed")


def required_program(*names):
    return find_program(*names) or lacking(names[0])

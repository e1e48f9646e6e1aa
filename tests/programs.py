"""Finding the outside programs that some tests need."""

import os

import pytest

from bench.services import find_program


def required_program(*names):
    """Skips the test where none is installed, unless skipping is forbidden."""
    if found := find_program(*names):
        return found
    if os.environ.get("DIALOOM_NO_SKIPS"):
        pytest.fail(f"{names[0]} is not installed")
    pytest.skip(f"{names[0]} is not installed")

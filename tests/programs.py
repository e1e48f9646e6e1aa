"""Finding the outside programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest


def required_program(*names):
    """Skips the test where none is installed, unless skipping is forbidden."""
    postgres = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    search = os.pathsep.join([os.environ.get("PATH", ""), *postgres])
    for name in names:
        if found := shutil.which(name, path=search):
            return found
    if os.environ.get("DIALOOM_NO_SKIPS"):
        pytest.fail(f"{names[0]} is not installed")
    pytest.skip(f"{names[0]} is not installed")

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")

CORPORA = Path(os.environ.get("DIALOOM_CORPORA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora, which is no part of the project."""
    if not CORPORA.is_dir():
        pytest.skip("the public corpora are absent")
    return CORPORA

from pathlib import Path

import pytest

import annotator
import dialoom
from dialoom.engines import create_engine
from dialoom.schema.files import read_kb, read_schema

DEMO = Path(annotator.__file__).parent / "demo"


@pytest.fixture(scope="session")
def schema():
    return read_schema(DEMO / "schema.yml")


@pytest.fixture(scope="session")
def kb():
    return read_kb(DEMO / "kb")


@pytest.fixture(scope="session")
def labelled():
    return list(dialoom.read(DEMO / "labelled.jsonl"))


@pytest.fixture(scope="session")
def training(labelled):
    return [one for number, one in enumerate(labelled) if number % 4]


@pytest.fixture(scope="session")
def held_out(labelled):
    return labelled[::4]


@pytest.fixture(scope="session")
def fast(schema, kb, training):
    engine = create_engine("fast", schema, kb)
    engine.train(training)
    return engine


@pytest.fixture(scope="session")
def matcher(schema, kb):
    return create_engine("matcher", schema, kb)


@pytest.fixture(params=["matcher", "fast"], scope="session")
def engine(request):
    return request.getfixturevalue(request.param)

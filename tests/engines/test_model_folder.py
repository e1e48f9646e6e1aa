import shutil
import subprocess
import sys

import pytest

from dialoom import InputError
from dialoom.engines import load_model, save_model
from tests.engines.samples import trained


@pytest.fixture
def folder(fast, tmp_path):
    save_model(fast, tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize("count", [0, 5])
def test_a_loaded_model_needs_its_folder_no_more(count, schema, kb, training, held_out, tmp_path):
    engine = trained(training[:count], schema, kb, "auto")
    save_model(engine, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    shutil.rmtree(tmp_path / "model")
    assert loaded.predict(held_out) == engine.predict(held_out)


def test_predicting_imports_nothing_that_training_needs(folder):
    program = """
import sys
from dialoom import Dialogue, Turn
from dialoom.engines import load_model
load_model(sys.argv[1]).predict([Dialogue(turns=[Turn("user", "A cab at 19:30")])])
print(*{"lightgbm", "scipy", "sklearn", "torch", "django"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program, folder]).split() == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.json", b'{"dialoom_model": 99}', "upgrade Dialoom"),
        ("model.json", b"", "damaged"),
        ("schema.json", b"[]", "damaged"),
        ("engine/fast.msgpack", b"\x81", "damaged"),
    ],
)
def test_a_bad_file_is_named_as_the_cause(folder, name, content, cause):
    (folder / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_model(folder)


def test_another_folder_is_no_model(tmp_path):
    with pytest.raises(InputError, match="not a model folder"):
        load_model(tmp_path)

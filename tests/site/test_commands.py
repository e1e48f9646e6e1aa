import json
import socket
import subprocess
from pathlib import Path

import pytest

import dialoom
from bench.server import COMMAND, Server
from tests.site.people import booking, jsonl, labels

DEMO = Path(__file__).parents[2] / "annotator" / "demo"


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Commands on an empty data folder, with no server running."""
    monkeypatch.chdir(tmp_path)
    Path("good.jsonl").write_text(jsonl([booking()]))
    Path("bad.jsonl").write_text(jsonl([booking("d2")]) + '{"turns": [{"speaker": "user"}]}\n')
    return Server(tmp_path / "home")


def refusal(cli, *arguments):
    done = cli.attempt(*arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1), done
    return done.stderr


def test_import_then_export(cli):
    assert "Added 1 to shop" in cli.run("import", "shop", "--as", "labels", "good.jsonl")
    assert "not added again: 1" in cli.attempt("import", "shop", "good.jsonl").stderr
    cli.run("export", "shop", "--to", "jsonl", "-o", "out.jsonl")
    assert labels(json.loads(Path("out.jsonl").read_text())) == labels(booking())


def test_bad_input_gets_one_message_and_makes_no_project(cli):
    message = refusal(cli, "import", "shop", "good.jsonl", "bad.jsonl")
    assert all(part in message for part in ("bad.jsonl", "line 2", "text"))
    assert "none yet" in refusal(cli, "export", "shop", "--to", "jsonl", "-o", "out.jsonl")
    assert not Path("out.jsonl").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("import ../up good.jsonl", "cannot name a project"),
        ("import shop good.jsonl --kb absent.csv", "absent.csv"),
        ("token nobody", "no user named"),
        ("convert good.jsonl --to jsnl -o out", "Did you mean"),
        ("train good.jsonl -o bad.jsonl", "not a model"),
        ("predict good.jsonl -o out.jsonl", "--model"),
        ("predict good.jsonl --model . -o out.jsonl", "not a model folder"),
    ],
)
def test_mistakes_are_explained(cli, arguments, cause):
    assert cause in refusal(cli, *arguments.split())


def test_a_port_in_use_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in refusal(cli, "serve", "--port", taken.getsockname()[1])


def test_train_predict_and_score_need_no_data_folder(cli):
    gold, tables = DEMO / "labelled.jsonl", sorted((DEMO / "kb").iterdir())
    trained = cli.attempt(
        "train", gold, "--schema", DEMO / "schema.yml", "--kb", *tables, "-o", "m"
    )
    assert "Dev and test dialogues left out: 6" in trained.stderr
    cli.run("predict", gold, "--model", "m", "-o", "learned.jsonl")
    cli.run(
        "predict", gold, "--schema", DEMO / "schema.yml", "--kb", *tables, "-o", "matched.jsonl"
    )
    learned, matched = (
        json.loads(cli.run("score", gold, name, "--json"))["edit_ratio"]
        for name in ("learned.jsonl", "matched.jsonl")
    )
    assert learned < 0.2 < matched < 1
    assert "Edit ratio" in cli.run("score", gold, "learned.jsonl")
    assert not cli.home.exists()


def test_all_multiwoz_dev_dialogues_survive_the_database(cli, corpora):
    source = corpora / "multiwoz/2.1-convlab/val.json.zip"
    cli.run("import", "mwoz", source)
    cli.run("export", "mwoz", "--to", "multiwoz", "-o", "back.json")

    def essentials(path):
        return {
            each.id: (each.goal, [(turn.text, turn.frames, turn.state) for turn in each.turns])
            for each in dialoom.read(path)
        }

    before = essentials(source)
    assert len(before) == 999
    assert essentials("back.json") == before


def test_a_database_from_a_later_version_is_left_alone(cli):
    cli.token()
    cli.django(
        "from django.db import connection\n"
        "from django.db.migrations.recorder import MigrationRecorder\n"
        "MigrationRecorder(connection).record_applied('corpus', '9999_later')"
    )
    assert "later version" in refusal(cli, "token", "owner")


def test_the_web_process_loads_no_training_library(cli):
    script = (
        "import annotator.wsgi, annotator.urls\n"
        "print(sorted({'torch', 'transformers', 'sklearn', 'lightgbm'} & set(sys.modules)))"
    )
    assert cli.django(script) == "[]"


def test_standard_output_is_shared_with_what_follows(tmp_path):
    (tmp_path / "a.txt").write_text("Hello\n")
    command = [*COMMAND, "convert", tmp_path / "a.txt", "--to", "text", "-o", "-"]
    with (tmp_path / "log").open("wb") as log:
        subprocess.run(command, stdout=log, stderr=log, check=True)
    assert (tmp_path / "log").read_text().startswith("User: Hello\nWrote 1 dialogue")

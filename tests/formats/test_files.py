"""Files as they are really saved, broken files, archives and limits."""

import gzip
import json
import subprocess
import sys
import zipfile

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from dialoom import Dialogue, DialoomError, InputError, read, write
from dialoom.formats import FORMATS, Report
from tests.formats.samples import NAMES, booking, read_text, said, trip

LINE = '{"turns": [{"speaker": "user", "text": "hi"}]}\n'
TEXTUAL = [n for n in NAMES if FORMATS.get(n).extension not in (".zip", ".xlsx", ".parquet")]


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("name", TEXTUAL)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: f"\n\n{text}\n \n".encode(),
        lambda text: text.rstrip().encode(),
    ],
)
def test_marks_line_ends_and_blank_lines_change_nothing(name, resave, tmp_path):
    clean = trip([booking()], name, tmp_path)
    (path,) = tmp_path.iterdir()
    path.write_bytes(resave(path.read_text("utf-8-sig")))
    assert list(read(path)) == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"turns": [{"speaker": "user", "text": "hi"]}', "invalid JSON"),
        ('{"turns": [{"speaker": "user"}]}', "missing the field `text`"),
        ('{"turns": [{"speaker": "user", "text": "\\ud83c"}]}', "half of a character"),
        (LINE.replace('"hi"', '"hi", "frames": [{"slot": "a", "start": 1, "end": 9}]'), "outside"),
        (LINE.replace("hi", "a" * 100_001), "longer than 100,000"),
        (LINE.replace("]}", '], "meta": {"a": ' + "[" * 150 + "]" * 150 + "}}"), "nested"),
    ],
    ids=range(6),
)
def test_a_broken_record_is_named_and_nothing_is_written(line, cause, tmp_path):
    (tmp_path / "in.jsonl").write_text(LINE * 899 + line.strip() + "\n" + LINE * 100)
    (tmp_path / "out.csv").write_text("before")
    with pytest.raises(InputError, match=f"in.jsonl, line 900.*{cause}"):
        write(read(tmp_path / "in.jsonl"), tmp_path / "out.csv", "csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "before"


def test_two_files_with_the_same_id_are_both_read(tmp_path):
    for split, text in (("train", "one"), ("dev", "two")):
        turns = [{"speaker": "USER", "utterance": text, "frames": []}]
        read_text(tmp_path, f"{split}/a.json", json.dumps([{"dialogue_id": "1_0", "turns": turns}]))
    found = [(one.id, one.split, one.turns[0].text) for one in read(tmp_path)]
    assert found == [("1_0", "dev", "two"), ("1_0", "train", "one")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", "", "the file is empty"),
        ("a.json", "[]", "no dialogues"),
        ("a.json", '[{"colour": 1}]', "not recognised .its first record has colour"),
        ("a.xls", b"\xd0\xcf\x11\xe0\0\0", "save it as xlsx"),
        ("a.xlsx", "text\nhi", "not a readable xlsx"),
        ("a.parquet", "PAR1 and no more", "not a readable Parquet"),
        ("a.zip", b"PK\3\4 and no more", "cannot be read"),
        ("a.jsonl.gz", gzip.compress(LINE.encode() * 50)[:-20], "cannot be read"),
        ("seq.in", "hi", "seq.out"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_says_why(name, content, cause, tmp_path):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_text(tmp_path, name, content)


def test_archive_paths_never_leave_their_folder(tmp_path):
    inner = tmp_path / "a" / "b"
    inner.mkdir(parents=True)
    names = ["../up.jsonl", f"{tmp_path}/absolute.jsonl", "..\\back.jsonl"]
    path = zipped(inner / "in.zip", dict.fromkeys(names, LINE))
    assert len(list(read(path))) == 3
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]


def test_an_archive_finds_no_companion_outside_itself(tmp_path):
    (tmp_path / "seq.out").write_text("O\n")
    with pytest.raises(InputError, match="must lie beside it"):
        list(read(zipped(tmp_path / "in.zip", {"seq.in": "hi\n"})))


def test_a_domain_name_cannot_steer_where_a_file_is_written(tmp_path):
    report = Report()
    report.kb = {"../../up": [{"name": "x"}]}
    write([booking()], tmp_path / "out", "convlab", report=report)
    assert {file.parent for file in tmp_path.rglob("*.json")} == {tmp_path / "out" / "data"}


def test_a_folder_lists_what_it_skipped_and_reports_progress(tmp_path):
    members = {"a.jsonl": LINE * 9000, "README.txt": "Notes", "hotel.csv": "name,area\nx,y"}
    report = Report()
    shares = [report.progress for _ in read(zipped(tmp_path / "in.zip", members), report=report)]
    assert report.lines() == ["Files skipped: 2", "  in.zip/README.txt", "  in.zip/hotel.csv"]
    assert shares == sorted(shares)
    assert (shares[0] < 0.5, report.progress) == (True, 1)


def test_a_wrong_format_name_suggests_the_right_one(tmp_path):
    with pytest.raises(DialoomError, match="Did you mean 'multiwoz'"):
        write([], tmp_path / "out", "multiwos")


_CAPPED = """
import resource, sys
from dialoom import InputError, read
resource.setrlimit(resource.RLIMIT_DATA, (500 * 2**20,) * 2)
for path in sys.argv[1:]:
    try:
        print(sum(1 for _ in read(path)))
    except InputError as error:
        print(error.cause)
"""


def test_limits_refuse_within_a_memory_cap(tmp_path):
    laughs = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
    long = b"a" * 20_000_000
    cases = {
        "blank.jsonl.gz": (gzip.compress(b" " * 2**20) * 60, "unpacks to more than"),
        "long.jsonl": (b'{"turns": "' + long + b'"}', "longer than 16,000,000"),
        "long.txt": (long, "longer than 16,000,000"),
        "long.csv": (b'text\n"' + b"a line\n" * 3_000_000, "longer than 16,000,000"),
        "deep.json": (b"[" * 1_000_000, "nested more than"),
        "deep.yml": (b"nlu: " + b"[" * 5_000, "nest"),
        "laughs.yml": (f"nlu:\na0: &a0 lol\n{laughs}".encode(), "longer than 16,000,000"),
        "deep.amr": (b"# ::snt x\n" + b"".join(b"(a%d / b :c " % n for n in range(5_000)), "deep"),
        "turns.txt": (b"User: hi\n" * 6_000, "more than 5,000 turns"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content)
    zipped(tmp_path / "blank.zip", {"a.jsonl": b" " * 50_000_000})
    cases["blank.zip"] = (b"", "unpacks to more than")
    command = [sys.executable, "-c", _CAPPED, *(tmp_path / name for name in cases)]
    causes = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for (_, expected), cause in zip(cases.values(), causes.splitlines(), strict=True):
        assert expected in cause


def _paths(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from _paths(value[key], (*path, key))


@pytest.mark.parametrize(
    "name",
    "jsonl multiwoz multiwoz22 sgd convlab wos m2m snips chat label-studio doccano".split(),  # noqa: SIM905
)
def test_any_wrong_value_gives_dialogues_or_a_message(name, tmp_path):
    several = FORMATS.get(name).several_files
    target = tmp_path / ("out" if several else "dialogues.json")
    write([Dialogue(id="1", goal=booking().goal, turns=booking().turns[:2])], target, name)
    path = next(tmp_path.rglob("dialogues*.json"))
    original, _ = json.JSONDecoder().raw_decode(path.read_text())
    for *parents, last in list(_paths(original))[1:]:
        for wrong in (None, -1, "", [], [[]], {"a": 1}, ...):
            holder = content = json.loads(json.dumps(original))
            for key in parents:
                holder = holder[key]
            holder[last] = wrong
            if wrong is ...:
                del holder[last]
            path.write_text(json.dumps(content))
            _read_and_write(path, name)


@pytest.mark.parametrize(
    "name", ["csv", "text", "bio", "bio-multi", "penman", "rasa", "xlsx", "parquet"]
)
@settings(max_examples=40, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
@given(share=st.floats(0, 1), cut=st.integers(0, 9), junk=st.text('\t\n "#:()[]{}-,1', max_size=3))
def test_any_damage_gives_dialogues_or_a_message(name, share, cut, junk, tmp_path):
    path = tmp_path / f"in{FORMATS.get(name).extension}"
    write([booking()], path, name)
    content = path.read_bytes()
    at = int(share * len(content))
    path.write_bytes(content[:at] + junk.encode() + content[at + cut :])
    _read_and_write(path, name)


def _read_and_write(path, name):
    try:
        dialogues = list(read(path, name))
    except InputError as error:
        message = str(error)
    else:
        assert write(dialogues, path.parent / "again.zip", name) == len(said(dialogues))
        return
    assert path.name in message

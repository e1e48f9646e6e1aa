"""Public corpora, read with no format named, against the counts that are published with them."""

import gzip
import json
import zipfile

import penman
import pytest

from dialoom import InputError, read, write
from dialoom.formats import Report
from dialoom.schema.files import read_kb, read_schema
from tests.formats.samples import trip

# Path, format, dialogues, turns, spans.
CORPORA = [
    ("multiwoz/2.0-convlab/val.json.zip", "multiwoz", 999, 14_730, 18_579),
    ("multiwoz/2.0-convlab/annotated_user_utts.train.tsv", "csv", 944, 8_286, 0),
    ("multiwoz/2.1/train_restaurant.json.gz", "multiwoz", 331, 3_006, 3_726),
    ("multiwoz/2.1/data_sample.json", "multiwoz", 4, 54, None),
    ("multiwoz/2.2/dialogues_sample.json", "multiwoz22", 5, 46, None),
    ("multiwoz/2.2/openings", "multiwoz22", 19, 38, None),
    ("sgd/dev/dialogues_020.json.gz", "sgd", 110, None, None),
    ("m2m/sim-M/train.json.gz", "m2m", 384, None, None),
    ("m2m/sim-R", "m2m", 349, None, None),
    ("klue-wos", "wos", 5, 62, 0),
    ("snips/original/RateBook/validate_RateBook.json", "snips", 100, 100, None),
    ("snips/seq/dev", "bio", 700, 700, None),
    ("snips/seq/test/seq.in", "bio", 700, 700, None),
    ("snips/coach/RateBook/RateBook.txt", "bio", 2_056, 2_056, None),
    ("mixsnips/test.txt", "bio", 2_199, 2_199, None),
    ("xsid", "bio", 750, 750, None),
    ("penman/qald-9-amr", "penman", 408, 408, 0),
    ("convlab3-unified/multiwoz21/dummy_data.json", "convlab", 10, 120, None),
    ("convlab3-unified/sgd/dummy_data.json", "convlab", 10, 200, None),
    ("convlab3-unified/camrest/data.zip", "convlab", 676, None, None),
    ("rasa/financial-demo", "rasa", 578, 578, 258),
    ("label-studio/biographynet/testing_ls_full.json", "label-studio", 2, 2, 13),
    ("label-studio/biographynet/testing_ls.json", "label-studio", 2, 2, 34),
    ("doccano/novels/AliceInWonderland.jsonl", "doccano", 16, 16, 568),
    ("doccano/novels/Emma.jsonl", "doccano", 15, 15, 731),
    ("doccano/examples", "doccano", 6, 6, 11),
]


def load(path):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            name = max(archive.infolist(), key=lambda member: member.file_size)
            return json.loads(archive.read(name))
    content = path.read_bytes()
    return json.loads(gzip.decompress(content) if path.suffix == ".gz" else content)


@pytest.mark.parametrize(("path", "name", "count", "turn_count", "span_count"), CORPORA)
def test_counts_and_the_trip_back(corpora, tmp_path, path, name, count, turn_count, span_count):
    report = Report()
    dialogues = list(read(corpora / path, report=report))
    turns = [turn for dialogue in dialogues for turn in dialogue.turns]
    spans = sum(frame.span is not None for turn in turns for frame in turn.frames or ())
    spans += sum(n for kind, n in report.counts.items() if "without their span" in kind)
    assert (report.formats, len(dialogues)) == ([name], count)
    assert turn_count in (None, len(turns))
    assert span_count in (None, spans)

    written = Report()
    back = trip(dialogues, name, tmp_path, written)
    assert [one.turns for one in back] == [one.turns for one in dialogues]
    assert [kind for kind in written.counts if kind.startswith("Dropped")] == []


@pytest.mark.parametrize(
    ("path", "name", "output"),
    [
        ("multiwoz/2.1-convlab/val.json.zip", "multiwoz", "out.json"),
        ("sgd/dev/dialogues_010.json.gz", "sgd", "out.json"),
        ("multiwoz/2.2/dialogues_sample.json", "multiwoz22", "out.zip"),
        ("m2m/sim-R/dev.json.gz", "m2m", "out.json"),
        ("klue-wos/wos-v1_train_sample.json", "wos", "out.json"),
        ("convlab3-unified/camrest/data.zip", "convlab", "out.zip"),
        ("snips/original/GetWeather/validate_GetWeather.json", "snips", "out.json"),
        ("label-studio/biographynet/testing_ls_full.json", "label-studio", "out.json"),
    ],
)
def test_the_same_json_comes_back_through_jsonl(corpora, tmp_path, path, name, output):
    write(read(corpora / path), tmp_path / "between.jsonl")
    write(read(tmp_path / "between.jsonl"), tmp_path / output, name)
    is_same = load(tmp_path / output) == load(corpora / path)
    assert is_same


def test_bad_spans_are_listed_and_their_frames_kept(corpora):
    report = Report()
    dialogues = list(read(corpora / "multiwoz/2.1-convlab/val.json.zip", report=report))
    frames = [frame for one in dialogues for turn in one.turns for frame in turn.frames or ()]
    assert (len(dialogues), sum(frame.span is not None for frame in frames)) == (999, 18_912)
    assert report.lines()[0].endswith(": 2")
    assert "MUL2418" in report.lines()[1]


def test_json_that_is_not_unicode_is_refused_with_its_place(corpora):
    with pytest.raises(InputError, match=r"full.json.gz, line 9091: byte 0xED is not valid UTF-8"):
        list(read(corpora / "snips/original/PlayMusic/train_PlayMusic_full.json.gz"))


def test_penman_reads_the_same_graphs_from_our_copy(corpora, tmp_path):
    original = corpora / "penman/qald-9-amr/qald-9-amr-train.txt"
    write(read(original), tmp_path / "out.txt", "penman")
    ours, theirs = (
        penman.load(path, encoding="utf-8") for path in (tmp_path / "out.txt", original)
    )
    assert ours == theirs
    assert [graph.metadata["snt"] for graph in ours] == [g.metadata["snt"].strip() for g in theirs]


def test_an_archive_brings_its_schema_and_database(corpora):
    report = Report()
    list(read(corpora / "convlab3-unified/camrest/data.zip", report=report))
    assert report.schema.domain("restaurant").slot("area").type == "categorical"
    assert (len(report.kb["restaurant"]), report.lines()) == (110, [])


@pytest.mark.parametrize(
    ("path", "domains", "slots"),
    [
        ("multiwoz/2.2/schema.json", 8, 61),
        ("multiwoz/2.1-convlab/ontology.json", 7, 35),
        ("multiwoz/2.1-convlab/ontology21.json", 7, 35),
        ("sgd/train/schema.json", 26, 215),
        ("klue-wos/ontology.json", 5, 45),
    ],
)
def test_schemas(corpora, path, domains, slots):
    schema = read_schema(corpora / path)
    assert (len(schema.domains), sum(len(one.slots) for one in schema.domains)) == (domains, slots)


def test_databases(corpora):
    tables = read_kb(corpora / "multiwoz/db").rows_by_domain()
    assert [len(tables[name]) for name in ("restaurant", "hotel", "train")] == [110, 33, 2_828]
    assert sum(map(len, read_kb(corpora / "x-risawoz/db_ko").rows_by_domain().values())) == 3_325

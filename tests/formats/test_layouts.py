"""What is particular to each format."""

import json

import penman
import pytest
import yaml

from dialoom import Dialogue, Frame, InputError, Turn, read, write
from dialoom.formats import Report
from tests.formats.samples import (
    booking,
    frames_of,
    marked,
    notes,
    read_text,
    said,
    trip,
    utterance,
)


def read_json(folder, content, name="in.json", **options):
    return read_text(folder, name, json.dumps(content), **options)


def tag_rows(dialogue, name, folder):
    write([dialogue], folder / "out.conll", name)
    lines = (folder / "out.conll").read_text().splitlines()
    return [tuple(line.split("\t")) for line in lines if "\t" in line]


def service(name, values, actions=()):
    state = {"active_intent": "Find", "requested_slots": [], "slot_values": values}
    return {"service": name, "actions": list(actions), "slots": [], "state": state}


def test_sgd_keeps_the_first_service_when_it_moves_to_a_second(tmp_path):
    request = {"act": "REQUEST", "slot": "fare", "values": [], "canonical_values": []}
    parts = [
        service("Hotels", {"day": ["today", "1 May"]}),
        service("Taxi", {"to": ["Rye"]}, [request]),
    ]
    turns = [{"speaker": "USER", "utterance": "…", "frames": [part]} for part in parts]
    last = read_json(tmp_path, [{"dialogue_id": "1", "turns": turns}])[0].turns[1]
    assert last.state == {"Hotels": {"day": ["today", "1 May"]}, "Taxi": {"to": "Rye"}}
    assert last.frames == [Frame("REQUEST", "fare", "?", domain="Taxi")]
    assert (last.domain, last.active_intent) == ("Taxi", {"Taxi": "Find"})


def test_multiwoz22_finds_its_acts_one_folder_up_and_keeps_copied_values(tmp_path):
    copy = {"slot": "taxi-to", "copy_from": "hotel-name", "value": ["Rye"]}
    part = service("taxi", {"taxi-to": ["Rye"]}) | {"slots": [copy]}
    turn = {"turn_id": "0", "speaker": "USER", "utterance": "At 5", "frames": [part]}
    acts = {
        "dialog_act": {"Taxi-Inform": [["at", "5"]]},
        "span_info": [["Taxi-Inform", "at", "5", 3, 4]],
    }
    (tmp_path / "dialog_acts.json").write_text(json.dumps({"A": {"0": acts}}))
    dialogues = read_json(tmp_path, [{"dialogue_id": "A", "turns": [turn]}], "dev/dialogues.json")
    assert frames_of(dialogues) == [[Frame("Taxi-Inform", "at", "5", 3, 4)]]
    write(dialogues, tmp_path / "out", "multiwoz22")
    assert json.loads((tmp_path / "out/dialogues_001.json").read_text())[0]["turns"] == [turn]


def test_convlab_states_list_every_slot_of_the_ontology(tmp_path):
    write([booking()], tmp_path / "out", "convlab")
    ontology, (dialogue,) = (
        json.loads((tmp_path / "out/data" / name).read_text())
        for name in ("ontology.json", "dialogues.json")
    )
    assert ontology["state"] == {"hotel": {"price": "", "city": ""}, "taxi": {"leave": ""}}
    assert dialogue["turns"][0]["state"] == {
        "hotel": {"price": "cheap", "city": "Zürich|Zurich"},
        "taxi": {"leave": ""},
    }
    assert dialogue["data_split"] == "validation"


def test_a_span_outside_its_text_is_listed_and_its_frame_kept(tmp_path):
    report = Report()
    dialogues = read_json(tmp_path, {"text": "hi", "label": [[1, 9, "name"]]}, report=report)
    assert frames_of(dialogues) == [[Frame(slot="name")]]
    assert report.lines()[1] == "  in.json, line 1: turn 0: name at 1-9"


@pytest.mark.parametrize(
    ("text", "words", "rows"),
    [
        ("a  table  for two", "two", [("a", "O"), ("table", "O"), ("for", "O"), ("two", "B-city")]),
        ("の大阪の", "大阪", [("の", "O"), ("大", "B-city"), ("阪", "I-city"), ("の", "O")]),
        ("Paris-bound", "Paris", [("Paris", "B-city"), ("-", "O"), ("bound", "O")]),
        ("서울에서", "서울", [("서울", "B-city"), ("에서", "O")]),
        ("Cafe\u0301 #", "Cafe\u0301", [("Cafe\u0301", "B-city"), ("#", "O")]),
    ],
)
def test_bio_tags_exactly_the_span(text, words, rows, tmp_path):
    dialogue = utterance(text, marked(text, words))
    assert tag_rows(dialogue, "bio", tmp_path) == rows
    assert frames_of(read(tmp_path / "out.conll")) == frames_of([dialogue])


def test_overlapping_spans_survive_multi_label_bio_and_plain_bio_says_what_it_dropped(tmp_path):
    text = "to New York"
    dialogue = utterance(text, marked(text, "New York"), marked(text, "York", "name"))
    assert frames_of(trip([dialogue], "bio-multi", tmp_path)) == frames_of([dialogue])
    assert notes([dialogue], "bio", tmp_path) == {
        "Dropped all or part of a frame, since it overlaps another span": 1
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mixed.txt", "to O\nNew B-city\nYork I-city\ngo\n\n"),
        ("go.txt", "to New  York\tO B-city I-city\n"),
        ("a.conll", "-DOCSTART- O\n\n# intent = go\nto TO O\nNew NNP B-city\nYork NNP E-city\n"),
        ("a.tsv", "# intent = go\n1\tto\tgo\tO\n2\tNew\tgo\tB-city\n3\tYork\tgo\tI-city\n"),
    ],
)
def test_bio_layouts(name, content, tmp_path):
    dialogues = read_text(tmp_path, name, content)
    assert frames_of(dialogues) == [[Frame("go", "city", "New York", 3, 11)]]


def test_seq_files_that_are_out_of_step_are_refused(tmp_path):
    (tmp_path / "seq.out").write_text("O\nO\n")
    with pytest.raises(InputError, match=r"seq.in, line 2: there are 2 words but 1 tags"):
        read_text(tmp_path, "seq.in", "hi\nto York\n")
    with pytest.raises(InputError, match=r"seq.out has only 2 lines"):
        read_text(tmp_path, "seq.in", "hi\nho\nha\n")


ARMILU = '# ::snt to York\n(g / Go :city (c / city :name (n / name :op1 "York")))\n\n'
AMR = "# ::id a ::date today\n# ::snt I want\n(w / want-01\n\n   :ARG0 (i / i :ARG1-of w))\n"


def test_penman_graphs_are_frames_only_if_all_of_them_can_be(tmp_path):
    assert frames_of(read_text(tmp_path, "a.txt", ARMILU)) == [[Frame("Go", "city", "York", 3, 7)]]
    first, second = read_text(tmp_path, "a.txt", ARMILU + AMR)
    assert (first.turns[0].frames, first.turns[0].graph[:7]) == (None, "(g / Go")
    assert (second.id, second.turns[0].meta) == ("a", {"penman": {"date": "today"}})


def test_a_broken_graph_is_named_by_its_line_in_the_file(tmp_path):
    with pytest.raises(InputError, match=r"a.txt, line 5, column 1: "):
        read_text(tmp_path, "a.txt", ARMILU + ARMILU.replace(")))", "))") + ARMILU)


def test_the_penman_library_reads_what_is_written(tmp_path):
    dialogue = booking()
    dialogue.turns[1].text = "a ::b\nc"
    assert said(trip([dialogue], "penman", tmp_path)) == said([dialogue])
    graphs = penman.load(tmp_path / "trip.txt", encoding="utf-8")
    assert [graph.metadata["turn"] for graph in graphs] == ["0", "1", "2", "3"]
    assert graphs[0].instances()[0].target == "Hotel-Inform"


RASA = """
nlu:
- intent: no
  examples: |
    - from [NYC]{"entity": "city", "value": "New York", "role": "origin"} to [Rye](city)
- synonym: New York
  examples: |
    - NYC
"""


def test_rasa_keeps_values_roles_and_synonyms(tmp_path):
    dialogues = read_text(tmp_path, "nlu.yml", RASA)
    assert frames_of(dialogues) == [
        [Frame("no", "city", "NYC", 5, 8, canonical="New York"), Frame("no", "city", "Rye", 12, 15)]
    ]
    assert trip(dialogues, "rasa", tmp_path) == dialogues
    written = yaml.safe_load((tmp_path / "trip.yml").read_text())["nlu"]
    assert (written[0]["intent"], written[1]["synonym"]) == ("no", "New York")


def test_rasa_json_and_snips_datasets(tmp_path):
    entities = [{"start": 3, "end": 6, "entity": "city", "value": "Rye"}]
    example = {"text": "to Rye", "intent": "go", "entities": entities}
    chunks = [{"text": "to "}, {"text": "Rye", "entity": "place", "slot_name": "city"}]
    for content in (
        {"rasa_nlu_data": {"common_examples": [example]}},
        {"intents": {"go": {"utterances": [{"data": chunks}]}}, "entities": {}},
    ):
        assert frames_of(read_json(tmp_path, content)) == [[Frame("go", "city", "Rye", 3, 6)]]


@pytest.mark.parametrize("start", [17, 19])
def test_offsets_that_a_browser_counted_land_on_their_words(start, tmp_path):
    text = "🍕🍕 two pizzas in Leeds"
    region = {"start": start, "end": start + 5, "text": "Leeds", "labels": ["city"]}
    old = {
        "data": {"text": text},
        "completions": [{"result": [{"type": "labels", "value": region}]}],
    }
    short = {"text": text, "ner": [region]}
    for content in (old, short, {"text": text, "labels": [[start, start + 5, "city"]]}):
        assert frames_of(read_json(tmp_path, [content])) == [[Frame(None, "city", "Leeds", 17, 22)]]


def test_label_studio_paragraphs_are_a_dialogue(tmp_path):
    value = {
        "start": "1",
        "end": "1",
        "startOffset": 3,
        "endOffset": 6,
        "paragraphlabels": ["city"],
    }
    talk = [{"author": "Customer", "text": "Where?"}, {"author": "Agent", "text": "In Rye"}]
    results = [{"type": "paragraphlabels", "value": value}]
    annotations = [{"result": [], "was_cancelled": True}, {"result": results}]
    dialogues = read_json(tmp_path, [{"data": {"dialogue": talk}, "annotations": annotations}])
    assert said(dialogues) == [[("user", "Where?"), ("system", "In Rye")]]
    assert frames_of(dialogues) == [[], [Frame(None, "city", "Rye", 3, 6)]]


def test_a_relation_goes_when_its_span_does(tmp_path):
    entities = [{"id": n, "start_offset": n, "end_offset": n + 1, "label": "x"} for n in (0, 2)]
    record = {"text": "a b", "entities": entities, "relations": [{"from_id": 0, "to_id": 2}]}
    dialogues = read_json(tmp_path, record)
    assert notes(dialogues, "doccano", tmp_path) == {}
    assert json.loads((tmp_path / "trip.jsonl").read_text()) == record
    dialogues[0].turns[0].frames.pop()
    assert notes(dialogues, "doccano", tmp_path) == {"Dropped relations whose span has changed": 1}


def test_chat_prompts_and_tool_calls_are_no_turns_but_come_back(tmp_path):
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Rain?"},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "dry", "tool_call_id": "1"},
        {"role": "assistant", "content": "No.", "weight": 1},
    ]
    dialogues = read_json(tmp_path, {"messages": messages}, "in.jsonl")
    assert said(dialogues) == [[("user", "Rain?"), ("system", "No.")]]
    write(dialogues, tmp_path / "out.jsonl", "chat")
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {"messages": messages}


@pytest.mark.parametrize(
    "content",
    [
        "User: Hi\nSystem: See\nAddress: 4 Mill Road\n\nUser: Bye\n",
        "CUSTOMER : Hi\n\nAgent:See\nAddress: 4 Mill Road\n\n\nCustomer: Bye",
        "[10:01] Ann: Hi\n[10:02] Bo: See\n   Address: 4 Mill Road\n\n[10:09] Ann: Bye\n",
    ],
)
def test_transcripts(content, tmp_path):
    assert said(read_text(tmp_path, "talk.txt", content)) == [
        [("user", "Hi"), ("system", "See\nAddress: 4 Mill Road")],
        [("user", "Bye")],
    ]


def test_lines_are_utterances_even_with_a_colon(tmp_path):
    lines = ["Wake me at 7:30", "Note: buy milk", "Play jazz"]
    assert read_text(tmp_path, "a.txt", "\n\n".join(lines)) == [
        Dialogue(turns=[Turn("user", line)]) for line in lines
    ]


def test_doccano_classes_are_intents_and_go_back_where_they_were(tmp_path):
    record = {"id": 3, "text": "hi", "label": ["greet"]}
    dialogues = trip(read_json(tmp_path, record), "doccano", tmp_path)
    assert frames_of(dialogues) == [[Frame("greet")]]
    assert json.loads((tmp_path / "trip.jsonl").read_text()) == record

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from dialoom import Dialogue, Frame, Turn, read, write
from dialoom.formats import FORMATS, Report
from dialoom.formats.csv_table import GUARDED
from tests.formats.samples import (
    LOSSLESS,
    NAMES,
    WITH_SPANS,
    any_dialogues,
    booking,
    frames_of,
    marked,
    notes,
    said,
    tagged_utterances,
    trip,
    utterance,
)

quick = settings(max_examples=20, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
WITH_TEXT = [name for name in WITH_SPANS if name != "bio-seq"]  # which holds only tokens
WITH_STATES = (*LOSSLESS, "multiwoz", "multiwoz22", "sgd", "convlab", "wos", "m2m")


def states(dialogues):
    return [turn.state for one in dialogues for turn in one.turns if turn.state is not None]


def spans(dialogues):
    return [
        [(frame.slot, frame.span) for frame in frames or () if frame.span]
        for frames in frames_of(dialogues)
    ]


@pytest.mark.parametrize("name", LOSSLESS)
@quick
@given(dialogues=any_dialogues())
def test_lossless_formats_keep_everything(name, dialogues, tmp_path):
    report = Report()
    assert trip(dialogues, name, tmp_path, report) == dialogues
    assert report.counts.keys() <= {GUARDED}


@pytest.mark.parametrize("name", [name for name in NAMES if name not in LOSSLESS])
@quick
@given(dialogues=any_dialogues())
def test_any_dialogue_can_be_written_and_a_second_trip_keeps_its_content(name, dialogues, tmp_path):
    once = trip([booking(), *dialogues], name, tmp_path)
    twice = trip(once, name, tmp_path)
    assert said(twice) == said(once)
    assert states(twice) == states(once)
    for first, second in zip(frames_of(once), frames_of(twice), strict=True):
        assert {replace(f, domain=None) for f in first or ()} == {
            replace(f, domain=None) for f in second or ()
        }


@pytest.mark.parametrize("name", ["sgd", "multiwoz22", "convlab", "multiwoz"])
@quick
@given(dialogues=any_dialogues())
def test_states_survive_with_their_alternatives(name, dialogues, tmp_path):
    for dialogue in dialogues:
        for turn in dialogue.turns:
            turn.active_intent = turn.requested = None
    assert states(trip(dialogues, name, tmp_path)) == states(dialogues)


@pytest.mark.parametrize("name", WITH_TEXT)
@quick
@given(dialogues=st.lists(tagged_utterances(), min_size=1, max_size=3))
def test_plain_intents_and_spans_survive(name, dialogues, tmp_path):
    back = trip(dialogues, name, tmp_path)
    assert (said(back), frames_of(back)) == (said(dialogues), frames_of(dialogues))


@pytest.mark.parametrize("name", WITH_TEXT)
def test_offsets_count_code_points_in_every_export(name, tmp_path):
    text = "🍕🍕 two pizzas in Leeds"
    back = trip([utterance(text, marked(text, "Leeds"))], name, tmp_path)
    assert (back[0].turns[0].text, spans(back)) == (text, [[("city", (17, 22))]])


@pytest.mark.parametrize("name", [name for name in WITH_SPANS if name not in ("rasa", "bio-seq")])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("from York\r\nto Bath", "Bath"),
        ("a  table  for two", "two"),
        ("أريد فندقا في عمان", "عمان"),
    ],
)
def test_text_is_stored_exactly(name, text, words, tmp_path):
    dialogue = utterance(text, marked(text, words))
    back = trip([dialogue], name, tmp_path)
    assert (said(back), spans(back)) == (said([dialogue]), spans([dialogue]))


@pytest.mark.parametrize("name", ["rasa", "bio-seq"])
def test_formats_of_single_lines_say_when_they_change_white_space(name, tmp_path):
    text = "from York\r\nto Bath"
    report = Report()
    turn = trip([utterance(text, marked(text, "Bath"))], name, tmp_path, report)[0].turns[0]
    assert turn.text[slice(*turn.frames[0].span)] == "Bath"
    assert report.counts == {"Turns whose white space changed": 1}


@pytest.mark.parametrize("name", WITH_SPANS)
def test_a_repeated_value_keeps_its_own_occurrence(name, tmp_path):
    frames = [Frame("inform", "people", "2", 0, 1), Frame("inform", "stay", "2", 13, 14)]
    back = trip([utterance("2 people for 2 nights", *reversed(frames))], name, tmp_path)
    assert set(back[0].turns[0].frames) == set(frames)


@pytest.mark.parametrize("name", WITH_SPANS)
def test_unannotated_is_never_taken_for_no_acts(name, tmp_path):
    turns = [Turn("user", "one"), Turn("system", "two", []), Turn("user", "3", [Frame("bye")])]
    report = Report()
    back = trip([Dialogue(turns=turns)], name, tmp_path, report)
    found = {turn.text: turn.frames for dialogue in back for turn in dialogue.turns}
    assert found.get("one") is None
    assert found.get("two", []) == []
    assert len(found) == 3 or any(kind.startswith("Dropped turns") for kind in report.counts)


@pytest.mark.parametrize("name", NAMES)
def test_dialogues_with_one_id_are_both_kept(name, tmp_path):
    other = booking()
    other.turns[2].text = "Then a taxi at noon!"
    both = said(trip([booking(), other], name, tmp_path))
    apart = [said(trip([one], name, tmp_path)) for one in (booking(), other)]
    assert sorted(both) == sorted(apart[0] + apart[1])


@pytest.mark.parametrize("name", WITH_SPANS)
def test_corrections_win_over_whatever_meta_holds(name, tmp_path):
    imported = trip([booking()], name, tmp_path)
    turn = imported[0].turns[0]
    turn.frames = [marked(turn.text, "hotel", "kind", "Hotel-Inform")]
    if name in WITH_STATES:
        turn.state = {"hotel": {"kind": "hotel"}}
    back = trip(imported, name, tmp_path)[0].turns[0]
    assert [(frame.slot, frame.value) for frame in back.frames] == [("kind", "hotel")]
    assert back.state == turn.state


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("junk", ["text", [1], {"rest": 5, "goal": [], "blank": 1, "tokens": 2}])
def test_meta_of_another_shape_is_ignored(name, junk, tmp_path):
    meta = dict.fromkeys([*NAMES, "columns"], junk)
    dialogue = replace(booking(), meta=meta)
    for turn in dialogue.turns:
        turn.meta = meta
    assert said(trip([dialogue], name, tmp_path)) == said(trip([booking()], name, tmp_path))


def test_a_conversion_counts_what_it_drops(tmp_path):
    assert notes([booking(), booking()], "chat", tmp_path) == {
        "Dropped goals": 2,
        "Dropped dialogues' splits": 2,
        "Dropped frames": 10,
        "Dropped states": 4,
        "Dropped active domains": 4,
    }
    dropped = notes([booking()], "snips", tmp_path)
    assert dropped["Dropped system turns"] == 2
    assert dropped["Dropped frames that lack a span or a slot"] == 1
    assert notes([booking()], "wos", tmp_path)["Dropped alternative values from states"] == 2


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("packing", [".gz", ".zip", ""])
def test_packed_output_reads_back(name, packing, tmp_path):
    kind = FORMATS.get(name)
    if kind.several_files and packing == ".gz":
        packing = ""
    path = tmp_path / ("out" + ("" if kind.several_files else kind.extension) + packing)
    for _ in range(2):
        assert write([booking()], path, name) == 1
    assert said(read(path)) == said(trip([booking()], name, tmp_path))


@pytest.mark.parametrize("name", NAMES)
def test_nothing_can_be_written(name, tmp_path):
    path = tmp_path / f"out{FORMATS.get(name).extension}"
    assert write([], path, name) == 0
    assert path.exists()

from collections import Counter

import penman
import pytest
from hypothesis import given, settings
from msgspec.structs import replace

import dialoom
from dialoom.dialogue import Frame
from dialoom.projections.graph import frames_to_graph, graph_to_frames, is_projection, read_frames
from dialoom.projections.graph_reading import NotFramesError
from tests.graph.samples import PARKING, PARKING_FRAMES, WANTING, annotated, marked

STAY = "2 people for 2 nights"
STAY_FRAMES = [Frame("Book", "people", "2", 0, 1), Frame("Book", "stay", "2", 13, 14)]


def triples(frames):
    return Counter((frame.intent, frame.slot, frame.value) for frame in frames)


def named(words, slot="s"):
    return f'(i / I :{slot} (s / {slot} :name (n / name :op1 "{words}")))'


def test_one_intent_is_the_root():
    assert frames_to_graph(PARKING, PARKING_FRAMES) == (
        "(h / Hotel-Inform\n"
        '   :Price (p / Price :name (n / name :op1 "cheap"))\n'
        "   :Parking (y / yes))"
    )


def test_several_intents_hang_under_and():
    text = "Can I get the postcode for that? I also need to book a taxi to the Golden Wok"
    frames = [
        Frame("Taxi-Inform", "Dest", "golden wok", 67, 77),
        Frame("Attraction-Request", "Post", "?"),
    ]
    graph = """(a / and
       :op1 (t / Taxi-Inform :Dest (d / Dest :name (n / name :op1 "golden" :op2 "wok")))
       :op2 (a2 / Attraction-Request :Post (u / unknown)))"""
    assert frames_to_graph(text, frames).split() == graph.split()
    assert graph_to_frames(text, graph) == frames


@pytest.mark.parametrize(
    ("frames", "graph"),
    [
        ([], "(e / empty)"),
        ([Frame("General-Thank")], "(g / General-Thank)"),
        ([Frame("empty")], '(e / "empty")'),
        ([Frame("I", "People", "1")], '(i / I :People "1")'),
        ([Frame("I", "Name", "unknown")], '(i / I :Name "unknown")'),
        ([Frame("I", "price range")], "(i / I :price%20range (e / empty))"),
        ([Frame(None, "city", "大阪")], "(n / no-intent :city (x / 大阪))"),
    ],
)
def test_spelling(frames, graph):
    assert frames_to_graph("", frames).split() == graph.split()
    assert graph_to_frames("", graph) == frames


@pytest.mark.parametrize("value", ['king\'s "arms"', "a\\b", "(a", "17:30", "a~1", "a\nb", " a  b"])
def test_awkward_values_survive(value):
    text = f"say {value}"
    frames = [marked(text, "I", "said", value), Frame("I", "meant", value)]
    assert triples(graph_to_frames(text, frames_to_graph(text, frames))) == triples(frames)


@settings(max_examples=400)
@given(annotated())
def test_every_triple_survives_and_previous_frames_come_back_whole(turn):
    text, frames = turn
    graph = frames_to_graph(text, frames)
    assert is_projection(graph)
    assert triples(graph_to_frames(text, graph)) == triples(frames)
    assert graph_to_frames(text, graph, frames) == frames
    # Other programs see the same nodes, with no role mistaken for an inversion or a concept.
    assert len(penman.decode(graph).instances()) == len(penman.parse(graph).nodes())


def test_operands_are_in_numeric_order():
    graph = '(i / I :s (s / s :name (n / name :op10 "c" :op2 "b" :op1 "a")))'
    assert graph_to_frames("a b c", graph) == [Frame("I", "s", "a b c", 0, 5)]
    frames = graph_to_frames("", "(a / and :op10 (l / Last) :op2 (f / First))")
    assert frames == [Frame("First"), Frame("Last")]


@pytest.mark.parametrize("frames", [STAY_FRAMES, STAY_FRAMES[::-1]])
def test_each_repeated_value_gets_its_own_occurrence(frames):
    assert graph_to_frames(STAY, frames_to_graph(STAY, frames)) == STAY_FRAMES


@pytest.mark.parametrize(
    ("text", "frames"),
    [
        (
            "New York, not York",
            [Frame("I", "a", "York", 14, 18), Frame("I", "b", "New York", 0, 8)],
        ),
        ("from parkside", [Frame("I", "a", "parkside", 5, 13), Frame("J", "b", "parkside", 5, 13)]),
        ("at noon", [Frame("I", "time", "12:00", 3, 7)]),
    ],
)
def test_offsets_are_recovered(text, frames):
    assert graph_to_frames(text, frames_to_graph(text, frames)) == frames


@pytest.mark.parametrize(
    ("text", "words", "span"),
    [
        ("12 or 2", "2", (6, 7)),
        ("at 12", "2", None),
        ("🍕 Cafe\u0301 Rouge", "café", (2, 7)),
        ("Cafe\u0301", "cafe", None),
        ("the King's Arms", "king 's arms", (4, 15)),
        ("Straße 5", "strasse", (0, 6)),
        ("서울에서", "서울", (0, 2)),
    ],
)
def test_words_are_matched_whatever_their_case_or_tokenisation(text, words, span):
    frames, remarks = read_frames(text, named(words))
    assert [frame.span for frame in frames] == [span]
    assert len(remarks) == (span is None)


def test_an_edit_keeps_what_the_graph_cannot_hold():
    stay = replace(STAY_FRAMES[1], domain="hotel", canonical="two")
    graph = frames_to_graph(STAY, [stay])
    renamed = graph.replace("stay", "nights")
    assert graph_to_frames(STAY, renamed, [stay]) == [replace(stay, slot="nights")]
    changed = graph_to_frames(STAY, graph.replace('"2"', '"people"'), [stay])
    assert changed == [Frame("Book", "stay", "people", 2, 8, "hotel")]
    added = graph_to_frames(STAY, graph[:-1] + ' :people (p / people :text "2"))', [stay])
    assert added == [stay, Frame("Book", "people", None, 0, 1, "hotel")]


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        (WANTING, "cannot share the node b|one :name"),
        ("(i / I :a (y / yes) :b y)", "cannot share the node y"),
        ("(i / I :ARG0-of (y / yes))", "inverted"),
        ("(i / I~e.1)", "alignments"),
        ('(a / and :op1 "x")', "expected an intent"),
        ("(a / and :op1 (i / I) :op1 (j / J))", "used twice"),
        ("(a / and :x (i / I))", "takes only :op1"),
        ("(e / empty :a 1)", "no frames"),
        ("(i / I :s (s / s :name (n / name)))", "expected the words"),
        ('(i / I :s "C:\\dir")', "unknown escape"),
        ('(i / I :s "\\ud800")', "unknown escape"),
        ('(n / no-intent :no-slot "a")', "an intent or a slot"),
        (f"(i / {'x' * 201})", "1 to 200"),
    ],
)
def test_a_graph_that_frames_cannot_hold_is_refused(graph, words):
    assert not is_projection(graph)
    with pytest.raises(NotFramesError, match=words):
        graph_to_frames("", graph)


def test_the_role_names_the_slot_and_a_stray_concept_is_pointed_out():
    graph = named("York").replace(":s ", ":to ")
    frames, remarks = read_frames("York", graph)
    assert frames == [Frame("I", "to", "York", 0, 4)]
    assert [graph[slice(*remark.place)] for remark in remarks] == ["(s / s"]
    assert not is_projection(graph)


def test_every_multiwoz_dev_turn_survives(corpora):
    dialogues = dialoom.read(corpora / "multiwoz/2.1-convlab/val.json.zip")
    turns = [turn for dialogue in dialogues for turn in dialogue.turns if turn.frames is not None]
    assert len(turns) == 14_730
    spans = recovered = 0
    for turn in turns:
        graph = frames_to_graph(turn.text, turn.frames)
        frames = graph_to_frames(turn.text, graph)
        assert triples(frames) == triples(turn.frames)
        assert graph_to_frames(turn.text, graph, turn.frames) == turn.frames
        spans += sum(frame.span is not None for frame in turn.frames)
        recovered += sum(frame.span is not None and frame in frames for frame in turn.frames)
    assert recovered / spans > 0.99

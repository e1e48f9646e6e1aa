from contextlib import suppress

import penman
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from penman.models.amr import model as amr

from dialoom.dialogue import Dialogue, Frame, Turn
from dialoom.errors import InputError
from dialoom.projections.drawing import Add, Connect, Delete, MakeTop, Reconnect, Relabel
from dialoom.projections.frame_drawing import draw_frames, edit_frames
from dialoom.projections.penman_drawing import draw_graph, edit_graph
from dialoom.validation import validate
from tests.graph.samples import WANTING, annotated

TEXT = "2 people for 2 nights from noon"
PEOPLE = Frame("Book", "people", "2", 0, 1, "hotel", "two")
GREET = Frame("Greet")


def test_frames_are_drawn_with_one_box_for_a_value():
    drawing = draw_frames(TEXT, [PEOPLE, GREET, Frame("Book", "time", "12:00", 27, 31)])
    assert [(box.kind, box.label, box.note) for box in drawing.boxes] == [
        ("top", "and", ""),
        ("intent", "Book", ""),
        ("span", "2", ""),
        ("span", "12:00", "noon"),
        ("intent", "Greet", ""),
    ]
    assert [arrow.role for arrow in drawing.arrows] == ["op1", "people", "time", "op2"]


@pytest.mark.parametrize(
    ("edit", "frames"),
    [
        (Add("Bye"), [PEOPLE, GREET, Frame("Bye")]),
        (Add("2", "i0", "stay"), [PEOPLE, GREET, Frame("Book", "stay", "2", 13, 14, "hotel")]),
        (Add("no", "i1", "wifi"), [PEOPLE, Frame("Greet", "wifi", "no")]),
        (Relabel("i0", "and"), [replace(PEOPLE, intent="and"), GREET]),
        (Relabel("ov0", "party size"), [replace(PEOPLE, slot="party size"), GREET]),
        (Relabel("v0", "noon"), [Frame("Book", "people", "noon", 27, 31, "hotel"), GREET]),
        (Relabel("v0", "pair"), [Frame("Book", "people", "pair", 0, 1, "hotel"), GREET]),
        (Delete("ov0"), [Frame("Book", domain="hotel"), GREET]),
        (Delete("i0"), [GREET]),
        (Delete("top"), []),
        (
            Connect("i1", "v0", "n"),
            [PEOPLE, replace(PEOPLE, intent="Greet", slot="n", domain=None)],
        ),
        (
            Reconnect("ov0", "i1", "v0"),
            [Frame("Book", domain="hotel"), replace(PEOPLE, intent="Greet", domain=None)],
        ),
    ],
)
def test_edits_of_frames(edit, frames):
    assert edit_frames(TEXT, [PEOPLE, GREET], edit) == frames


@pytest.mark.parametrize(
    "edit",
    [Add(" "), Add("a", "v0", "b"), MakeTop("i0"), Delete("v9"), Connect("i0", "v0", "people")],
)
def test_edits_that_frames_cannot_take_are_refused(edit):
    with pytest.raises(InputError):
        edit_frames(TEXT, [PEOPLE, GREET], edit)


def test_a_reentrancy_is_a_second_arrow_and_a_name_is_one_box():
    drawing = draw_graph(WANTING)
    assert [box.label for box in drawing.boxes] == ["want-01", "boy", "go-02", "city", "New York"]
    assert [(a.source, a.target) for a in drawing.arrows if a.reentrant] == [("g", "b")]


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (Add("-", "b", ":polarity"), "boy)", "boy :polarity -)"),
        (Add("big", "b", "mod"), "boy)", "boy :mod (b2 / big))"),
        (Add("Al B", "b", "name"), "boy)", 'boy :name (n2 / name :op1 "Al" :op2 "B"))'),
        (Relabel("b", "girl"), "/ boy", "/ girl"),
        (Relabel("g:1", "ARG1-of"), ":ARG4", ":ARG1-of"),
        (Relabel("n", "Bath"), '"New" :op2 "York"', '"Bath"'),
        (Connect("b", "c", "source"), "boy)", "boy :source c)"),
        (Reconnect("g:0", "g", "c"), ":ARG0 b", ":ARG0 c"),
        (Delete("g:0"), ":ARG0 b", ""),
    ],
)
def test_an_edit_changes_nothing_else_in_a_graph(edit, old, new):
    assert edit_graph(WANTING, edit).split() == WANTING.replace(old, new).split()


def test_a_node_moves_to_its_other_arrow_when_one_is_deleted():
    edited = edit_graph(WANTING, Delete("w:0"))
    expected = WANTING.replace(":ARG0 (b / boy)", "").replace(":ARG0 b", ":ARG0 (b / boy)")
    assert edited.split() == expected.split()


def test_a_deleted_node_leaves_no_arrow_behind():
    assert ":ARG0" not in edit_graph(WANTING, Delete("b"))
    assert edit_graph(WANTING, Delete("w")) == ""
    assert edit_graph("", Add("rain-01")) == "(r / rain-01)"


def test_moving_a_node_under_itself_is_refused():
    with pytest.raises(InputError, match="cut these nodes off"):
        edit_graph(WANTING, Reconnect("w:1", "c", "g"))


def test_the_same_arrow_cannot_be_drawn_twice():
    with pytest.raises(InputError, match="already leads"):
        edit_graph(WANTING, Connect("g", "b", "ARG0"))


def test_a_new_variable_captures_no_constant():
    assert "(x2 / x)" in edit_graph("(a / b :c x)", Add("x", "a", "d"))


def meaning(graph):
    return sorted(penman.decode(graph, model=amr).triples)


def edits(drawing):
    boxes = st.sampled_from([box.id for box in drawing.boxes] or ["none"])
    arrows = st.sampled_from([arrow.id for arrow in drawing.arrows] or ["none"])
    labels = st.sampled_from(
        ["a", "b", "name", "-", "2", "A b", '"q"', 'x"', "(", "a~e.1", "~", ""]
    )
    return st.one_of(
        st.builds(Add, labels, st.none() | boxes, labels),
        st.builds(Relabel, boxes | arrows, labels),
        st.builds(Connect, boxes, boxes, st.just("r")),
        st.builds(Reconnect, arrows, boxes, boxes),
        st.builds(MakeTop, boxes),
        st.builds(Delete, boxes | arrows),
    )


@settings(max_examples=200)
@given(st.data())
def test_any_run_of_edits_leaves_a_sound_graph(data):
    graph = WANTING
    for _ in range(8):
        before = draw_graph(graph)
        edit = data.draw(edits(before))
        try:
            edited = edit_graph(graph, edit)
        except InputError:
            continue
        after = draw_graph(edited)
        variables = {box.id for box in before.boxes if box.kind != "constant"}
        assert not variables & {box.label for box in after.boxes if box.kind == "constant"}
        if isinstance(edit, MakeTop):
            assert meaning(edited) == meaning(graph)
        graph = edited


@given(annotated(), st.data())
def test_any_edit_leaves_valid_frames(turn, data):
    text, frames = turn
    with suppress(InputError):
        frames = edit_frames(text, frames, data.draw(edits(draw_frames(text, frames))))
    validate(Dialogue(turns=[Turn("user", text, frames)]))


def test_every_qald_graph_keeps_its_meaning_under_a_new_top(corpora):
    text = (corpora / "penman/qald-9-amr/qald-9-amr-train.txt").read_text(encoding="utf-8")
    graphs = [block for block in text.split("\n\n") if block.strip()]
    assert len(graphs) == 408
    for graph in graphs:
        last = [box for box in draw_graph(graph).boxes if box.kind == "concept"][-1]
        edited = edit_graph(graph, MakeTop(last.id))
        assert penman.decode(edited).top == last.id
        assert meaning(edited) == meaning(graph)
        assert edited.splitlines()[0] == graph.splitlines()[0]

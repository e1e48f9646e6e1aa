"""The graph editor, as text and as a drawing."""

import penman
import pytest
from playwright.sync_api import expect

from tests.editor.samples import inform, user

WANTS = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02))"


def write(editor, graph):
    editor.page.get_by_label("Penman text").fill(graph)


def node(editor, name):
    return editor.page.get_by_role("treeitem", name=name, exact=True)


@pytest.fixture
def frames(edit):
    editor = edit({"turns": [user("A cheap hotel in the north", inform("area", "north"))]})
    editor.press("Alt+g")
    expect(node(editor, "“north”")).to_be_visible()
    return editor


@pytest.fixture
def amr(edit):
    turn = {"speaker": "user", "text": "The boy wants to go", "graph": WANTS}
    editor = edit({"turns": [turn]}, layers=["graph"])
    expect(node(editor, "b / boy")).to_be_visible()
    return editor


def test_the_graph_code_loads_only_when_it_is_opened(edit):
    editor = edit({"turns": [user("Hello")]})
    loaded = "performance.getEntriesByType('resource').some((r) => /Graph.*js/.test(r.name))"
    assert not editor.page.evaluate(loaded)
    editor.button("Graph").click()
    expect(editor.page.get_by_label("Penman text")).to_have_text("(e / empty)")
    assert editor.page.evaluate(loaded)


def test_an_error_is_shown_in_place_and_the_last_good_graph_stays(frames):
    status, marked = frames.page.locator(".graph-status"), frames.page.locator(".cm-lintRange")
    write(frames, '(a / Inform :Name "king\'s "arms")')
    expect(status).to_contain_text("Line 1, column 27")
    expect(marked.first).to_contain_text('"')
    write(frames, "(a / and :op1 (n2 / Thank)\n :op2 (n2 / Hotel-Inform))")
    expect(status).to_contain_text("n2")
    expect(marked).to_have_text("n2")
    write(frames, "(a / and\n   :op1 (t / Thank :x (y / yes)\n")
    expect(status).to_contain_text("Line 2, column 9")
    expect(node(frames, "“north”")).to_be_visible()
    expect(frames.current.locator(".chip.frame")).to_contain_text(["area north"])
    frames.button("Revert").click()
    expect(frames.page.get_by_label("Penman text")).to_contain_text('"north"')


def test_a_value_full_of_penman_signs_survives_an_edit_of_the_graph(edit):
    value = 'a"b\\c (d) :e ~f'
    editor = edit({"turns": [user(f"Call it {value}", inform("name", value))]})
    editor.press("Alt+g")
    text = editor.page.get_by_label("Penman text")
    expect(text).to_contain_text("Hotel-Inform")
    write(editor, text.inner_text().rstrip()[:-1] + " :parking (y / yes))")
    expect(editor.current.locator(".chip.frame")).to_have_count(2)
    assert [frame["value"] for frame in editor.saved()[0]["frames"]] == [value, "yes"]


def test_ops_are_read_in_numeric_order(frames):
    write(frames, '(h / Hotel-Inform :name (n / name :name (m / name :op10 "hotel" :op2 "cheap")))')
    expect(frames.current.locator("mark")).to_have_text("cheap hotel")


def test_the_text_completes_roles_from_the_schema(frames):
    write(frames, "(h / Hotel-Inform ")
    frames.page.keyboard.type(":pa")
    expect(frames.page.locator(".cm-tooltip-autocomplete li")).to_have_text(["parking"])


def test_the_drawing_edits_the_frames_and_the_state_follows(frames):
    node(frames, "Hotel-Inform").click()
    frames.press("a")
    frames.enter("price")
    frames.enter("cheap")
    expect(frames.page.get_by_label("Penman text")).to_contain_text('"cheap"')
    node(frames, "“north”").click()
    frames.press("Delete")
    expect(frames.current.locator("mark")).to_have_text(["cheap"])
    assert frames.saved()[0]["state"] == {"hotel": {"price": "cheap"}}
    frames.button("Undo").click()
    expect(node(frames, "“north”")).to_be_visible()


def test_a_free_graph_gains_a_re_entrancy_and_is_exported(amr):
    node(amr, "g / go-02").click()
    amr.page.locator(".graph-handle").drag_to(node(amr, "b / boy"))
    amr.enter("ARG0")
    amr.press("Enter")
    expect(node(amr, ":ARG0, also to b / boy")).to_be_visible()
    node(amr, "b / boy").dblclick()
    amr.enter("girl")
    expect(amr.page.get_by_label("Penman text")).to_contain_text("b / girl")
    amr.finish()
    triples = penman.decode(amr.export()[0]["turns"][0]["graph"]).triples
    assert {("g", ":ARG0", "b"), ("w", ":ARG0", "b"), ("b", ":instance", "girl")} <= set(triples)


def test_a_node_is_dragged_to_hang_from_another(amr):
    node(amr, "b / boy").drag_to(node(amr, "g / go-02"))
    expect(amr.page.get_by_text("1 of 1 checked")).to_be_visible()
    assert ("g", ":ARG0", "b") in penman.decode(amr.saved()[0]["graph"]).triples


def test_unfinished_text_blocks_the_submit_key_and_outlives_a_reload(amr):
    write(amr, "(w / want-01 :ARG0 (g / girl")
    amr.press("Control+Enter")
    expect(amr.page.locator(".graph-status")).to_contain_text("Line 1")
    assert amr.history()[0]["status"] == "open"
    amr.open()
    expect(amr.page.get_by_label("Penman text")).to_have_text("(w / want-01 :ARG0 (g / girl")
    expect(node(amr, "b / boy")).to_be_visible()


def test_no_way_of_submitting_drops_typed_text(amr):
    write(amr, "(w / want-01 :ARG0 (g / girl")
    amr.page.get_by_role("button", name="Accept and submit").click()
    expect(amr.page.locator(".graph-status")).to_contain_text("Line 1")
    amr.button("Graph").click()
    amr.button("Submit").click()
    expect(amr.page.get_by_label("Penman text")).to_have_text("(w / want-01 :ARG0 (g / girl")
    assert amr.history()[0]["status"] == "open"

    write(amr, "(g / girl)")
    amr.page.get_by_role("button", name="Accept and submit").click()
    amr.page.get_by_text("No dialogues are left").wait_for()
    assert amr.export()[0]["turns"][0]["graph"] == "(g / girl)"


def test_nodes_are_connected_by_clicks(amr):
    node(amr, "g / go-02").click()
    amr.button("Connect").click()
    amr.page.keyboard.type("ARG0")
    node(amr, "b / boy").click()
    amr.button("Connect").click()
    expect(node(amr, ":ARG0, also to b / boy")).to_be_visible()


def test_a_role_that_the_schema_lacks_is_pointed_out(frames):
    write(frames, "(h / Hotel-Inform :parkin (y / yes))")
    expect(frames.page.locator(".graph-status")).to_contain_text("added to it: parkin")

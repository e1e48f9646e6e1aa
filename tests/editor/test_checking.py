"""Checking and fixing turns."""

import json
import re

from playwright.sync_api import expect

from tests.editor.samples import booking, inform, system, user


def test_enter_accepts_turn_after_turn_and_then_opens_the_next_dialogue(edit):
    editor = edit(booking("first"), booking("second"))
    expect(editor.current.locator(".chip.frame")).to_have_class(re.compile("suggested"))
    editor.press("Enter")
    expect(editor.turn(0).locator(".chip.frame")).to_have_class(re.compile("decided"))
    editor.press(*["Enter"] * 5)
    expect(editor.page.get_by_role("heading", name="second")).to_be_visible()
    editor.saved()
    dialogue = editor.export()[0]
    assert [turn["origin"] for turn in dialogue["turns"]] == ["accepted"] * 5
    assert dialogue["turns"][4]["state"] == booking()["turns"][4]["state"]


def test_one_key_submits_an_utterance_and_an_intent_displaces_the_suggested_one(edit):
    utterances = ({"turns": [user(text, {"intent": "Greet"})]} for text in ("Hi", "See you"))
    editor = edit(*utterances, schema={"intents": [{"name": "Greet"}, {"name": "Part"}]})
    expect(editor.page.locator(".sidebar")).to_have_count(0)
    editor.press("Enter")
    expect(editor.current).to_contain_text("See you")
    editor.enter("pa")
    editor.press("Enter")
    editor.page.get_by_text("No dialogues are left").wait_for()
    turns = [dialogue["turns"][0] for dialogue in editor.export()]
    assert [turn["frames"] for turn in turns] == [[{"intent": "Greet"}], [{"intent": "Part"}]]
    assert not any("state" in turn for turn in turns)


def test_accepting_all_leaves_out_the_turns_that_never_came_on_screen(edit):
    editor = edit({"turns": [user(f"Thanks {n}", {"intent": "Thank"}) for n in range(60)]})
    expect(editor.turn(2)).to_be_in_viewport()
    editor.press("End", "Home")
    editor.button("Accept all").click()
    editor.button("Submit").click()
    expect(editor.page.get_by_role("dialog")).to_contain_text("never came on screen")
    editor.button("Submit as it is").click()
    editor.page.get_by_text("No dialogues are left").wait_for()
    turns = editor.export()[0]["turns"]
    assert all(turn["origin"] == "accepted" for turn in turns[:3])
    assert not any("frames" in turn for turn in turns[20:40])


def test_a_held_enter_checks_one_turn(edit):
    editor = edit(booking())
    for _ in range(4):
        editor.page.keyboard.down("Enter")
    assert [turn["checked"] for turn in editor.saved()] == [True, False, False, False, False]


def test_marking_a_span_proposes_its_state_change(edit):
    editor = edit(booking())
    editor.double_click(4)
    expect(editor.choices.first).to_contain_text("hotel price = cheap")
    editor.press("1")
    assert editor.saved()[0]["state"] == {"hotel": {"area": "north", "price": "cheap"}}


def test_choosing_a_value_proposes_its_span_and_frame(edit):
    editor = edit(booking())
    editor.slot("price").click()
    editor.pick("cheap")
    assert ("price", 2, 7) in editor.spans()


def test_shift_leaves_out_the_linked_change(edit):
    editor = edit(booking())
    editor.page.keyboard.type("ch")
    editor.press("Shift+Enter", "ArrowRight", "ArrowRight", "Shift+Delete")
    assert editor.spans() == [("price", 2, 7)]
    assert editor.saved()[0]["state"] == {"hotel": {"area": "north"}}


def test_a_dropdown_says_where_each_candidate_came_from(edit):
    editor = edit(booking())
    expect(editor.page.locator(".knowledge")).to_contain_text("2 rows match")
    editor.slot("price").click()
    for shown in ("cheap.*goal", "moderate.*KB", "dontcare", "none.*current"):
        expect(editor.choices.filter(has_text=re.compile(shown))).to_have_count(1)
    editor.enter("dear")
    expect(editor.slot("price")).to_contain_text("not in the list")
    assert editor.saved()[0]["state"]["hotel"]["price"] == "dear"


def test_an_early_fix_carries_forward_and_flags_its_copy(edit):
    editor = edit(booking())
    editor.press(*["Enter"] * 5, *["ArrowUp"] * 3)
    editor.enter("birch")
    expect(editor.turn(4)).to_contain_text("carries your fix of name")
    expect(editor.turn(4).get_by_role("img")).to_have_accessible_name(re.compile("copies a value"))
    state = editor.saved()[4]["state"]
    assert (state["hotel"]["name"], state["taxi"]["destination"]) == ("Birch Lodge", "Alder House")
    editor.press(".")
    expect(editor.turn(4).locator(".chip.selected")).to_contain_text("destination")
    editor.press("1")
    assert editor.saved()[4]["state"]["taxi"] == {"destination": "Birch Lodge"}
    expect(editor.page.locator(".doubtful")).to_have_count(0)


def test_undo_and_redo_go_through_every_kind_of_change(edit):
    editor = edit(booking())
    editor.enter("cheap")
    editor.press("Enter", "ArrowDown", "ArrowRight", "Delete")
    editor.button("taxi").click()
    editor.button("make active").click()
    done = editor.saved()
    assert (done[2]["domain"], done[2]["state"]["hotel"].get("name")) == ("taxi", None)
    editor.press(*["Control+z"] * 4)
    for turn, original in zip(editor.saved(), booking()["turns"], strict=True):
        assert not turn["checked"]
        assert all(turn.get(key) == original.get(key) for key in ("frames", "state", "domain"))
    expect(editor.button("Undo")).to_be_disabled()
    editor.press(*["Control+y"] * 4)
    assert editor.saved() == done


def test_the_mouse_alone_adds_relabels_removes_and_submits(edit):
    text = "Thanks. What is the phone of the north one with parking?"
    editor = edit({"turns": [user(text, inform("name", "north"), {"intent": "Taxi-Inform"})]})
    for path in (["Thank"], ["Hotel-Request", "phone"], ["Hotel-Inform", "parking", "yes"]):
        editor.button("Add…").click()
        for step in path:
            editor.pick(step)
    editor.current.locator("mark").click()
    editor.pick("Hotel-Inform area")
    editor.current.locator(".chip", has_text="Taxi-Inform").click()
    editor.button("Remove").click()
    editor.button("Accept and submit").click()
    editor.page.get_by_text("No dialogues are left").wait_for()
    [turn] = editor.export()[0]["turns"]
    assert {(f["intent"], f.get("slot"), f.get("value")) for f in turn["frames"]} == {
        ("Thank", None, None),
        ("Hotel-Request", "phone", "?"),
        ("Hotel-Inform", "parking", "yes"),
        ("Hotel-Inform", "area", "north"),
    }
    assert turn["state"] == {"hotel": {"parking": "yes", "area": "north"}}


def test_the_mouse_reaches_every_label_of_a_long_list(edit):
    editor = edit({"turns": [user("York")]}, schema={"labels": [f"kind{n}" for n in range(40)]})
    editor.double_click(1)
    editor.pick("More")
    editor.pick("kind39")
    assert editor.spans() == [("kind39", 0, 4)]


def test_later_suggestions_build_on_a_fix(edit):
    turns = [user("Somewhere in the north."), system("Anything else?"), user("Make it cheap.")]
    editor = edit({"turns": turns}, mode="text")
    editor.slot("area").click()
    with editor.page.expect_response("**/suggest") as answer:
        editor.pick("south")
    assert answer.value.ok
    editor.press("ArrowDown", "ArrowDown")
    expect(editor.slot("area")).to_contain_text("south")
    expect(editor.slot("price")).to_contain_text("cheap")


def test_comment_flag_skip_and_return_to_earlier_work(edit):
    editor = edit(booking("first"), booking("second"))
    for key, text in (("#", "Is it cheap?"), ("!", "Odd wording")):
        editor.press(key)
        editor.enter(text)
        expect(editor.current).to_contain_text(text)
    editor.press("Alt+s")
    editor.enter("Not my language")
    expect(editor.page.get_by_role("heading", name="second")).to_be_visible()
    editor.press("Alt+m")
    editor.page.get_by_role("button", name=re.compile("first.*Skipped")).click()
    expect(editor.turn(0).locator(".note")).to_have_count(2)
    editor.open(f"?assignment={editor.history()[-1]['assignment']}&turn=4")
    expect(editor.current).to_contain_text("And a taxi")


def test_correcting_an_imported_dialogue_keeps_the_turns_that_the_fix_reaches(edit):
    editor = edit(booking("waiting"))
    dialogue = booking("imported")
    content = json.dumps(dialogue).encode()
    editor.job(
        "imports",
        multipart={"files": {"name": "a.jsonl", "mimeType": "text/plain", "buffer": content}},
    )
    editor.page.goto(f"{editor.url}/dialogues?q=imported")
    editor.page.get_by_role("button", name="Open").first.click()
    editor.current.wait_for()
    editor.press("Home")
    editor.enter("hotel name = Alder House")
    with editor.page.expect_response("**/submit"):
        editor.button("Submit").click()
    turns = editor.export()[1]["turns"]
    assert [turn["origin"] for turn in turns] == ["corrected", *["imported"] * 4]
    assert turns[0]["state"] == turns[2]["state"] == dialogue["turns"][2]["state"]

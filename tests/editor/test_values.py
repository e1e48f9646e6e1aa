"""Changing values, and what the state makes of them."""

from playwright.sync_api import expect

from tests.editor.samples import AREA, booking, inform, system, user


def test_a_frames_new_value_keeps_its_span_and_reaches_the_state(edit):
    editor = edit(booking())
    editor.press("ArrowRight")
    editor.enter("sou")
    assert editor.spans() == [("area", 21, 26)]
    assert editor.saved()[0]["state"] == {"hotel": {"area": "south"}}

    editor.press("ArrowRight")
    editor.page.keyboard.type("=uptown")
    expect(editor.choices.first).to_contain_text("not in the list")
    editor.press("Enter")
    expect(editor.slot("area")).to_contain_text("not in the list")
    assert editor.saved()[0]["state"] == {"hotel": {"area": "uptown"}}


def test_a_frames_value_can_be_changed_by_mouse(edit):
    editor = edit(booking())
    editor.current.locator(".chip.frame button").click()
    editor.settle()
    editor.pick("More")
    editor.pick("area east")
    assert editor.spans() == [("area", 21, 26)]
    assert editor.saved()[0]["state"] == {"hotel": {"area": "east"}}


def test_a_name_that_nothing_offers_is_flagged(edit):
    editor = edit(booking())
    editor.enter("hotel name = The Mill")
    editor.settle()
    expect(editor.slot("name")).to_contain_text("not in the list")


def test_typing_a_label_that_is_there_changes_nothing(edit):
    editor = edit({"turns": [user("Alder House", inform("name", "Alder House")), system("Yes?")]})
    editor.page.keyboard.type("alder hou")
    expect(editor.choices.first).not_to_contain_text("Request")


def test_marked_words_set_a_slot_where_there_are_no_frames(edit):
    editor = edit({"turns": [user("Somewhere in the north"), system("Yes?")]}, layers=["state"])
    editor.double_click(18)
    expect(editor.choices.first).to_contain_text("area = north")
    editor.press("Enter")
    assert editor.saved()[0]["state"] == {"hotel": {"area": "north"}}


def test_the_matching_rows_follow_an_undo(edit):
    editor = edit(booking())
    editor.enter("area = south")
    expect(editor.page.locator(".knowledge")).to_contain_text("1 row")
    editor.press("Control+z")
    expect(editor.page.locator(".knowledge")).to_contain_text("2 rows")


def test_the_first_label_of_all_needs_only_enter_and_cannot_be_accepted_away(edit):
    editor = edit({"turns": [user("Pizza in Leeds")]}, schema={"labels": []})
    editor.double_click(11)
    editor.page.keyboard.type("city")
    expect(editor.page.get_by_role("button", name="Accept and submit")).to_be_disabled()
    editor.press("Enter")
    assert editor.spans() == [("city", 9, 14)]


def test_with_no_frame_labels_marked_words_take_a_slots_name(edit):
    schema = {"domains": [{"name": "hotel", "slots": [AREA]}]}
    editor = edit({"turns": [user("Somewhere in the north"), system("Yes?")]}, schema=schema)
    editor.double_click(18)
    editor.choices.first.click()
    assert editor.spans() == [("area", 17, 22)]
    assert editor.saved()[0]["state"] == {"hotel": {"area": "north"}}

"""Nothing is lost to a closed tab, a lost network, a restart or a second tab."""

from playwright.sync_api import expect

from tests.editor.samples import booking


def test_a_tab_closed_straight_after_an_edit_keeps_it(edit):
    editor = edit(booking())
    editor.enter("cheap")
    editor.page.close(run_before_unload=True)
    again = editor.new_tab()
    expect(again.turn(0).locator("mark")).to_have_text(["cheap", "north"])
    assert ("price", 2, 7) in again.spans()


def test_work_done_offline_outlives_its_tab(edit):
    editor = edit(booking())
    editor.page.context.set_offline(True)
    editor.enter("cheap")
    expect(editor.status).to_contain_text("Offline")
    editor.page.close()
    editor.page.context.set_offline(False)
    assert ("price", 2, 7) in editor.new_tab().spans()


def test_a_submit_made_offline_shows_the_next_dialogue_and_arrives_later(edit):
    editor = edit(booking("first"), booking("second"))
    editor.page.wait_for_load_state("networkidle")
    editor.page.context.set_offline(True)
    editor.press(*["Enter"] * 6)
    expect(editor.page.get_by_role("heading", name="second")).to_be_visible()
    editor.press("Enter")
    expect(editor.status).to_contain_text("Offline")
    editor.page.context.set_offline(False)
    assert all(turn["checked"] for turn in editor.saved())
    assert editor.history()[-1]["status"] == "submitted"
    expect(editor.page.get_by_text("1 of 5 checked")).to_be_visible()


def test_a_save_whose_answer_is_lost_is_no_conflict(edit):
    editor = edit(booking())

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    editor.page.route("**/draft", lose_the_answer, times=1)
    editor.press("Enter")
    expect(editor.status).to_contain_text("Offline")
    editor.press("Enter")
    assert [turn["checked"] for turn in editor.saved()[:3]] == [True, True, False]


def test_work_goes_on_through_a_server_restart(edit, site):
    editor = edit(booking())
    editor.enter("cheap")
    editor.saved()
    site.kill()
    try:
        editor.enter("parking yes")
        expect(editor.status).to_contain_text("Offline")
    finally:
        site.start()
    wanted = {"area": "north", "price": "cheap", "parking": "yes"}
    assert editor.saved()[0]["state"] == {"hotel": wanted}


def test_the_later_of_two_tabs_sees_the_conflict_and_neither_is_lost(edit):
    first = edit(booking())
    second = first.new_tab()
    first.enter("cheap")
    first.saved()
    second.enter("parking yes")
    expect(second.page.locator(".refusal")).to_contain_text("another tab")
    second.button("Go on with this one").click()
    assert second.saved()[0]["state"]["hotel"] == {"area": "north", "parking": "yes"}
    aside = second.api(f"assignments/{second.history()[0]['assignment']}/set-aside")["results"]
    assert any("price" in copy["dialogue"]["turns"][0]["state"]["hotel"] for copy in aside)

    first.press("Enter")
    first.button("Load the other").click()
    expect(first.turn(0)).to_contain_text("parking yes")
    expect(first.status).to_have_text("Saved")


def test_text_corrected_meanwhile_keeps_the_labels_on_other_turns(edit):
    editor = edit(booking())
    key = editor.api(f"projects/{editor.slug}/next", "POST")["key"]
    path = f"projects/{editor.slug}/dialogues/{key}/turns/3/text"
    editor.api(path, "PUT", data={"text": "It is booked."})
    editor.enter("cheap")
    editor.button("Load the new text").click()
    expect(editor.turn(3)).to_contain_text("It is booked.")
    assert ("price", 2, 7) in editor.spans()


def test_a_change_to_submitted_work_says_that_it_is_not_submitted(edit):
    editor = edit(booking())
    editor.press(*["Enter"] * 4)
    editor.finish()
    editor.open(f"?assignment={editor.history()[0]['assignment']}").enter("cheap")
    editor.saved()
    editor.page.reload()
    editor.button("My work").click()
    expect(editor.page.get_by_text("Changes not submitted")).to_have_count(2)


def test_a_flag_can_be_withdrawn(edit):
    editor = edit(booking())
    editor.press("!")
    editor.page.get_by_label("What should a reviewer look at?").fill("Odd")
    editor.press("Enter")
    editor.page.locator(".note").get_by_role("button", name="Remove").click()
    expect(editor.page.locator(".note")).to_have_count(0)
    expect(editor.open().page.locator(".note")).to_have_count(0)

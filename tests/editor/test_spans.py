"""Marking spans in awkward text."""

import pytest
from playwright.sync_api import expect

from tests.editor.samples import LABELS, inform, user


@pytest.fixture
def utterance(edit):
    def opened(text, *frames):
        return edit({"turns": [user(text, *frames)]}, schema=LABELS)

    return opened


def test_offsets_count_code_points_after_a_reload_and_in_the_export(utterance):
    editor = utterance("🍕🍕 two pizzas in Leeds")
    editor.drag(17, 22)
    editor.enter("city")
    assert editor.spans() == [("city", 17, 22)]
    editor.open()
    expect(editor.current.locator("mark")).to_have_text("Leeds")
    editor.finish()
    [frame] = editor.export()[0]["turns"][0]["frames"]
    assert frame == {"slot": "city", "value": "Leeds", "start": 17, "end": 22}


def test_a_windows_line_break_is_kept_and_counted(utterance):
    editor = utterance("from York\r\nto Bath")
    editor.double_click(15)
    editor.enter("city")
    assert editor.spans() == [("city", 14, 18)]
    assert editor.saved()[0]["text"] == "from York\r\nto Bath"


def test_doubled_spaces_are_shown_and_make_no_empty_token(utterance):
    editor = utterance("a  table  for two")
    assert editor.current.locator(".utterance").inner_text() == "a  table  for two"
    editor.double_click(15)
    editor.enter("count")
    assert editor.spans() == [("count", 14, 17)]
    expect(editor.tags("Plain")).to_have_text(["[CLS]O", "aO", "tableO", "forO", "twoB-count"])


def test_no_span_ends_between_a_letter_and_its_accent(utterance):
    editor = utterance("Cafe\u0301 Rouge")
    marked = editor.current.locator(".highlight")
    editor.press("Shift+ArrowRight", "Alt+Shift+ArrowLeft")
    expect(marked).to_have_text("Caf")
    editor.press("Alt+Shift+ArrowRight")
    editor.enter("place")
    assert editor.spans() == [("place", 0, 5)]
    assert editor.api(f"projects/{editor.slug}/dialogues?q=café")["count"] == 1


def test_a_script_without_spaces_is_marked_by_character(utterance):
    editor = utterance("明日の大阪の天気")
    editor.drag(3, 5)
    editor.enter("city")
    assert editor.spans() == [("city", 3, 5)]
    tagged = editor.tags("Plain").and_(editor.page.locator("[data-tagged=true]"))
    expect(tagged).to_have_text(["大B-city", "阪I-city"])
    assert editor.api(f"projects/{editor.slug}/dialogues?q=大阪")["count"] == 1


def test_arabic_runs_right_to_left_with_labels_over_their_words(utterance):
    editor = utterance("أريد فندقا في عمان", {"slot": "place", "words": "فندقا"})
    editor.drag(14, 18)
    editor.enter("city")
    assert editor.spans() == [("place", 5, 10), ("city", 14, 18)]
    words, labels = (
        [each.bounding_box() for each in editor.current.locator(name).all()]
        for name in ("mark", "rt")
    )
    assert words[0]["x"] > words[1]["x"]
    for word, label in zip(words, labels, strict=True):
        assert word["x"] < label["x"] + label["width"] / 2 < word["x"] + word["width"]
        assert label["y"] < word["y"]


def test_the_enter_that_confirms_a_composition_does_nothing_else(utterance):
    editor = utterance("大阪 hotel")
    editor.double_click(4)
    devtools = editor.page.context.new_cdp_session(editor.page)
    devtools.send("Input.imeSetComposition", {"text": "c", "selectionStart": 1, "selectionEnd": 1})
    expect(editor.choices.first).to_have_attribute("aria-selected", "true")
    enter = {"type": "rawKeyDown", "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13}
    devtools.send("Input.dispatchKeyEvent", enter)
    devtools.send("Input.insertText", {"text": "都市"})
    expect(editor.page.get_by_role("combobox")).to_have_value("都市")
    expect(editor.page.get_by_text("0 of 1 checked")).to_be_visible()


def test_a_span_splits_a_token_at_its_edge(utterance):
    editor = utterance("Paris-bound")
    editor.double_click(2)
    editor.enter("city")
    expect(editor.tags("Plain").nth(1)).to_have_text("ParisB-city")


def test_a_modifier_marks_part_of_a_word(utterance):
    editor = utterance("Londoners")
    editor.page.keyboard.down("Alt")
    editor.drag(0, 6)
    editor.page.keyboard.up("Alt")
    editor.enter("city")
    assert editor.spans() == [("city", 0, 6)]


def test_overlapping_spans_are_kept_and_plain_tags_say_what_they_drop(utterance):
    editor = utterance("to York station")
    editor.drag(3, 15)
    editor.enter("place")
    editor.double_click(4)
    editor.enter("city")
    assert editor.spans() == [("place", 3, 15), ("city", 3, 7)]
    expect(editor.tags("Multi-label").nth(2)).to_have_text("YorkB-placeB-city")
    editor.tags("Plain")
    expect(editor.page.locator(".token-dropped")).to_contain_text("York: it overlaps another span")


def test_a_drag_that_catches_a_space_marks_the_word(utterance):
    editor = utterance("from York to Bath")
    editor.drag(5, 10)
    editor.enter("city")
    assert editor.spans() == [("city", 5, 9)]


def test_keys_mark_several_words_and_a_value_may_differ_from_them(utterance):
    editor = utterance("the Big Apple please")
    editor.press("Shift+ArrowRight", "ArrowRight", "Shift+ArrowRight")
    editor.enter("city = New York")
    assert editor.saved()[0]["frames"] == [
        {"slot": "city", "value": "New York", "start": 4, "end": 13}
    ]


def test_a_repeated_value_gets_its_own_occurrence(edit):
    editor = edit({"turns": [user("2 people for 2 nights", state={}, domain="hotel")]})
    for slot in ("people", "stay"):
        editor.slot(slot).click()
        editor.enter(" 2")
    assert editor.spans() == [("people", 0, 1), ("stay", 13, 14)]


def test_a_manager_corrects_a_typo_and_the_spans_follow(edit):
    frames = inform("price", "chep"), inform("area", "north")
    editor = edit({"turns": [user("A chep hotel\r\nin th north", *frames)]})
    editor.button("Accept all").click()
    editor.press("ArrowUp")
    editor.button("Edit text").click()
    editor.page.get_by_label("Text", exact=True).fill("A cheap hotel\nin the north")
    editor.button("Save").click()
    expect(editor.current.locator("mark")).to_have_text(["cheap", "north"])
    expect(editor.current.locator(".note.flag")).to_have_count(1)
    expect(editor.current.locator(".note.flag")).to_contain_text("price")
    assert editor.saved()[0]["text"] == "A cheap hotel\r\nin the north"
    assert editor.spans() == [("price", 2, 7), ("area", 22, 27)]
    editor.finish()


def test_markup_stays_text_everywhere(edit):
    markup = "<img src=x onerror=alert(1)>"
    state = {markup: {markup: markup}}
    frame = {"intent": markup, "slot": markup, "words": markup}
    turn = user(markup, frame, state=state, domain=markup)
    editor = edit({"id": markup, "goal": {"text": markup, "state": state}, "turns": [turn]})
    editor.press("#")
    editor.enter(markup)
    page = editor.page
    for place in ("h1", ".utterance", ".chip.frame", ".chip.setting", ".state", ".goal", ".note"):
        expect(page.locator(f"#editor {place}")).to_contain_text(markup)
    expect(editor.tags("Multi-label").first).to_contain_text(markup)
    editor.button("Graph").click()
    expect(page.get_by_role("tree")).to_contain_text(markup)
    expect(page.locator("#editor img:not(.cm-widgetBuffer)")).to_have_count(0)


def test_a_formula_stays_text_through_the_editor(utterance):
    editor = utterance("=1+1")
    editor.drag(0, 4)
    editor.enter("count")
    editor.finish()
    [turn] = editor.export()[0]["turns"]
    assert (turn["text"], turn["frames"][0]["value"]) == ("=1+1", "=1+1")

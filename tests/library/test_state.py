from hypothesis import given
from hypothesis import strategies as st

from dialoom import Frame, Turn
from dialoom.kb import KnowledgeBase
from dialoom.retext import with_text
from dialoom.state import apply, changes, difference, equivalent, spliced
from dialoom.text import fold, token_spans

names = st.sampled_from("abc")
values = names | st.lists(names, min_size=1, max_size=2)
states = st.dictionaries(names, st.dictionaries(names, values, min_size=1))
turns = st.lists((st.none() | states).map(lambda state: Turn("user", "", state=state)))


@given(states, states)
def test_a_difference_leads_from_one_state_to_the_other(before, after):
    assert apply(before, difference(before, after)) == after


@given(turns)
def test_the_state_is_the_sum_of_its_changes(dialogue):
    state = {}
    for turn, change in zip(dialogue, changes(dialogue), strict=True):
        state = apply(state, change or {})
        assert turn.state in (None, state)


def test_a_fix_to_an_early_turn_carries_forward():
    def labelled(area):
        return [
            Turn("user", "", state={"hotel": {"area": area}}),
            Turn("user", "", state={"hotel": {"area": area, "stars": "4"}}),
        ]

    assert spliced(labelled("east"), labelled("west"), [True, False]) == labelled("east")


def test_values_that_share_a_spelling_are_equivalent():
    assert equivalent(["7 pm", "19:00"], "7 PM")
    assert not equivalent(["7 pm", "19:00"], "7")


@given(st.text())
def test_tokens_are_ordered_and_leave_out_only_space(text):
    position = 0
    for start, end in token_spans(text):
        assert position <= start < end
        assert not text[position:start].strip()
        position = end
    assert not text[position:].strip()


def test_folding_ignores_case_width_and_composition():
    assert fold("Cafe\u0301  ＲＯＵＧＥ") == "café rouge"


words = st.lists(st.text("abé🍕", min_size=1, max_size=4), max_size=4).map(" ".join)


@given(words, words, words, words)
def test_a_span_stays_on_its_word_whatever_changes_around_it(a, b, c, d):
    start = len(a) + 1
    turn = Turn("user", f"{a} Leeds {b}", [Frame(None, "city", "Leeds", start, start + 5)])
    moved, touched = with_text(turn, f"{a} {c} Leeds {d} {b}")
    assert (moved.text[slice(*moved.frames[0].span)], touched) == ("Leeds", [])


def test_a_kb_query_ignores_dontcare_and_slots_that_are_no_column():
    rows = [{"Price Range": "Cheap", "wifi": True}, {"Price Range": "dear", "wifi": False}]
    kb = KnowledgeBase({"Hotel": rows})
    assert kb.query("hotel", {"pricerange": "cheap", "nights": "2"}) == rows[:1]
    assert kb.query("hotel", {"pricerange": "dontcare", "wifi": ["nope", "no"]}) == rows[1:]


def test_a_span_grows_with_its_word_and_is_flagged():
    turn = Turn("user", "On Friday then", [Frame(slot="day", value="Friday", start=3, end=9)])
    moved, touched = with_text(turn, "On Fridays then")
    assert moved.frames == touched == [Frame(slot="day", value="Fridays", start=3, end=10)]

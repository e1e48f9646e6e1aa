import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialoom import Dialogue, Frame, InputError, Turn
from dialoom.metrics import coverage, edit_counts, score

TEXT = "I need to make sure it 's cheap and I need parking"
PRICE = Frame("Hotel-Inform", "Price", "cheap", 26, 31)
PARKING = Frame("Hotel-Inform", "Parking", "yes")


def framed(*frames):
    return Dialogue(turns=[Turn("user", TEXT, list(frames))])


def tracked(*states):
    turns = [Turn("user", "…", state=state and {"hotel": state}) for state in states]
    return Dialogue(turns=turns)


def figures(gold, predicted):
    return score([gold], [predicted]).as_dict()


def test_a_wrong_domain_costs_the_intent_and_the_item_but_not_the_pair():
    found = figures(framed(PRICE, PARKING), framed(PARKING, Frame("Food-Inform", "Price", "cheap")))
    assert (found["intent_f1"], found["pair_f1"], found["item_f1"]) == (66.67, 100, 50)
    assert (found["utterance_accuracy"], found["edit_ratio"]) == (0, 0.5)


def test_items_ignore_case_spacing_and_offsets():
    found = figures(framed(PRICE), framed(Frame("Hotel-Inform", "Price", " CHEAP ")))
    assert (found["item_f1"], found["span_f1"]) == (100, 0)


def test_two_empty_turns_match_and_leave_nothing_else_to_score():
    found = figures(framed(), framed())
    assert found["utterance_accuracy"] == 100
    assert found["item_f1"] is found["edit_ratio"] is found["joint_goal_accuracy"] is None


def test_an_unannotated_turn_is_not_scored():
    found = figures(Dialogue(turns=[Turn("user", TEXT)]), framed(PRICE))
    assert (found["turns"], found["utterance_accuracy"]) == (0, None)


def test_frame_edits_are_the_larger_of_the_missing_and_the_wrong():
    wrong = [Frame("Bye"), Frame("Thank"), Frame("Greet")]
    assert edit_counts(framed(PRICE, PARKING), framed(PRICE, *wrong)) == (3, 2)
    assert edit_counts(framed(PRICE, PARKING), framed(wrong[0])) == (2, 2)


def test_system_turns_are_scored_apart():
    gold = Dialogue(turns=[Turn("user", TEXT, [PRICE]), Turn("system", "Bye", [Frame("Bye")])])
    found = figures(gold, gold.with_turns([gold.turns[0], Turn("system", "Bye", [])]))
    assert (found["item_f1"], found["edit_ratio"], found["system"]["item_f1"]) == (100, 0, 0)


def test_one_early_mistake_spoils_every_later_state_but_is_one_edit():
    gold = tracked({}, {"area": "east"}, {"area": "east", "stars": "4"}, {"stars": "4"})
    made = tracked({}, {"area": "west"}, {"area": "west", "stars": "4"}, {"stars": "4"})
    found = figures(gold, made)
    assert (found["joint_goal_accuracy"], found["slot_accuracy"]) == (50, 75)
    assert (found["empty_joint_goal_accuracy"], found["empty_slot_accuracy"]) == (25, 50)
    assert edit_counts(gold, made) == (1, 3)


def test_values_that_share_a_spelling_are_equal():
    gold, made = tracked({"time": ["7 pm", "19:00"]}), tracked({"time": ["19:00", "seven"]})
    assert figures(gold, made)["joint_goal_accuracy"] == 100


def test_a_gap_in_the_reference_costs_nothing():
    both = {"area": "east", "stars": "4"}
    assert edit_counts(tracked(None, both), tracked({"area": "east"}, both)) == (0, 2)


def test_partitions():
    gold = Dialogue(turns=[Turn("user", "I don't need it", [PARKING]), Turn("user", "Hm", [])])
    turns = {name: own["turns"] for name, own in figures(gold, gold)["partitions"].items()}
    assert turns == {"negation": 1, "implicit": 1, "request": 0, "several": 0, "empty": 1}


def test_coverage_averages_the_ratios_as_kim_et_al_do():
    full = dict(zip("hratx", (50.5, 61.8, 67.3, 74.0, 72.7), strict=True))
    few = dict(zip("hratx", (26.5, 42.0, 39.8, 48.1, 65.4), strict=True))
    assert coverage(few, full) == pytest.approx(66.9, abs=0.05)


def test_dialogues_are_paired_by_id(labelled):
    scores = score(labelled, reversed(labelled))
    assert scores.as_dict()["edit_ratio"] == 0
    assert "joint goal accuracy" in scores.render()


def test_predictions_for_other_text_are_refused(labelled):
    with pytest.raises(InputError, match="lack this dialogue"):
        score(labelled, labelled[1:])
    with pytest.raises(InputError, match="text differs"):
        score([framed()], [tracked({})])


states = st.dictionaries(st.sampled_from("abc"), st.sampled_from("xyz"))
frames = st.lists(st.sampled_from([PRICE, PARKING, Frame("Bye")]))
dialogues = st.lists(st.tuples(frames, states), min_size=3, max_size=3).map(
    lambda turns: Dialogue(turns=[Turn("user", TEXT, own, {"d": state}) for own, state in turns])
)


@given(dialogues)
def test_the_truth_leaves_no_edits_and_no_suggestion_leaves_them_all(gold):
    left, needed = edit_counts(gold, gold.unlabelled())
    assert left == needed
    assert edit_counts(gold, gold) == (0, needed)


@given(dialogues, dialogues, dialogues)
def test_scores_add(first, second, made):
    apart = score([first], [made]) + score([second], [made])
    assert apart.as_dict() == score([first, second], [made, made]).as_dict()

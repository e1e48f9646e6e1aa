from dialoom import Dialogue, Frame, Goal, Turn
from dialoom.candidates import MAX_OPTIONS, state_candidates
from dialoom.dialogue import Option, Ranking
from dialoom.kb import KnowledgeBase
from dialoom.schema import Domain, Schema, Slot

SCHEMA = Schema(
    [
        Domain("restaurant", slots=[Slot(name) for name in ("name", "food", "area", "day")]),
        Domain("taxi", slots=[Slot("destination"), Slot("car", informable=False)]),
    ]
)
ROWS = [
    {"name": "graffiti", "food": "british", "area": "west"},
    {"name": "chop house", "food": "british", "area": "centre"},
    {"name": "golden wok", "food": "chinese", "area": "north"},
]


def options(turns, goal=None, at=0, rows=ROWS):
    dialogue = Dialogue(goal=goal, turns=turns)
    found = state_candidates(dialogue, at, SCHEMA, KnowledgeBase({"restaurant": rows}))
    return {
        slot: {one.value: one.source for one in own}
        for slots in found.values()
        for slot, own in slots.items()
    }


def test_the_goal_and_the_entities_that_meet_it():
    goal = Goal(state={"restaurant": {"food": "british", "day": "sunday"}})
    always = {"dontcare": "schema", None: "schema"}
    assert options([Turn("user", "Hi")], goal) == {
        "name": {"graffiti": "kb", "chop house": "kb", **always},
        "food": {"british": "goal", **always},
        "area": {"west": "kb", "centre": "kb", **always},
        "day": {"sunday": "goal", **always},
        "destination": always,
    }


def test_a_fallback_brings_its_entities():
    goal = Goal(None, {"restaurant": {"food": "british"}}, {"restaurant": {"food": "chinese"}})
    assert "golden wok" in options([Turn("user", "Hi")], goal)["name"]


def test_what_was_said_is_offered_from_then_on():
    offer = Frame("Offer", "name", "Nirala", domain="restaurant")
    turns = [Turn("user", "Hi"), Turn("system", "Nirala?", [offer]), Turn("user", "Yes")]
    assert "Nirala" not in options(turns)["name"]
    assert options(turns, at=2)["name"]["Nirala"] == "conversation"


def test_free_text_borrows_from_other_domains():
    turn = Turn("user", "Hi", state={"restaurant": {"name": "graffiti"}})
    assert options([turn])["destination"]["graffiti"] == "slot:restaurant.name"


def test_ranked_options_come_first_and_only_once():
    ranking = Ranking(state={"restaurant": {"area": [Option("North", 0.7), Option(None, 0.3)]}})
    found = options([Turn("user", "Hi", ranking=ranking)])
    assert list(found["area"]) == ["North", None, "west", "centre", "dontcare"]


def test_a_large_table_gives_a_short_list():
    rows = [{"name": f"place {number}"} for number in range(10_000)]
    assert 2 < len(options([Turn("user", "Hi")], rows=rows)["name"]) <= MAX_OPTIONS

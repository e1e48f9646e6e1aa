from msgspec.structs import replace

from dialoom import Goal
from dialoom.engines import create_engine
from dialoom.kb import KnowledgeBase
from dialoom.metrics import score
from dialoom.schema.inference import schema_from_kb
from tests.engines.samples import first_turn, items, talk, without_goals


def from_table(**tables):
    kb = KnowledgeBase(tables)
    return create_engine("matcher", schema_from_kb(kb), kb)


def test_it_saves_work_with_no_labels(matcher, labelled):
    made = matcher.predict(without_goals(labelled))
    assert score(labelled, made).as_dict()["edit_ratio"] < 0.6


def test_a_misspelled_name_gets_the_spelling_of_the_table(matcher):
    turn = first_turn(matcher, "Tell me about the drowsey puffin")
    assert (turn.state, turn.domain) == ({"lodging": {"name": "The Drowsy Puffin"}}, "lodging")


def test_one_known_word_is_no_slip_for_another(matcher):
    ranking = first_turn(matcher, "A cab on Tuesday").ranking
    assert [one.value for one in ranking.state["cab"]["day"]] == ["Tuesday", None]


def test_naming_a_requestable_slot_asks_for_it(matcher):
    turn = first_turn(matcher, "What is the address of The Salted Oar?")
    assert ("Dining-Request", "address", "?") in items(turn)


def test_the_goal_decides_between_domains(matcher):
    for domain in ("dining", "lodging"):
        state = {domain: {"district": "Ropewalk"}}
        (made,) = matcher.predict([replace(talk("Somewhere in Ropewalk"), goal=Goal(state=state))])
        assert made.turns[0].state == state


def test_scripts_without_spaces():
    japanese = from_table(天気=[{"都市": "大阪"}, {"都市": "東京"}])
    assert first_turn(japanese, "明日の大阪の天気").state == {"天気": {"都市": "大阪"}}
    korean = from_table(관광=[{"이름": "경복궁"}, {"이름": "남산"}])
    assert first_turn(korean, "경복궁에 가고 싶어요").state == {"관광": {"이름": "경복궁"}}


def test_a_long_dialogue_and_a_large_table():
    engine = from_table(hotel=[{"name": f"Lodge {number}x"} for number in range(10_000)])
    (made,) = engine.predict([talk(*(f"What about Lodge {number}x?" for number in range(200)))])
    assert made.turns[198].state == {"hotel": {"name": "Lodge 198x"}}

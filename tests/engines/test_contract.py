"""What holds for every engine."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from dialoom import Dialogue, Turn
from dialoom.engines import load_model, save_model
from dialoom.kb import KnowledgeBase
from dialoom.schema import Domain, Intent, Schema, Slot
from dialoom.schema.merging import names_all
from dialoom.validation import validate
from tests.engines.samples import edited, first_turn, items, talk

WORDS = ["seafood", "Old Town", "the salted oar", "cab", "19:30", "7 pm", "2", "?", "🍕", "大阪"]
texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=8), max_size=8).map(" ".join)
turns = st.builds(Turn, st.sampled_from(["user", "system"]), texts)


@given(turns=st.lists(turns, min_size=1, max_size=5))
def test_any_text_gets_valid_labels_from_the_schema(engine, schema, turns):
    (made,) = engine.predict([Dialogue(turns=turns)])
    validate(made)
    assert names_all(schema, made)
    for source, turn in zip(turns, made.turns, strict=True):
        assert (turn.text, turn.origin) == (source.text, "machine")
        assert (turn.state is None) == (turn.speaker == "system")
        assert set(turn.frames) <= {one.frame for one in turn.ranking.frames}
        for domain, slots in turn.ranking.state.items():
            for slot, options in slots.items():
                assert options[0].value == turn.state.get(domain, {}).get(slot)
                assert options == sorted(options, key=lambda one: -one.score)


@given(text=texts.filter(bool), data=st.data())
def test_any_stretch_gets_labels(engine, text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    ranked = engine.rank_labels(talk(text), 0, start, end)
    assert {one.frame.span for one in ranked} == {(start, end)}


def test_offsets_count_code_points(engine):
    text = "🍕🍕 I want\r\na  seafood restaurant"
    spans = [frame.span for frame in first_turn(engine, text).frames if frame.slot == "cuisine"]
    assert spans == [(14, 21)]


def test_labels_in_the_input_are_ignored_and_left_alone(engine, held_out):
    given = edited(held_out, checked=True)
    before = deepcopy(given)
    assert engine.predict(given) == engine.predict([one.unlabelled() for one in held_out])
    assert given == before


@pytest.mark.parametrize("checked_turns", [2, 60])
def test_later_turns_build_on_checked_ones(engine, checked_turns):
    state = {"lodging": {"kind": "cottage"}}
    user = Turn("user", "Something small", [], state, "lodging", checked=True)
    checked = [user, Turn("system", "Where?", [], checked=True)] * (checked_turns // 2)
    given = Dialogue(turns=[*checked, Turn("user", "In Ropewalk, please.")])
    (made,) = engine.predict([given], keep_checked=True)
    assert made.turns[:-1] == checked
    assert made.turns[-1].state == {"lodging": {"kind": "cottage", "district": "Ropewalk"}}


def test_a_dialogue_that_is_all_checked_comes_back_as_it_is(engine, held_out):
    given = edited(held_out, checked=True)
    assert engine.predict(given, keep_checked=True) == given


def test_a_marked_value_gets_its_slot_first(engine):
    best = engine.rank_labels(talk("I need a place to eat in Cliffside"), 0, 25, 34)[0].frame
    assert (best.intent, best.slot, best.value) == ("Dining-Inform", "district", "Cliffside")


def test_threads_share_a_loaded_model(engine, held_out, tmp_path):
    save_model(engine, tmp_path)
    loaded = load_model(tmp_path)
    with ThreadPoolExecutor(8) as pool:
        made = list(pool.map(lambda one: loaded.predict([one])[0], held_out * 2))
    assert made == engine.predict(held_out) * 2


def reloaded(engine, folder, schema, kb=None):
    save_model(engine, folder)
    return load_model(folder, schema, kb)


def test_names_that_left_the_schema_are_never_offered(engine, schema, held_out, tmp_path):
    newer = deepcopy(schema)
    newer.domain("cab").name = "ride"
    newer.domain("dining").slot("cuisine").name = "food"
    newer.domain("lodging").slots.remove(newer.domain("lodging").slot("day"))
    newer.intents = [
        one for one in newer.intents if one.domain != "cab" and "Thank" not in one.name
    ]
    for intent in newer.intents:
        intent.slots = ["food" if slot == "cuisine" else slot for slot in intent.slots]
    loaded = reloaded(engine, tmp_path, newer)
    for made in loaded.predict(held_out):
        assert names_all(newer, made)
        for turn in made.turns:
            frames = [one.frame for one in turn.ranking.frames + loaded.rank_labels(made, 0, 0, 5)]
            state = {name: dict.fromkeys(own, "x") for name, own in turn.ranking.state.items()}
            assert names_all(newer, Dialogue(turns=[replace(turn, frames=frames, state=state)]))
            assert "cab" not in {one.value for one in turn.ranking.domain}
    assert first_turn(loaded, "A Thai restaurant, please").state == {"dining": {"food": "Thai"}}


def test_a_domain_that_is_new_is_matched(engine, schema, kb, tmp_path):
    newer = deepcopy(schema)
    newer.domains.append(Domain("ferry", slots=[Slot("island")]))
    newer.intents.append(Intent("Ferry-Inform", domain="ferry", slots=["island"], informs=True))
    tables = KnowledgeBase({**kb.rows_by_domain(), "ferry": [{"island": "Gannet Rock"}]})
    turn = first_turn(reloaded(engine, tmp_path, newer, tables), "A ferry to Gannet Rock")
    assert turn.state["ferry"] == {"island": "Gannet Rock"}
    assert ("Ferry-Inform", "island", "Gannet Rock") in items(turn)


def test_an_emptied_schema_gives_no_labels(engine, tmp_path):
    turn = first_turn(reloaded(engine, tmp_path, Schema()), "A Thai restaurant, please")
    assert (turn.frames or None, turn.state, turn.domain) == (None, None, None)

import gc
from copy import deepcopy
from itertools import product
from random import Random
from statistics import fmean

import pytest
from msgspec.structs import replace

import dialoom
from dialoom import Dialogue, DialoomError, Frame, Turn
from dialoom.engines import create_engine
from dialoom.kb import KnowledgeBase
from dialoom.metrics import score, turn_edits
from dialoom.schema.files import read_kb
from dialoom.schema.inference import infer_schema
from dialoom.validation import validate
from tests.engines.samples import (
    edited,
    first_turn,
    items,
    talk,
    trained,
    utterance,
    without_goals,
)

CITIES = ["Leeds", "York", "Bath", "Hull", "Derby", "Stoke"]


def figures(engine, dialogues):
    return score(dialogues, engine.predict(dialogues)).as_dict()


def test_thirty_dialogues_teach_most_labels(fast, held_out):
    found = figures(fast, without_goals(held_out))
    assert found["edit_ratio"] < 0.25
    assert min(found["item_f1"], found["system"]["item_f1"], found["domain_accuracy"]) > 82
    assert min(found["candidate_recall"], found["frame_candidate_recall"]) > 88


def test_multiwoz(corpora):
    folder = corpora / "multiwoz"
    dialogues = without_goals(dialoom.read(folder / "2.1-convlab" / "val.json.zip"))
    dialogues.sort(key=lambda one: one.id)
    Random(0).shuffle(dialogues)
    kb = read_kb([folder / "db" / f"{name}_db.json" for name in ("hotel", "restaurant", "train")])
    engine = trained(dialogues[:50], infer_schema(dialogues[:800], values=False), kb)
    assert figures(engine, dialogues[500:560])["edit_ratio"] < 0.34


def test_confidence_is_higher_on_turns_that_are_right(fast, held_out):
    confidences = {True: [], False: []}
    for gold, made in zip(held_out, fast.predict(held_out), strict=True):
        for turn, edits in zip(made.turns, turn_edits(gold, made), strict=True):
            confidences[not (edits.frames + edits.state).left].append(turn.confidence)
    assert fmean(confidences[True]) > fmean(confidences[False]) + 0.15


def test_goals_help_and_are_never_relied_on(fast, schema, kb, training, held_out):
    plain = without_goals(held_out)
    never_saw_one = trained(without_goals(training), schema, kb)
    baseline = figures(never_saw_one, plain)["edit_ratio"]
    assert figures(fast, plain)["edit_ratio"] == pytest.approx(baseline, abs=0.03)
    assert figures(never_saw_one, held_out)["edit_ratio"] < baseline + 0.03
    assert figures(fast, held_out)["state_edit_ratio"] < figures(fast, plain)["state_edit_ratio"]


def test_a_time_is_written_as_the_labels_write_it(fast):
    turn = first_turn(fast, "I need a cab at 5:45 am.")
    assert turn.state == {"cab": {"time": "5:45 am"}}


@pytest.mark.parametrize("unvouched", [{"origin": "machine"}, {"checked": False}])
def test_unchecked_turns_teach_nothing(unvouched):
    good = [utterance(f"Trains to {city}", "Travel", to=city) for city in CITIES]
    bad = edited([utterance("Trains to Ely", "Wrong", colour="Ely")] * 20, **unvouched)
    assert first_turn(trained(good + bad), "Trains to Ely") == (
        first_turn(trained(good), "Trains to Ely")
    )
    with pytest.raises(DialoomError, match="No dialogue has"):
        trained(bad)


def test_training_leaves_its_input_alone(schema, kb, training):
    given = deepcopy((training[:5], schema))
    trained(*given, kb)
    assert given == (training[:5], schema)


def test_plain_spans_and_values_never_seen():
    pairs = product(CITIES, CITIES)
    engine = trained([utterance(f"From {a} to {b}", origin=a, goal=b) for a, b in pairs if a != b])
    turn = first_turn(engine, "From Ely to Ripon")
    assert turn.frames == [Frame(None, "origin", "Ely", 5, 8), Frame(None, "goal", "Ripon", 12, 17)]
    assert turn.state is turn.domain is None


def test_intents_alone():
    said = {"Greet": "hello {}", "Leave": "goodbye {}"}
    data = [utterance(said[intent].format(city), intent) for intent, city in product(said, CITIES)]
    assert first_turn(trained(data), "goodbye then").frames == [Frame("Leave")]


def test_a_script_without_spaces():
    pairs = product(["明日", "今日", "週末"], ["大阪", "東京", "札幌", "名古屋", "福岡"])
    engine = trained([utterance(f"{a}の{b}の天気", "天気", 日=a, 都市=b) for a, b in pairs])
    assert items(first_turn(engine, "明日の仙台の天気")) == {
        ("天気", "日", "明日"),
        ("天気", "都市", "仙台"),
    }


def test_states_without_frames(training, held_out, kb):
    engine = trained(edited(without_goals(training), frames=None), kb=kb)
    assert figures(engine, without_goals(held_out))["state_edit_ratio"] < 0.35
    assert first_turn(engine, "Hello").frames is None


@pytest.mark.parametrize(
    "turns",
    [
        [Turn("user", "hello", [Frame("Greet")])],
        [Turn("user", "", [])],
        [Turn("user", " ", [Frame("A", "b", " ", 0, 1)], {"d": {"s": "?!"}})],
        [Turn("user", "hello", state={})],
        [Turn("user", "hello", domain="chat")],
        [Turn("user", "hello", [Frame("A", "b")])],
        [Turn("user", "to York", [Frame(None, "city", None, 3, 7)])],
        [Turn("system", "to York", [Frame("Offer", "city", "York", 3, 7)])],
        [Turn("user", "a", state={"#": {"@": ["1", "one"]}}), Turn("user", "b", state={})],
    ],
)
@pytest.mark.parametrize("copies", [1, 40])
def test_odd_training_sets_give_valid_labels(turns, copies):
    dialogue = Dialogue(turns=turns)
    engine = trained([dialogue] * copies)
    for made in engine.predict([dialogue, talk("", "hello", "to York at 5 pm")]):
        validate(made)
    assert all(one.frame.span == (3, 7) for one in engine.rank_labels(talk("to York"), 0, 3, 7))
    if copies > 1:
        assert figures(engine, [dialogue])["edit_ratio"] in (0, None)


def test_a_very_long_turn(fast):
    text = "I want seafood in Old Town for 2 at 19:30. " * 150
    assert ("Dining-Inform", "cuisine", "seafood") in items(first_turn(fast, text, text))


def test_an_untrained_engine_says_so(schema, kb):
    engine = create_engine("fast", schema, kb)
    assert not engine.ready
    with pytest.raises(DialoomError, match="not been trained"):
        engine.predict([talk("Hello")])


def test_auto_matches_until_it_has_a_few_dialogues(schema, kb, matcher, training, held_out):
    def made(count, name):
        return trained(training[:count], schema, kb, name).predict(held_out[:2])

    assert made(0, "auto") == made(2, "auto") == matcher.predict(held_out[:2])
    assert made(5, "auto") == made(5, "fast")


def test_no_time_to_train_still_gives_a_model(schema, kb, training, held_out):
    engine, shares = create_engine("fast", schema, kb), []
    engine.train(training, minutes=0, progress=lambda share, _: shares.append(share))
    assert (shares[-1], shares) == (1, sorted(shares))
    assert figures(engine, held_out)["edit_ratio"] < 0.5


def test_cancelling_leaves_the_engine_and_the_interpreter_as_they_were(schema, training):
    def cancel(share, _):
        if share > 0.5:
            raise TimeoutError

    engine = create_engine("fast", schema, KnowledgeBase())
    with pytest.raises(TimeoutError):
        engine.train([replace(one, goal=None) for one in training[:5]], progress=cancel)
    assert not engine.ready
    assert gc.isenabled()

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialoom.dialogue import Frame
from dialoom.errors import InputError
from dialoom.projections.bio import Token, frames_to_tags, tags_to_frames
from dialoom.text import fold
from tests.graph.samples import PARKING, PARKING_FRAMES, annotated, marked

STATION = "The taxi should depart from parkside police station"
STATION_FRAMES = [
    marked(STATION, "Taxi-Inform", "Depart", "parkside police station"),
    marked(STATION, "Police-Inform", "Name", "parkside police station"),
]


def tagged(tagging):
    return [(token.text, *token.tags) for token in tagging.tokens if token.tags]


def losses(tagging):
    return [(loss.frame.slot, loss.reason) for loss in tagging.dropped]


@pytest.mark.parametrize(
    ("projection", "sentence", "tag", "dropped"),
    [
        ("multilabel", ["Hotel-Inform", "Hotel-Inform+Parking*yes"], "B-Hotel-Inform+Price", []),
        ("convlab", ["Hotel-Inform+Parking*yes"], "B-Hotel-Inform+Price", []),
        ("plain", ["Hotel-Inform"], "B-Price", [("Parking", "no_span")]),
    ],
)
def test_each_projection_of_a_span_and_an_implied_value(projection, sentence, tag, dropped):
    tagging = frames_to_tags(PARKING, PARKING_FRAMES, projection)
    assert (tagging.sentence, tagged(tagging)) == (sentence, [("cheap", tag)])
    assert losses(tagging) == dropped


def test_overlapping_spans_are_both_kept_in_multilabel():
    tagging = frames_to_tags(STATION, STATION_FRAMES)
    assert tagged(tagging)[:2] == [
        ("parkside", "B-Taxi-Inform+Depart", "B-Police-Inform+Name"),
        ("police", "I-Taxi-Inform+Depart", "I-Police-Inform+Name"),
    ]
    assert tags_to_frames(STATION, tagging.tokens, tagging.sentence) == STATION_FRAMES


def test_convlab_keeps_the_first_span_and_says_so():
    tagging = frames_to_tags(STATION, STATION_FRAMES, "convlab")
    assert tagging.sentence == []
    assert tagged(tagging)[0] == ("parkside", "B-Taxi-Inform+Depart")
    assert losses(tagging) == [("Name", "overlap")]


def test_plain_drops_the_whole_of_an_overlapped_span():
    text = "New York City Hall"
    frames = [marked(text, None, "city", "New York City"), marked(text, None, "site", "City Hall")]
    tagging = frames_to_tags(text, frames, "plain")
    assert tagged(tagging) == [("New", "B-city"), ("York", "I-city"), ("City", "I-city")]
    assert losses(tagging) == [("site", "overlap")]


def test_convlab_drops_implied_values_outside_its_list():
    frames = [Frame("Inform", "People", "1"), Frame("Request", "Post", "?"), Frame("Thank")]
    tagging = frames_to_tags("just me", frames, "convlab")
    assert tagging.sentence == ["Request+Post*?", "Thank+none*none"]
    assert losses(tagging) == [("People", "no_span")]
    assert tags_to_frames("just me", tagging.tokens, tagging.sentence, "convlab") == frames[1:]


def test_a_value_that_differs_from_its_words_is_reported():
    tagging = frames_to_tags("at noon", [Frame("Inform", "Time", "12:00", 3, 7)])
    assert (tagged(tagging), losses(tagging)) == ([("noon", "B-Inform+Time")], [("Time", "value")])


def test_plain_tags_cannot_say_which_of_two_intents_has_a_span():
    frames = [marked("to York", "Book", "to", "York"), Frame("Greet")]
    assert losses(frames_to_tags("to York", frames, "plain")) == [("to", "intent")]


def test_doubled_spaces_make_no_empty_token():
    tokens = frames_to_tags("a  table  for two", [Frame(None, "n", "two", 14, 17)]).tokens
    assert [token.text for token in tokens] == ["a", "table", "for", "two"]
    assert tokens[-1] == Token("two", 14, 17, ["B-n"])


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("明日の大阪の天気", "大阪", [("大", "B-at"), ("阪", "I-at")]),
        ("🍕🍕 two pizzas in Leeds", "Leeds", [("Leeds", "B-at")]),
        ("from York\r\nto Bath", "Bath", [("Bath", "B-at")]),
        ("Cafe\u0301 Rouge", "Cafe\u0301", [("Cafe\u0301", "B-at")]),
        ("أريد فندقا في عمان", "عمان", [("عمان", "B-at")]),
        ("서울에서 출발", "서울", [("서울", "B-at")]),
    ],
)
def test_exactly_the_span_is_tagged(text, words, expected):
    assert tagged(frames_to_tags(text, [marked(text, None, "at", words)])) == expected


def test_a_given_token_is_split_at_the_edge_of_a_span():
    tokens = frames_to_tags(
        "Paris-bound", [Frame(None, "to", "Paris", 0, 5)], tokens=[(0, 11)]
    ).tokens
    assert tokens == [Token("Paris", 0, 5, ["B-to"]), Token("-bound", 5, 11)]


def test_an_orphan_inside_tag_opens_a_span_and_a_lone_intent_is_bare():
    tokens = [Token("a", 0, 1, ["I-Go+to"]), Token("b", 2, 3, ["I-Go+to"]), Token("c", 4, 5, ["O"])]
    frames = tags_to_frames("a b c", tokens, ["Go", "Greet"])
    assert frames == [Frame("Go", "to", "a b", 0, 3), Frame("Greet")]


@pytest.mark.parametrize("tag", ["X-city", "B-", "city"])
def test_a_tag_that_is_not_bio_is_refused(tag):
    with pytest.raises(InputError, match="tag"):
        tags_to_frames("York", [Token("York", 0, 4, [tag])])


@given(annotated(), st.sampled_from(["multilabel", "convlab", "plain"]))
def test_a_frame_is_read_back_unless_it_or_its_neighbour_is_reported(turn, projection):
    text, frames = turn
    tagging = frames_to_tags(text, frames, projection)
    assert "".join("".join(token.text for token in tagging.tokens).split()) == "".join(text.split())
    read = tags_to_frames(text, tagging.tokens, tagging.sentence, projection)
    found = {(f.intent, f.slot, f.value and fold(f.value)) for f in read}
    lost = {loss.frame for loss in tagging.dropped}
    if any(loss.reason == "overlap" for loss in tagging.dropped) and projection != "plain":
        return
    for frame in set(frames) - lost:
        if frame.value is not None and frame.slot is not None:
            assert (frame.intent, frame.slot, fold(frame.value)) in found
        elif frame.intent:
            assert frame.intent in {intent for intent, _, _ in found} or projection == "plain"

"""The demo's labels teach its first model, so they must agree with its schema, KB and text."""

from pathlib import Path

import msgspec
import pytest
import yaml

from dialoom.dialogue import DONTCARE, REQUESTED, Dialogue
from dialoom.kb import KnowledgeBase
from dialoom.schema.model import Schema
from dialoom.state import changes, flatten
from dialoom.text import fold, token_spans
from dialoom.validation import validate

DEMO = Path(__file__).parents[2] / "annotator" / "demo"
SCHEMA = msgspec.convert(yaml.safe_load((DEMO / "schema.yml").read_bytes()), Schema)
KB = KnowledgeBase(
    {path.stem: msgspec.json.decode(path.read_bytes()) for path in (DEMO / "kb").glob("*.json")}
)
LABELLED, WAITING = (
    msgspec.json.Decoder(Dialogue).decode_lines((DEMO / name).read_bytes())
    for name in ("labelled.jsonl", "waiting.jsonl")
)
FRAMES = [(turn, frame) for each in LABELLED for turn in each.turns for frame in turn.frames]


def meaning(frame):
    return frame.canonical or frame.value


def acts(turn, *names):
    return [frame for frame in turn.frames if frame.slot and frame.intent.split("-")[1] in names]


def system_turns():
    """Each system turn, with the domain and the wishes of the user turn that it answers."""
    for dialogue in LABELLED:
        for asked, answer in zip(dialogue.turns[::2], dialogue.turns[1::2], strict=True):
            yield answer, asked.domain, asked.state.get(asked.domain, {})


def test_dialogues_are_valid_distinct_and_marked_as_model_written():
    dialogues = LABELLED + WAITING
    assert len({dialogue.id for dialogue in dialogues}) == len(dialogues)
    for dialogue in dialogues:
        validate(dialogue)
        assert dialogue.meta == {"source": "model-written"}


def test_some_dialogues_are_held_out_and_some_wait_without_labels():
    assert {dialogue.split for dialogue in LABELLED} == {"train", "dev"}
    assert {(dialogue.split, dialogue.is_labelled) for dialogue in WAITING} == {("train", False)}


@pytest.mark.parametrize("domain", SCHEMA.domains, ids=lambda domain: domain.name)
def test_kb_columns_and_values_are_in_the_schema(domain):
    for column in KB.table(domain.name).columns:
        slot = domain.slot(column)
        assert slot, column
        assert not slot.values or set(KB.values(domain.name, column)) <= set(slot.values)


def test_spans_are_whole_tokens_that_spell_their_values():
    for turn, frame in FRAMES:
        if frame.span:
            starts, ends = zip(*token_spans(turn.text), strict=True)
            assert turn.text[frame.start : frame.end] == frame.value
            assert frame.start in starts
            assert frame.end in ends


def test_frames_follow_the_schema():
    for turn, frame in FRAMES:
        intent = SCHEMA.intent(frame.intent)
        assert turn.speaker in intent.speakers, turn.text
        assert frame.slot is None or frame.slot in intent.slots, turn.text
        assert (frame.value == REQUESTED) == frame.intent.endswith("-Request"), turn.text


def test_states_and_goals_hold_known_values():
    slots = dict(SCHEMA.informable())
    goals = [dialogue.goal for dialogue in LABELLED + WAITING if dialogue.goal]
    states = [turn.state for dialogue in LABELLED for turn in dialogue.turns]
    for state in states + [goal.state for goal in goals] + [goal.fallback for goal in goals]:
        for key, value in flatten(state).items():
            known = slots[key].values or KB.values(*key)
            assert not known or value in [*known, DONTCARE], key


@pytest.mark.parametrize("dialogue", LABELLED, ids=lambda dialogue: dialogue.id)
def test_the_state_is_what_the_user_said_or_accepted(dialogue):
    offered = set()
    for turn, change in zip(dialogue.turns, changes(dialogue.turns), strict=True):
        offered |= {(SCHEMA.state_slot(f), fold(meaning(f))) for f in acts(turn, "Offer")}
        if turn.speaker == "user":
            said = {(SCHEMA.state_slot(f), fold(meaning(f))) for f in acts(turn, "Inform")}
            accepts = any(frame.intent == "General-Accept" for frame in turn.frames)
            changed = {(key, fold(value)) for key, value in change.items() if value}
            assert said <= {(key, fold(value)) for key, value in flatten(turn.state).items()}
            assert changed - said <= (offered if accepts else set()), turn.text
            assert SCHEMA.domain(turn.domain)


@pytest.mark.parametrize("dialogue", LABELLED, ids=lambda dialogue: dialogue.id)
def test_what_the_system_says_of_a_place_or_cab_is_in_the_kb(dialogue):
    subject = {}
    for turn in dialogue.turns:
        for frame in acts(turn, "Inform", "Offer", "Booked"):
            domain, claim = SCHEMA.domain_of(frame), {frame.slot: meaning(frame)}
            if frame.slot in ("name", "vehicle"):
                subject[domain] = claim
            if turn.speaker == "system":
                assert KB.query(domain, subject.get(domain, {}) | claim), turn.text


def test_bookings_repeat_the_state_and_avoid_closing_days():
    for turn, domain, wishes in system_turns():
        for frame in acts(turn, "Booked"):
            assert frame.slot == "vehicle" or meaning(frame) == wishes[frame.slot], turn.text
            assert wishes["day"] != KB.query(domain, wishes)[0].get("closed"), turn.text


def test_failed_searches_match_nothing():
    for turn, domain, _ in system_turns():
        failed = {frame.slot: meaning(frame) for frame in acts(turn, "Unavailable")}
        if failed and all(map(KB.table(domain).column, failed)):
            assert not KB.query(domain, failed), turn.text

"""What a source format left in ``meta`` follows a rename."""

import json

import pytest
from msgspec.structs import replace

from dialoom import Dialogue, Frame, Turn, read, write
from dialoom.formats.renaming import Renames, follow_renames

RENAMES = Renames(
    lambda domain: {"hotel": "lodging"}.get(domain, domain),
    lambda domain, slot: "nights" if (domain, slot) == ("lodging", "stay") else slot,
)
BOOKED = {"book": {"booked": [{"name": "Inn"}], "stay": "2"}, "semi": {"area": "not mentioned"}}
CALL = {"method": "Book", "parameters": {"stay": "2"}}
SOURCES = {
    "multiwoz": {
        "d": {
            "goal": {"hotel": {"book": {"stay": "2"}}},
            "log": [{"text": "Two."}, {"text": "Done.", "metadata": {"hotel": BOOKED}}],
        }
    },
    "sgd": [
        {
            "dialogue_id": "d",
            "services": ["hotel"],
            "turns": [
                {
                    "speaker": "SYSTEM",
                    "utterance": "Done.",
                    "frames": [{"service": "hotel", "service_call": CALL}],
                }
            ],
        }
    ],
}


@pytest.mark.parametrize("name", SOURCES)
def test_no_old_name_is_written(tmp_path, name):
    (tmp_path / "in.json").write_text(json.dumps(SOURCES[name]))
    [dialogue] = read(tmp_path / "in.json", name)
    dialogue.turns = [replace(turn, state=RENAMES.by_domain(turn.state)) for turn in dialogue.turns]
    if dialogue.goal:
        dialogue.goal.state = RENAMES.by_domain(dialogue.goal.state)
    follow_renames(dialogue, RENAMES)
    write([dialogue], tmp_path / "out.json", name)
    written = (tmp_path / "out.json").read_text()
    assert ("hotel" in written, "stay" in written) == (False, False)
    if name == "multiwoz":
        book = json.loads(written)["d"]["log"][1]["metadata"]["lodging"]["book"]
        assert book == {"booked": [{"name": "Inn"}], "nights": "2"}


def test_a_span_of_an_act_with_no_domain_in_its_name_comes_back_once(tmp_path):
    frame = Frame("INFORM", "city", "Leeds", 3, 8, domain="Events_1")
    write([Dialogue(turns=[Turn("user", "In Leeds", [frame])])], tmp_path / "a.zip", "multiwoz22")
    assert next(read(tmp_path / "a.zip")).turns[0].frames == [frame]


def test_a_change_to_one_domains_goal_leaves_the_others_as_they_were(tmp_path):
    lodging = {"info": {"area": "east"}, "book": {"stay": "2", "invalid": False}}
    source = {
        "goal": {"lodging": lodging, "taxi": {"info": {"leaveAt": "9"}}},
        "log": [{"text": ""}],
    }
    (tmp_path / "in.json").write_text(json.dumps({"d": source}))
    [dialogue] = read(tmp_path / "in.json")
    dialogue.goal.state["taxi"]["leaveAt"] = "10"
    write([dialogue], tmp_path / "out.json", "multiwoz")
    goal = json.loads((tmp_path / "out.json").read_text())["d"]["goal"]
    assert (goal["lodging"], goal["taxi"]) == (lodging, {"info": {"leaveAt": "10"}})

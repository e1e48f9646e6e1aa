from copy import deepcopy

from hypothesis import given
from hypothesis import strategies as st

from dialoom import Dialogue, Frame, Turn
from dialoom.schema import Domain, Intent, Schema, Slot
from dialoom.schema.editing import Item, in_use, names_beside, renamed, with_retired
from dialoom.schema.inference import infer_schema
from dialoom.schema.merging import merged, names_all

names = st.sampled_from(["a", "b", "c"])
frames = st.builds(
    Frame, intent=st.none() | names, slot=names, value=names, domain=st.none() | names
)
turns = st.builds(
    Turn,
    speaker=st.just("user"),
    text=st.just(""),
    frames=st.lists(frames, max_size=3),
    state=st.dictionaries(names, st.dictionaries(names, names, min_size=1)),
    meta=st.none(),
)
dialogues = st.lists(turns, min_size=1, max_size=3).map(lambda made: Dialogue(turns=made))


def items(schema):
    yield from (Item("domain", domain.name) for domain in schema.domains)
    yield from (Item("slot", s.name, d.name) for d in schema.domains for s in d.slots)
    yield from (Item("intent", intent.name) for intent in schema.intents)
    yield from (Item("label", name) for name in names_beside(schema, Item("label", "")))


@given(dialogues, dialogues)
def test_merged_schemas_name_all_that_either_dialogue_uses(first, second):
    schema = merged(infer_schema([first]), infer_schema([second]))
    assert names_all(schema, first)
    assert names_all(schema, second)
    assert merged(schema, schema) == schema


@given(dialogues, st.sampled_from(["a", "new"]))
def test_a_rename_or_merge_leaves_one_bearer_of_the_name(dialogue, name):
    schema = infer_schema([dialogue])
    untouched = deepcopy(schema)
    for item in items(schema):
        after = names_beside(renamed(schema, item, name), item)
        assert sorted(after) == sorted(set(names_beside(schema, item)) - {item.name} | {name})
    assert schema == untouched


@given(dialogues)
def test_what_is_retired_is_out_of_use_until_it_is_brought_back(dialogue):
    schema = infer_schema([dialogue])
    for item in items(schema):
        retired = with_retired(schema, item, True)
        assert item.name not in names_beside(in_use(retired), item)
        assert with_retired(retired, item, False) == schema


def test_a_frames_slot_is_linked_to_the_state_slot_that_takes_its_value():
    frame = Frame("Hotel-Inform", "Price", "cheap")
    turn = Turn("user", "cheap", [frame], {"hotel": {"pricerange": "cheap"}})
    schema = infer_schema([Dialogue(turns=[turn])], values=False)
    assert schema.state_slot(frame) == ("hotel", "pricerange")
    assert schema.domains[0].slots[0].values == []


def test_links_outlive_a_rename_on_either_side():
    schema = Schema(
        [Domain("hotel", slots=[Slot("area")])], [Intent("I", "", "hotel", [], ["Area"])]
    )
    slot_renamed = renamed(schema, Item("slot", "area", "hotel"), "zone")
    assert slot_renamed.state_slot(Frame("I", "Area")) == ("hotel", "zone")
    label_renamed = renamed(schema, Item("label", "Area"), "Where")
    assert label_renamed.state_slot(Frame("I", "Where")) == ("hotel", "area")

import json

import pytest

from dialoom import InputError, write
from dialoom.schema import Domain, Intent, Schema, Slot
from dialoom.schema.files import read_kb, read_schema, write_schema
from tests.formats.samples import booking

TYPED = """
domains:
- name: hotel
  description:
  slots:
  - {name: parking, values: [yes, no, 007, 19:30], requestable: yes}
"""


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def test_unquoted_values_stay_as_they_were_typed(tmp_path):
    slot = read_schema(saved(tmp_path, "schema.yml", TYPED)).domains[0].slots[0]
    assert slot == Slot("parking", values=["yes", "no", "007", "19:30"], requestable=True)


def test_a_written_schema_reads_back(tmp_path):
    slot = Slot("null", "a\nb", "categorical", ["~", "", "no", "1.0"], informable=False)
    schema = Schema([Domain("관광", slots=[slot])], [Intent("inform", informs=True)], ["x"])
    assert read_schema(saved(tmp_path, "schema.yml", write_schema(schema))) == schema


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TYPED.replace("values", "valeus"), r"domains\[0\].slots\[0\]: .*unknown field `valeus`"),
        (TYPED.replace("]", ""), "line 6, column .*invalid YAML"),
        (TYPED + "  - name: parking\n", "'parking' is listed twice"),
        (TYPED + "domains: []\n", "line 7, column 1: 'domains' is given twice"),
        ("- hotel\n", "needs domains, intents or labels"),
    ],
)
def test_a_faulty_schema_is_refused_with_its_cause(content, cause, tmp_path):
    with pytest.raises(InputError, match=f"schema.yml.*{cause}"):
        read_schema(saved(tmp_path, "schema.yml", content))


def test_an_ontology_spells_multiwoz_slots_as_its_states_do(tmp_path):
    ontology = {"hotel-price range": ["cheap", "do n't care"], "taxi-semi-leaveAt": ["9:00|9:15"]}
    schema = read_schema(saved(tmp_path, "ontology.json", json.dumps(ontology)))
    assert [(key, slot.type, slot.values) for key, slot in schema.informable()] == [
        (("hotel", "pricerange"), "categorical", ["cheap"]),
        (("taxi", "leaveAt"), "text", ["9:00", "9:15"]),
    ]


def test_a_rasa_domain(tmp_path):
    content = "intents:\n- greet: {use_entities: []}\n- go\nentities: [city]\nslots:\n  to:\n"
    content += "    type: text\n    mappings: [{type: from_entity, entity: city}]\n"
    schema = read_schema(saved(tmp_path, "domain.yml", content))
    assert [(one.name, one.slots) for one in schema.intents] == [("greet", []), ("go", ["city"])]
    assert schema.domains[0].slots == [Slot("to", links=["city"])]


def test_a_labelled_file_has_its_schema_inferred(tmp_path):
    write([booking()], tmp_path / "a.jsonl")
    assert [domain.name for domain in read_schema(tmp_path / "a.jsonl").domains] == [
        "hotel",
        "taxi",
    ]
    write([booking().unlabelled()], tmp_path / "a.txt", "text")
    with pytest.raises(InputError, match="neither a schema nor any labels"):
        read_schema(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("hotel_db.json", '[{"name": "Café Inn", "phone": "007"}]'),
        ("all.json", '{"hotel": [{"name": "Café Inn", "phone": "007"}]}'),
        ("hotel.csv", "name,phone\nCafé Inn,007\n"),
        ("hotel.csv", "name,phone\nCafé Inn,007.0\nTotal,7\n"),
        ("hotel.csv", "Our hotels;\r\n\r\nname;phone\r\nCafé Inn ;007\r\n".encode("cp1252")),
    ],
)
def test_kb_tables(name, content, tmp_path):
    tables = read_kb(saved(tmp_path, name, content)).rows_by_domain()
    assert tables == {"hotel": [{"name": "Café Inn", "phone": "007"}]}

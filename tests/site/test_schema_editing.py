import json
from urllib.parse import urlencode

import yaml

from bench.server import wait_for
from tests.site.people import booking, labels, save_draft, submit, text_of

AREA = {"name": "area", "domain": "hotel"}
KB = [("kb", ("hotel.json", json.dumps([{"name": "Inn", "area": "north", "rooms": 12}])))]


def rename(project, kind, item, to, confirm="rename"):
    url = f"{project.url}/schema/{kind}/rename?{urlencode(item | {'to': to})}"
    page = project.manager.post(url, data={"confirm": confirm})
    assert f"is now {to}" in text_of(page)


def slots(project):
    return [slot["name"] for slot in project.schema()["domains"][0]["slots"]]


def test_everything_follows_a_renamed_slot(project, owner):
    goal = {"state": {"hotel": {"area": "north"}}}
    project.upload([booking("done", goal=goal)], files=KB)
    project.upload([booking("drafted"), booking("suggested")], **{"as": "suggestions"})
    work = project.next()
    save_draft(owner, work, booking())
    asked = owner.get(f"{project.url}/schema/slot/rename", params=AREA | {"to": "district"})
    assert "2 labels in 1 dialogue" in text_of(asked)
    rename(project, "slot", AREA, "district")

    everything = json.dumps([project.export(suggestions=True), project.next(), project.schema()])
    assert '"area"' not in everything
    done = project.export()[0]
    assert done["goal"]["state"] == done["turns"][0]["state"] == {"hotel": {"district": "north"}}
    assert done["turns"][0]["frames"][0]["slot"] == "district"
    assert owner.get(project.api).json()["values"]["hotel"]["district"] == ["north"]
    assert project.found(slot="district", value="north") == ["done", "drafted", "suggested"]

    submit(owner, work, booking())
    project.upload([booking("late")])
    assert '"area"' not in json.dumps([project.export(), project.schema()])


def test_another_domains_slot_of_the_same_name_is_left_alone(project):
    taxi = json.loads(json.dumps(booking("taxi")).replace("hotel", "coach"))
    project.upload([booking(), taxi])
    rename(project, "slot", AREA, "district")
    assert labels(project.export()[1]) == labels(taxi)


def test_renames_can_be_chained_and_undone(project):
    project.upload([booking()], files=KB)
    rename(project, "domain", {"name": "hotel"}, "stay")
    rename(project, "slot", {"name": "area", "domain": "stay"}, "where")
    rename(project, "intent", {"name": "hotel-inform"}, "tell")
    turn = project.export()[0]["turns"][0]
    assert (turn["state"], turn["domain"]) == ({"stay": {"where": "north"}}, "stay")
    assert (turn["frames"][0]["intent"], turn["frames"][0]["slot"]) == ("tell", "where")
    rename(project, "intent", {"name": "tell"}, "hotel-inform")
    rename(project, "domain", {"name": "stay"}, "hotel")
    rename(project, "slot", {"name": "where", "domain": "hotel"}, "area")
    assert labels(project.export()[0]) == labels(booking())
    table = project.manager.get(f"{project.url}/kb/table?domain=hotel&download=1").json()
    assert table == [{"name": "Inn", "area": "north", "rooms": 12}]


def test_a_new_slot_can_take_a_name_that_was_renamed_away(project, owner):
    project.upload([booking("old")])
    rename(project, "slot", AREA, "district")
    form = {"name": "area", "type": "number", "informable": "on"}
    owner.post(f"{project.url}/schema/slot?domain=hotel", data=form)
    project.upload([booking("new")])
    old, new = (each["turns"][0]["state"]["hotel"] for each in project.export())
    assert (old, new) == ({"district": "north"}, {"area": "north"})


def test_a_merge_keeps_a_value_that_moved_from_one_slot_to_the_other(project, owner):
    dialogue = booking()
    dialogue["turns"][2]["state"] = {"hotel": {"zone": "east"}}
    project.upload([dialogue])
    url = f"{project.url}/schema/slot/rename?name=zone&domain=hotel&to=area"
    assert "cannot be undone" in text_of(owner.post(url, data={"confirm": "rename"}))
    rename(project, "slot", {"name": "zone", "domain": "hotel"}, "area", confirm="merge")
    assert slots(project) == ["area"]
    assert project.export()[0]["turns"][2]["state"] == {"hotel": {"area": "east"}}


def test_a_retired_slot_keeps_its_labels_and_is_no_longer_suggested(project, owner):
    project.upload([booking(f"d{n}", area) for n, area in enumerate(["north", "south"] * 3)])
    owner.post(f"{project.url}/schema/slot/retire", params=AREA, data={})
    project.upload([booking("open")], **{"as": "text"})
    wait_for(lambda: project.status()["model"], "a model")
    assert slots(project) == ["stars"]
    assert '"area"' not in json.dumps(project.next()["dialogue"])
    assert labels(project.export()[0]) == labels(booking())
    owner.post(f"{project.url}/schema/slot/retire", params=AREA, data={"restore": ""})
    assert slots(project) == ["area", "stars"]


def test_a_schema_typed_in_the_browser_suggests_and_downloads(project, owner):
    project.upload([{"turns": [{"speaker": "user", "text": "A large pizza, please."}]}])
    owner.post(f"{project.url}/schema/domain", data={"name": "pizza"})
    form = {
        "name": "size",
        "type": "categorical",
        "values": "small\r\n large \r\n",
        "informable": 1,
    }
    owner.post(f"{project.url}/schema/slot?domain=pizza", data=form)
    assert "already" in text_of(owner.post(f"{project.url}/schema/slot?domain=pizza", data=form))
    state = wait_for(lambda: project.next()["dialogue"]["turns"][0].get("state"), "a suggestion")
    assert state == {"pizza": {"size": "large"}}
    assert yaml.safe_load(owner.get(f"{project.url}/schema.yml").text) == project.schema()


def test_kb_rows_are_edited_with_their_types_and_never_over_a_newer_row(project, owner):
    project.upload([booking()], files=KB)
    url = f"{project.url}/kb/rows/0?domain=hotel"
    seen = owner.get(url).text.split('name="seen" value="')[1][:16]
    owner.post(url, data={"seen": seen, "cell:rooms": "14", "cell:stars": "007"})
    assert "meanwhile" in text_of(owner.post(url, data={"seen": seen, "cell:rooms": "1"}))
    owner.post(f"{project.url}/kb/rows/new?domain=hotel", data={"cell:name": "Lodge"})
    assert owner.get(f"{project.url}/kb/table?domain=hotel&download=1").json() == [
        {"name": "Inn", "area": "north", "rooms": 14, "stars": "007"},
        {"name": "Lodge"},
    ]
    assert "1–1 of 1" in text_of(owner.get(f"{project.url}/kb/table?domain=hotel&q=LODGE"))

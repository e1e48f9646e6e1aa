import json

from bench.server import wait_for
from tests.site.people import booking, jsonl, labels, relabelled, submit

AS_TEXT = {"as": "text"}


def test_everything_in_a_dialogue_comes_back(project):
    goal = {"text": "Stay.", "state": {"hotel": {"area": ["n", "north"]}, "taxi": {}}}
    rich = booking(goal=goal, meta={"source": [1, {"deep": None}]}, split="test")
    rich["turns"][0] |= {"active_intent": {"hotel": "Find"}, "requested": {"hotel": ["phone"]}}
    rich["turns"][0]["frames"][0] |= {"domain": "hotel", "canonical": "N"}
    rich["turns"][2]["state"] = {"hotel": {"stars": ["four", "4"]}}
    rich["turns"] += [
        {"speaker": "user", "text": "🍕 from York\r\nto  Bath\x00", "meta": {"n": 1}},
        {"speaker": "user", "text": "", "frames": [], "state": {}, "graph": "(a / b)"},
    ]
    project.upload([rich])
    [back] = project.export()
    assert back | {"turns": labels(back)} == rich


def test_a_broken_record_is_named_and_nothing_is_imported(project, owner):
    lines = jsonl(booking(f"d{number}") for number in range(1000)).splitlines()
    lines[899] = lines[899].replace('"user"', '"robot"', 1)
    job = owner.finish(project.start_upload(files=[("files", ("big.jsonl", "\n".join(lines)))]))
    assert job["status"] == "failed"
    assert all(part in job["error"] for part in ("big.jsonl", "line 900", "robot"))
    assert (project.status()["total"], project.schema()) == (0, {})


def test_importing_a_file_or_its_export_again_adds_nothing_and_says_so(project):
    nameless = {"turns": [{"speaker": "user", "text": "Yes.", "frames": []}]}
    dialogues = [booking(), nameless, nameless]
    assert project.upload(dialogues)["added"] == 3
    for again in (dialogues, project.export()):
        result = project.upload(again)
        assert result["added"] == 0
        assert result["notes"] == ["Dialogues already in the project, not added again: 3"]


def test_different_dialogues_with_one_id_are_both_kept(project):
    files = [("files", ("a.jsonl", jsonl([booking("1_00000", area)]))) for area in ("east", "west")]
    project.upload(files=files)
    assert project.found() == ["1_00000", "1_00000"]


def test_as_text_keeps_goals_and_names_but_no_answers(project):
    project.upload([booking(goal={"text": "Stay."})], **AS_TEXT)
    [back] = project.export()
    assert back["goal"] == {"text": "Stay."}
    assert all(set(turn) == {"speaker", "text"} for turn in back["turns"])
    assert [slot["name"] for slot in project.schema()["domains"][0]["slots"]] == ["area", "stars"]
    assert "north" not in json.dumps(project.schema())


def test_imported_labels_join_their_text_but_never_replace_a_persons(waiting, owner):
    submit(owner, waiting.next(), relabelled(booking(), "mine"))
    waiting.upload([booking("d1"), booking("d2", "south")])
    first, second, _ = waiting.export()
    assert labels(first) == labels(relabelled(booking(), "mine"))
    assert labels(second) == labels(booking("d2", "south"))
    assert waiting.next()["dialogue"]["id"] == "d3"


def test_each_annotators_version_survives_a_trip(project):
    versions = [relabelled(booking(annotator=name), name) for name in ("first", "second")]
    assert project.upload(versions)["added"] == 1
    back = project.export(all_annotators=True)
    assert [each | {"turns": labels(each)} for each in back] == versions


def test_a_cancelled_import_adds_nothing(project, owner):
    started = project.start_upload([booking(f"d{number}") for number in range(20_000)])
    owner.post(f"/api/jobs/{started.json()['job']}/cancel")
    assert owner.finish(started)["status"] == "cancelled"
    project.upload([booking()])
    assert project.found() == ["d1"]


def test_a_preview_changes_nothing_and_can_then_be_imported(project, owner):
    awkward = booking(meta={"note": "NUL \x00, and the text \\u0000"})
    preview = owner.finish(project.start_upload([awkward], preview="true"))
    assert preview["result"]["sample"][0]["meta"] == {"note": "NUL \ufffd, and the text \\u0000"}
    assert (preview["result"]["turns"], preview["result"]["domains"]) == (3, ["hotel"])
    assert project.status()["total"] == 0
    owner.finish(owner.post(f"/api/jobs/{preview['job']}/import", json={"as": "suggestions"}))
    assert labels(project.next()["dialogue"]) == labels(booking())


def test_a_kb_alone_gives_a_schema_and_suggestions(project):
    rows = [{"name": f"Inn {n}", "area": area} for n, area in enumerate(["north", "south"] * 3)]
    plain = {"turns": [{"speaker": "user", "text": "A hotel in the south, please."}]}
    project.upload([plain], files=[("kb", ("hotel_db.json", json.dumps(rows)))])
    assert project.next()["dialogue"]["turns"][0]["state"] == {"hotel": {"area": "south"}}


def test_an_export_can_take_one_split(project):
    project.upload([booking("a"), booking("b", "east", split="dev")])
    assert [each["id"] for each in project.export(split="dev")] == ["b"]


def test_unknown_formats_and_empty_uploads_are_refused(project, owner):
    unknown = owner.post(f"{project.api}/exports", json={"format": "jsnol"})
    assert "Did you mean 'jsonl'" in unknown.json()["detail"]
    assert "at least one file" in project.start_upload().json()["detail"]


def test_people_annotate_while_a_large_import_runs(waiting, owner):
    started = waiting.start_upload([booking(f"more-{n}") for n in range(6000)], **AS_TEXT)
    work, saves = waiting.next(), 0
    while owner.get(f"/api/jobs/{started.json()['job']}").json()["status"] != "done":
        saves += 1
        assert submit(owner, work, relabelled(booking(), f"a{saves}")).status_code == 200
        assert waiting.status()["total"] in (3, 6003)
    assert saves
    # Spares the other tests the pre-labelling of all these.
    owner.post(f"{waiting.url}/dialogues/act", data={"action": "remove", "all": "on"})


def test_an_export_that_changed_a_repeated_id_is_still_known(project):
    project.upload([booking("7", "east"), booking("7", "west")])
    table = project.download(format="csv").content
    assert b"7-2" in table
    assert project.upload(files=[("files", ("again.csv", table))])["added"] == 0


def test_an_edited_schema_file_has_the_say(project):
    project.upload([booking(area="north"), booking("d2", "south")])
    area = {"name": "area", "type": "categorical", "values": ["north"]}
    edited = json.dumps({"domains": [{"name": "hotel", "slots": [area]}]})
    result = project.upload(files=[("schema", ("schema.json", edited))])
    assert "  hotel area: type, values" in result["notes"]
    first, second = project.schema()["domains"][0]["slots"]
    assert (first, second["name"]) == (area, "stars")


def test_a_failed_preview_asks_who_is_who(project, owner):
    table = ("files", ("log.csv", "chat,speaker,text\n1,bot,a\n1,Ann,b\n1,Tom,c\n"))
    job = owner.finish(project.start_upload(files=[table], preview="true"))
    page = f"{project.url}/import/{job['job']}"
    assert "Who is the user" in owner.get(page).text
    answers = {"dialogue": "chat", "speaker": "speaker", "text": "text", "speaker-1": "system"}
    started = owner.post(page, data={**answers, "import": ""})
    wait_for(lambda: "Added 1 dialogue" in owner.get(str(started.url)).text, "the import")
    speakers = [turn["speaker"] for turn in project.export()[0]["turns"]]
    assert speakers == ["system", "user", "system"]

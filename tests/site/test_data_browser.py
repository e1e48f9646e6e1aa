from urllib.parse import parse_qs

import pytest

from tests.site.people import booking, labels, relabelled, submit, text_of


def act(project, action, *names, query="", **fields):
    keys = [project.keys()[name] for name in names]
    data = {"action": action, "key": keys, **fields}
    return project.manager.post(f"{project.url}/dialogues/act?{query}", data=data)


def open_in_editor(project, person, name):
    page = person.post(f"{project.url}/dialogues/{project.keys()[name]}/open")
    [assignment] = parse_qs(page.url.query.decode())["assignment"]
    return person.get(f"/api/assignments/{assignment}").json()


def test_search_finds_any_spelling_and_takes_wildcards_literally(project):
    texts = ["Cafe\u0301 Rouge", "明日の大阪の天気", "100% sure", "snake_case"]
    project.upload([{"id": t[0], "turns": [{"speaker": "user", "text": t}]} for t in texts])
    for query, name in {"CAFÉ": "C", "大阪": "明", "%": "1", "_": "s"}.items():
        assert project.found(q=query) == [name]


def test_filters(waiting, owner):
    submit(owner, waiting.next(), relabelled(booking(), "Far West"))
    waiting.next()
    waiting.upload([booking("d4", "centre", split="dev")])
    cases = [
        ({"status": "done"}, ["d1", "d4"]),
        ({"status": "waiting"}, ["d2", "d3"]),
        ({"status": "started"}, ["d2"]),
        ({"split": "dev"}, ["d4"]),
        ({"origin": "imported"}, ["d4"]),
        ({"annotator": "owner"}, ["d1"]),
        ({"intent": "hotel-inform", "status": "done"}, ["d1", "d4"]),
        ({"intent": "unheard-of"}, []),
        ({"value": "far west"}, ["d1"]),
        ({"slot": "area", "value": "centre"}, ["d4"]),
        ({"slot": "stars", "value": "centre"}, []),
        ({"confidence": 0}, []),
    ]
    for filters, names in cases:
        assert waiting.found(**filters) == names, filters
    page = owner.get(f"{waiting.url}/dialogues?slot=area&value=centre")
    assert "1–1 of 1" in text_of(page)


def test_an_assigned_dialogue_goes_to_that_person_first_and_to_nobody_else(waiting, people):
    chosen, other = waiting.admit(people[0]), waiting.admit(people[1])
    act(waiting, "assign", "d1", "d3", user=chosen.name)
    work = waiting.next(other)
    assert work["dialogue"]["id"] == "d2"
    submit(other, work)
    assert waiting.next(other) is None
    assert waiting.next(chosen)["dialogue"]["id"] == "d1"
    act(waiting, "assign", "d3", user="")
    assert waiting.next(other)["dialogue"]["id"] == "d3"


def test_removed_dialogues_leave_the_queue_and_exports_and_come_back_whole(waiting, owner):
    submit(owner, waiting.next(), booking())
    waiting.next()
    act(waiting, "remove", "d1", "d2")
    assert [each["id"] for each in waiting.export()] == ["d3"]
    work = waiting.next()
    assert work["dialogue"]["id"] == "d3"
    submit(owner, work)
    act(waiting, "restore", query="status=removed", all="on")
    assert labels(waiting.export()[0]) == labels(booking())
    assert waiting.next()["dialogue"]["id"] == "d2"


def test_moving_and_exporting_all_that_match(waiting, owner):
    act(waiting, "move", query="q=south", all="on", split="test")
    assert waiting.found(split="test") == ["d2"]
    assert act(waiting, "export", "d3", format="jsonl").url.path.endswith("/export")
    assert [each["id"] for each in waiting.export(keys=[waiting.keys()["d3"]])] == ["d3"]


def test_a_reviewers_fix_starts_from_the_labels_and_replaces_them(waiting, people):
    annotator, reviewer = waiting.admit(people[0]), waiting.admit(people[1], "reviewer")
    own = waiting.next(annotator)
    submit(annotator, own, booking())
    work = open_in_editor(waiting, reviewer, "d1")
    assert labels(work["dialogue"]) == labels(booking())
    submit(reviewer, work, relabelled(work["dialogue"], "west"))
    submit(annotator, own, relabelled(booking(), "later"))
    assert labels(waiting.export()[0]) == labels(relabelled(booking(), "west"))
    assert len(waiting.export(all_annotators=True, labelled_only=True)) == 2


def test_only_looking_at_a_dialogue_keeps_it_in_ones_queue(waiting, owner):
    open_in_editor(waiting, owner, "d1")
    assert waiting.next()["dialogue"]["id"] == "d1"


@pytest.mark.parametrize("role", ["reviewer", "researcher", "annotator"])
def test_only_a_manager_changes_a_selection(waiting, people, role):
    answer = waiting.admit(people[0], role).post(
        f"{waiting.url}/dialogues/act", data={"action": "remove", "all": "on"}
    )
    assert answer.status_code == 403


def test_markup_stays_text_on_every_page(project, owner):
    mark = "<img src=x onerror=alert(1)>"
    turn = {"speaker": "user", "text": mark, "state": {mark: {mark: mark}}, "domain": mark}
    turn["frames"] = [{"intent": mark, "slot": mark, "value": mark}]
    dialogues = [{"id": mark, "annotator": mark, "goal": {"text": mark}, "turns": [turn]}]
    preview = owner.finish(project.start_upload(dialogues, preview="true"))["job"]
    project.upload(dialogues, files=[("kb", ("t.json", f'{{"{mark}": [{{"{mark}": "{mark}"}}]}}'))])
    project.configure(name=mark)
    pages = ["", "/dialogues", f"/dialogues/{project.keys()[mark]}", "/schema", "/schema/slot"]
    pages += ["/schema/slot/rename", "/kb", "/kb/table", "/kb/rows/0", f"/import/{preview}"]
    for path in pages:
        page = owner.get(project.url + path, params={"name": mark, "domain": mark, "to": mark})
        assert (page.status_code, mark in page.text) == (200, False), path
        assert mark in text_of(page)

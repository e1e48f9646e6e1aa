from bench.server import wait_for
from tests.site.people import booking, labels, submit

AREAS = ["north", "south", "east", "west", "centre", "docks"]


def test_submissions_train_a_model_that_refreshes_open_work(project, owner, people):
    names = {f"d{number}": area for number, area in enumerate(AREAS)}
    project.upload([booking("open"), *map(booking, names, AREAS)], **{"as": "text"})
    idle = project.admit(people[0])
    assert (
        labels(project.next(idle)["dialogue"])[0].get("frames") != booking()["turns"][0]["frames"]
    )
    while work := project.next():
        submit(owner, work, booking(area=names[work["dialogue"]["id"]]))

    def learned():
        turns = project.next(idle)["dialogue"]["turns"]
        return turns[0].get("frames") == booking()["turns"][0]["frames"] and turns

    turns = wait_for(learned, "better suggestions")
    assert turns[0]["state"] == {"hotel": {"area": "north"}}
    assert all(turn["origin"] == "machine" and 0 <= turn["confidence"] <= 1 for turn in turns)
    assert "north" in owner.get(project.api).json()["values"]["hotel"]["area"]
    exported = project.export(labelled_only=True)
    assert list(map(labels, exported)) == [labels(booking(area=area)) for area in AREAS]


def test_training_sees_neither_held_out_nor_unchecked_dialogues(project, owner):
    project.upload([booking("unchecked", "hill")], **{"as": "suggestions"})
    work = project.next()
    for turn in work["dialogue"]["turns"]:
        turn["checked"] = False
    submit(owner, work)
    splits = ["train"] * 4 + ["dev", "test"]
    project.upload([booking(a, a, split=split) for a, split in zip(AREAS, splits, strict=True)])
    model = wait_for(lambda: project.status()["model"], "a model")
    assert (model["dialogues"], model["scores"]["dialogues"]) == (4, 1)
    assert "Version 1, trained on 4 dialogues" in owner.get(project.url).text

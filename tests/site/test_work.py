from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.site.people import booking, labels, relabelled, save_draft, submit

EXPIRE_LEASES = """
from django.utils import timezone
from apps.annotation.models import Seat
held = Seat.objects.filter(project__slug=sys.argv[1], lease_until__isnull=False)
held.update(lease_until=timezone.now())
"""


def test_next_gives_the_same_work_until_it_is_submitted(waiting, owner):
    first = waiting.next()
    assert waiting.next()["assignment"] == first["assignment"]
    reserved = owner.post(f"{waiting.api}/prefetch").json()
    submit(owner, first, booking())
    assert waiting.next()["assignment"] == reserved["assignment"] != first["assignment"]


def test_twenty_annotators_at_once_with_an_overlap_of_two(project, people):
    project.configure(overlap=2)
    project.upload([booking(f"d{number}") for number in range(30)], **{"as": "text"})
    for person in people:
        project.admit(person)

    def work_through(person):
        done = []
        while work := project.next(person):
            assert submit(person, work, booking()).status_code == 200
            done.append(work["dialogue"]["id"])
        return done

    annotators = defaultdict(list)
    with ThreadPoolExecutor(len(people)) as pool:
        for person, done in zip(people, pool.map(work_through, people), strict=True):
            for name in done:
                annotators[name].append(person.name)
    assert len(annotators) == 30
    assert all(len(names) == len(set(names)) == 2 for names in annotators.values())
    assert len(project.export()) == 30
    assert len(project.export(all_annotators=True)) == 60


def test_changing_the_overlap_applies_to_dialogues_that_are_there(waiting, owner, people):
    submit(owner, waiting.next(), booking())
    waiting.configure(overlap=2)
    assert waiting.next(waiting.admit(people[0]))["dialogue"]["id"] == "d1"
    waiting.configure(overlap=1)
    assert waiting.next()["dialogue"]["id"] == "d2"
    assert waiting.next(waiting.admit(people[1]))["dialogue"]["id"] == "d3"
    assert waiting.next(waiting.admit(people[2])) is None


def test_many_tabs_of_one_person_get_one_assignment_and_one_revision(waiting, owner):
    with ThreadPoolExecutor(6) as pool:
        works = list(pool.map(lambda _: waiting.next(), range(6)))
        assert len({work["assignment"] for work in works}) == 1
        receipts = list(pool.map(lambda work: submit(owner, work, booking(), base=0), works))
    assert {receipt.status_code for receipt in receipts} == {200}
    assert len({receipt.json()["revision"] for receipt in receipts}) == 1


def test_a_draft_comes_back_and_stays_out_of_exports(waiting, owner):
    work = waiting.next()
    save_draft(owner, work, relabelled(booking(), "west"), base=0)
    assert labels(waiting.next()["dialogue"]) == labels(relabelled(booking(), "west"))
    assert waiting.export(labelled_only=True) == []


def test_the_later_of_two_tabs_sees_the_conflict_and_neither_is_lost(waiting, owner):
    work = waiting.next()
    save_draft(owner, work, relabelled(booking(), "first"), base=0)
    clash = save_draft(owner, work, relabelled(booking(), "second"), base=0)
    assert (clash.status_code, clash.json()["code"]) == (409, "conflict")
    copies = owner.get(f"/api/assignments/{work['assignment']}/set-aside").json()["results"]
    areas = {copy["dialogue"]["turns"][0]["state"]["hotel"]["area"] for copy in copies}
    assert areas == {"first", "second"}


def test_changed_text_is_refused(waiting, owner):
    answer = submit(owner, waiting.next(), booking(area="nowhere"))
    assert (answer.status_code, answer.json()["code"]) == (409, "text_changed")
    assert waiting.status()["done"] == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"frames": [{"slot": "area", "start": 3, "end": 99}]}, "outside its text"),
        ({"frames": [{}]}, "needs an intent or a slot"),
        ({"state": {"hotel": {"area": ""}}}, "empty value"),
        ({"graph": "(a / open"}, "graph"),
        ({"frames": "none"}, "frames"),
    ],
)
def test_bad_labels_are_refused_with_their_cause(waiting, owner, change, cause):
    dialogue = booking()
    dialogue["turns"][0] |= change
    answer = submit(owner, waiting.next(), dialogue)
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]


def test_work_submitted_after_its_lease_expired_is_kept(server, project, people):
    project.upload([booking()], **{"as": "text"})
    slow, quick = project.admit(people[0]), project.admit(people[1])
    slow_work = project.next(slow)
    assert project.next(quick) is None
    server.django(EXPIRE_LEASES, project.slug)
    submit(quick, project.next(quick), relabelled(booking(), "quick"))
    assert submit(slow, slow_work, relabelled(booking(), "slow")).status_code == 200
    versions = project.export(all_annotators=True)
    assert [each["turns"][0]["state"]["hotel"]["area"] for each in versions] == ["quick", "slow"]


def test_a_skipped_dialogue_goes_to_somebody_else(waiting, owner, people):
    work = waiting.next()
    owner.post(f"/api/assignments/{work['assignment']}/skip", json={"reason": "unclear"})
    assert waiting.next()["dialogue"]["id"] == "d2"
    assert waiting.next(waiting.admit(people[0]))["dialogue"]["id"] == "d1"
    assert waiting.found(status="skipped") == ["d1"]


def test_origins_tell_accepted_from_corrected_from_unchecked(project, owner):
    project.upload([booking()], **{"as": "suggestions"})
    work = project.next()
    assert labels(work["dialogue"]) == labels(booking())
    work["dialogue"]["turns"][1]["frames"] = [{"intent": "ask"}]
    work["dialogue"]["turns"][2]["checked"] = False
    submit(owner, work)
    turns = project.export()[0]["turns"]
    assert [turn.get("origin") for turn in turns] == ["accepted", "corrected", None]
    assert set(turns[2]) == {"speaker", "text"}
    assert project.export(suggestions=True)[0]["turns"][2]["origin"] == "machine"
    assert "ask" in [intent["name"] for intent in project.schema()["intents"]]


def test_going_back_to_earlier_work_replaces_it_in_the_export(waiting, owner):
    work = waiting.next()
    first = submit(owner, work, booking()).json()
    second = submit(owner, work, relabelled(booking(), "west")).json()
    assert first["revision"] != second["revision"]
    exported = waiting.export(labelled_only=True, all_annotators=True)
    assert list(map(labels, exported)) == [labels(relabelled(booking(), "west"))]


def test_correcting_text_moves_spans_and_flags_the_one_it_touches(waiting, owner):
    work = waiting.next()
    submit(owner, work, booking())
    url = f"{waiting.api}/dialogues/{work['key']}/turns/0/text"
    assert owner.put(url, json={"text": "A nice hotel in the north."}).json()["flagged"] == []
    turn = waiting.export()[0]["turns"][0]
    assert turn["text"][turn["frames"][0]["start"] : turn["frames"][0]["end"]] == "north"
    assert owner.put(url, json={"text": "A nice hotel in the nort."}).json()["flagged"]
    assert waiting.found(status="flagged") == ["d1"]
    assert submit(owner, work, booking()).json()["code"] == "text_changed"

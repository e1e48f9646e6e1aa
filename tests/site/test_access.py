import re

import httpx
import pytest

from tests.site.people import Person, booking, submit, text_of


def test_an_outsider_reaches_nothing_in_the_api(waiting, owner, people):
    work = waiting.next()
    job = owner.post(f"{waiting.api}/exports", json={}).json()["job"]
    ids = {"project": waiting.slug, "assignment": work["assignment"], "job": job}
    ids |= {"key": work["key"], "turn": 0, "note": 1}
    body = {
        "dialogue": work["dialogue"],
        "turn": 0,
        "start": 0,
        "end": 1,
        "text": "a",
        "frames": [],
    }
    described = owner.get("/api/openapi").json()
    assert len(described["paths"]) > 20
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            shape = re.search(r"schemas/(\w+)", str(operation.get("requestBody")))
            fields = described["components"]["schemas"][shape[1]]["properties"] if shape else ()
            url, sent = path.format(**ids), {key: body[key] for key in body if key in fields}
            assert people[0].request(method, url, json=sent).status_code == 404, (method, path)
            anonymous = httpx.request(method, f"{owner.base_url}{url}", json=sent, trust_env=False)
            assert anonymous.status_code == 401, (method, path)


PAGES = {
    "": {"manager", "reviewer", "annotator", "researcher"},
    "/annotate": {"manager", "reviewer", "annotator"},
    "/dialogues": {"manager", "reviewer", "researcher"},
    "/schema": {"manager", "reviewer", "researcher"},
    "/schema.yml": {"manager", "reviewer", "researcher"},
    "/kb": {"manager", "reviewer", "researcher"},
    "/export": {"manager", "researcher"},
    "/import": {"manager"},
    "/members": {"manager"},
    "/settings": {"manager"},
    "/schema/domain": {"manager"},
}


@pytest.mark.parametrize("role", ["manager", "reviewer", "annotator", "researcher", None])
def test_each_role_opens_its_own_pages(project, people, role):
    person = project.admit(people[0], role) if role else people[0]
    for page, allowed in PAGES.items():
        expected = 200 if role in allowed else 403 if role else 404
        assert person.get(project.url + page).status_code == expected, page


def test_an_annotator_cannot_read_or_probe_labels(project, people):
    project.upload([booking()])
    annotator = project.admit(people[0])
    found = annotator.get(f"{project.api}/dialogues").json()["results"]
    assert set(found[0]["turns"][0]) == {"speaker", "text"}
    assert annotator.get(f"{project.api}/dialogues?value=north").status_code == 403
    assert annotator.post(f"{project.api}/exports", json={}).status_code == 403


def test_a_colleague_cannot_touch_my_assignment(waiting, people):
    mine = waiting.next(waiting.admit(people[0]))
    assert submit(waiting.admit(people[1]), mine).status_code == 404


def test_a_removed_member_loses_access_and_their_work_stays(waiting, owner, people):
    annotator = waiting.admit(people[0])
    work = waiting.next(annotator)
    submit(annotator, work, booking())
    action = re.findall(r'action="([^"]*/members/\d+)"', owner.get(f"{waiting.url}/members").text)
    owner.post(action[1], data={"remove": ""})
    assert submit(annotator, work, booking()).status_code == 404
    assert waiting.export()[0]["annotator"] == annotator.name
    assert "at least one manager" in text_of(owner.post(action[0], data={"remove": ""}))


def test_an_invitation_makes_one_account(server, project):
    link, secret = project.invitation("annotator"), "a long and rare phrase"
    form = {"username": "newcomer", "password1": secret, "password2": secret}
    assert Person(server).post(link, data=form).url.path == project.url
    assert Person(server).post(link, data=form | {"username": "second"}).status_code == 410
    later = Person(server)
    later.post("/account/login", data={"login": "newcomer", "password": secret})
    assert later.get(project.api).json()["role"] == "annotator"


def test_a_password_link_works_once(server, project):
    server.run("user", "add", "linked", "--project", project.slug, "--role", "reviewer")
    link, person = server.run("login", "linked"), Person(server)
    assert person.get(link).status_code == 200
    secret = "a long and rare phrase"
    person.post(link, data={"new_password1": secret, "new_password2": secret})
    assert person.get(project.api).json()["role"] == "reviewer"
    assert Person(server).get(link).status_code == 410


def test_the_printed_link_has_ended_once_the_owner_has_signed_in(server, owner):
    link = re.search(r"Sign in: (\S+)", server.log.read_text())[1]
    assert Person(server).get(link).status_code == 410


def test_a_token_works_until_it_is_revoked(server, project, people):
    person = project.admit(people[2])
    page = person.post("/account", data={"create": ""}).text
    headers = {"Authorization": "Bearer " + re.search(r'value="(dlm_[^"]*)"', page)[1]}
    assert Person(server).get(project.api, headers=headers).status_code == 200
    person.post("/account", data={"revoke": re.search(r'name="revoke" value="(\d+)"', page)[1]})
    assert Person(server).get(project.api, headers=headers).status_code == 401


def test_a_session_needs_its_csrf_token_and_a_known_host(server, project, owner):
    with httpx.Client(base_url=server.url, cookies=owner.cookies, trust_env=False) as bare:
        assert bare.post(f"{project.api}/next").status_code == 403
        assert bare.get("/", headers={"Host": "elsewhere.invalid"}).status_code == 400


def test_there_is_no_sign_up(server):
    assert Person(server).get("/account/signup").status_code == 404


def test_only_its_author_or_a_manager_removes_a_note(project, owner, people):
    project.configure(overlap=3)
    project.upload([booking()], **{"as": "text"})
    author, other = project.admit(people[0]), project.admit(people[1])
    url = {
        person: f"/api/assignments/{project.next(person)['assignment']}/notes"
        for person in (author, other, owner)
    }
    note = author.post(url[author], json={"text": "Odd"}).json()["id"]
    assert other.delete(f"{url[other]}/{note}").status_code == 403
    assert owner.delete(f"{url[owner]}/{note}").status_code == 204
    assert project.next(author)["notes"] == []

"""Simulated users of a running site, who do everything over HTTP as a browser would."""

import copy
import html
import json
import re
from itertools import count

import httpx

from bench.server import wait_for

_numbers = count(1)
_MAKE_USERS = """
from apps.accounts import links, users
for name in sys.argv[1:]:
    print(links.SIGN_IN.path_for(users.find_or_create_user(name)))
"""


class Person(httpx.Client):
    def __init__(self, server, name="", link=None):
        super().__init__(
            base_url=server.url,
            follow_redirects=True,
            timeout=60,
            trust_env=False,
            event_hooks={"request": [self._add_csrf_token]},
        )
        self.name = name
        self.get(link or "/account/login")

    def _add_csrf_token(self, request):
        request.headers["X-CSRFToken"] = self.cookies.get("csrftoken", "")

    def finish(self, response):
        """The job that a response started, once it has ended."""
        assert response.status_code == 200, response.text

        def ended():
            job = self.get(f"/api/jobs/{response.json()['job']}").json()
            return job if job["status"] not in ("queued", "running") else None

        return wait_for(ended, "a job")


def signed_in(server, *names):
    links = server.django(_MAKE_USERS, *names).split()
    return [Person(server, name, link) for name, link in zip(names, links, strict=True)]


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def jsonl(dialogues):
    return "".join(json.dumps(dialogue) + "\n" for dialogue in dialogues)


class Project:
    """A new project, with shortcuts for its manager."""

    def __init__(self, manager):
        self.manager = manager
        self.slug = f"project-{next(_numbers)}"
        self.url, self.api = f"/projects/{self.slug}", f"/api/projects/{self.slug}"
        assert manager.post("/new-project", data={"name": self.slug}).status_code == 200

    def configure(self, **changes):
        settings = {"name": self.slug, "layers": ["frames", "state"], "overlap": 1}
        settings |= {"speakers": ["user", "system"], **changes}
        assert "Settings saved" in self.manager.post(f"{self.url}/settings", data=settings).text

    def invitation(self, role):
        page = self.manager.post(f"{self.url}/members", data={"role": role})
        return re.search(r'value="(http[^"]*/join/[^"]*)"', page.text)[1]

    def admit(self, person, role="annotator"):
        assert person.post(self.invitation(role)).status_code == 200
        return person

    def start_upload(self, dialogues=(), *, files=(), **fields):
        named = [("files", ("dialogues.jsonl", jsonl(dialogues)))] if dialogues else []
        return self.manager.post(f"{self.api}/imports", files=[*named, *files], data=fields)

    def upload(self, dialogues=(), **options):
        job = self.manager.finish(self.start_upload(dialogues, **options))
        assert job["status"] == "done", job
        return job["result"]

    def download(self, **selection):
        job = self.manager.finish(self.manager.post(f"{self.api}/exports", json=selection))
        assert job["status"] == "done", job
        return self.manager.get(f"/api/jobs/{job['job']}/download")

    def export(self, **selection):
        return [json.loads(line) for line in self.download(**selection).content.splitlines()]

    def status(self):
        return self.manager.get(f"{self.api}/status").json()

    def schema(self):
        return self.manager.get(self.api).json()["schema"]

    def found(self, **filters):
        page = self.manager.get(f"{self.api}/dialogues", params=filters).json()
        return [dialogue["id"] for dialogue in page["results"]]

    def keys(self):
        page = self.manager.get(f"{self.api}/dialogues").json()
        return {each["id"]: key for each, key in zip(page["results"], page["keys"], strict=True)}

    def next(self, person=None):
        response = (person or self.manager).post(f"{self.api}/next")
        assert response.status_code in (200, 204), response.text
        return response.json() if response.content else None


def submit(person, work, dialogue=None, **more):
    body = {"dialogue": dialogue or work["dialogue"], **more}
    return person.post(f"/api/assignments/{work['assignment']}/submit", json=body)


def save_draft(person, work, dialogue, **more):
    body = {"dialogue": dialogue, **more}
    return person.put(f"/api/assignments/{work['assignment']}/draft", json=body)


def booking(name="d1", area="north", **more):
    """A small, model-labelled dialogue."""
    frame = {"intent": "hotel-inform", "slot": "area", "value": area}
    turns = [
        {
            "speaker": "user",
            "text": f"A hotel in the {area}.",
            "frames": [frame | {"start": 15, "end": 15 + len(area)}],
            "state": {"hotel": {"area": area}},
            "domain": "hotel",
        },
        {"speaker": "system", "text": "How many stars?", "frames": []},
        {
            "speaker": "user",
            "text": "4, please.",
            "frames": [
                {"intent": "hotel-inform", "slot": "stars", "value": "4", "start": 0, "end": 1}
            ],
            "state": {"hotel": {"area": area, "stars": "4"}},
            "domain": "hotel",
        },
    ]
    return {"id": name, "turns": turns, "split": "train", **more}


def relabelled(dialogue, area):
    """The same text, with another value in its state."""
    changed = copy.deepcopy(dialogue)
    for turn in changed["turns"]:
        if "state" in turn:
            turn["state"]["hotel"]["area"] = area
    return changed


def labels(dialogue):
    return [
        {key: value for key, value in turn.items() if key not in ("origin", "checked")}
        for turn in dialogue["turns"]
    ]

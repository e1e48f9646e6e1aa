"""The editor's page, in the terms that its tests use."""

import json

from playwright.sync_api import expect

from bench.effort.browser import drag_over, point_at
from bench.server import wait_for


class Editor:
    def __init__(self, page, site, slug):
        self.page, self.site, self.slug = page, site, slug
        self.url = f"{site.url}/projects/{slug}"
        self.current = page.locator(".turn.current")
        self.choices = page.get_by_role("option")
        self.status = page.locator(".save-state")

    def open(self, query=""):
        self.page.goto(f"{self.url}/annotate{query}")
        self.page.locator(".transcript .current").wait_for()
        return self

    def new_tab(self):
        return Editor(self.page.context.new_page(), self.site, self.slug).open()

    def turn(self, index):
        return self.page.locator(f'.turn[data-turn="{index}"]')

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def slot(self, name):
        return self.page.locator(".slot-row").filter(has=self.page.get_by_text(name, exact=True))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def enter(self, text):
        self.page.keyboard.type(text)
        self.press("Enter")

    def settle(self):
        """Waits for the server's help, which can reorder the list."""
        expect(self.page.locator(".picker")).to_have_attribute("data-busy", "false")

    def pick(self, text):
        self.choices.filter(has_text=text).first.click()

    def drag(self, start, end):
        drag_over(self.current.locator(".utterance"), start, end)

    def double_click(self, offset):
        self.page.mouse.dblclick(*point_at(self.current.locator(".utterance"), offset))

    def request(self, path, method="GET", **options):
        cookies = {cookie["name"]: cookie["value"] for cookie in self.page.context.cookies()}
        headers = {"X-CSRFToken": cookies["csrftoken"]}
        url = f"{self.site.url}/{path}"
        answer = self.page.request.fetch(url, method=method, headers=headers, **options)
        assert answer.status < 400, answer.text()
        return answer

    def api(self, path, method="GET", **options):
        return self.request(f"api/{path}", method, **options).json()

    def job(self, kind, **options):
        """Runs an import or an export to its end, and gives its address."""
        path = f"jobs/{self.api(f'projects/{self.slug}/{kind}', 'POST', **options)['job']}"
        wait_for(lambda: self.api(path)["status"] not in ("queued", "running"), kind)
        assert self.api(path)["status"] == "done", self.api(path)
        return path

    def history(self):
        return self.api(f"projects/{self.slug}/assignments")["results"]

    def saved(self):
        """The turns that the server holds for the first dialogue."""
        expect(self.status).to_have_text("Saved", timeout=20_000)
        return self.api(f"assignments/{self.history()[-1]['assignment']}")["dialogue"]["turns"]

    def spans(self):
        return [(f["slot"], f["start"], f["end"]) for f in self.saved()[0]["frames"]]

    def finish(self):
        """Submits the last dialogue from its last turn."""
        self.press("Control+Enter")
        self.page.get_by_text("No dialogues are left").wait_for()

    def export(self):
        file = self.request(f"api/{self.job('exports', data={'format': 'jsonl'})}/download")
        return [json.loads(line) for line in file.body().splitlines()]

    def tags(self, projection):
        """Opens the token view, and gives its items."""
        if not self.page.locator(".token-view").count():
            self.button("Tokens").click()
        self.page.get_by_label(projection, exact=True).check()
        return self.page.locator(".token-list li")

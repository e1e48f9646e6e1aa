"""The site as people use it, in Chromium."""

import json
from pathlib import Path

from playwright.sync_api import expect

from bench.server import wait_for
from tests.accessibility import serious_findings
from tests.site.people import booking

SIZES = ["large", "small", "medium", "large", "small", "medium", "large"]


def as_person(page, person):
    cookies = [
        {"name": n, "value": v, "url": str(person.base_url)} for n, v in person.cookies.items()
    ]
    page.context.add_cookies(cookies)
    return page


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def test_from_a_spreadsheet_to_a_retrained_model_and_an_export(server, owner, page, tmp_path):
    rows = [f"{n};Customer;Make it {size} for table {n};train" for n, size in enumerate(SIZES)]
    sheet = tmp_path / "orders.csv"
    sheet.write_text("\n".join(["Ref;Side;What was said;split", *rows]))
    as_person(page, owner).goto(server.url)

    press(page, "New project", "link")
    page.get_by_label("Project name").fill("Pizza orders")
    press(page, "Create project")
    page.get_by_label("Dialogues").set_input_files(sheet)
    press(page, "Upload and preview")
    for field, header in {"Dialogue": "Ref", "Speaker": "Side", "Text": "What was said"}.items():
        page.get_by_label(field, exact=True).select_option(header)
    press(page, "Preview")
    expect(page.get_by_text("Make it large for table 0")).to_be_visible(timeout=30_000)
    press(page, "Import")
    press(page, "Check the schema", "link")

    press(page, "Add a domain", "link")
    page.get_by_label("Name").fill("pizza")
    press(page, "Save")
    press(page, "Add a slot", "link")
    page.get_by_label("Name").fill("size")
    press(page, "Save")
    press(page, "Members", "link")
    press(page, "Make an invitation link")
    link = page.get_by_label("Invitation link").input_value()

    annotator = page.context.browser.new_page()
    annotator.goto(link)
    annotator.get_by_label("Username").fill("first-annotator")
    for label in ("Password", "Password confirmation"):
        annotator.get_by_label(label, exact=True).fill("a long and rare phrase")
    press(annotator, "Create account and join")
    press(annotator, "Annotate", "link")
    for number, size in enumerate(SIZES[:4]):
        expect(annotator.locator(".turn.current")).to_contain_text(
            f"table {number}", timeout=30_000
        )
        annotator.keyboard.type(f"pizza size {size}")
        annotator.keyboard.press("Enter")
        with annotator.expect_response("**/submit"):
            annotator.keyboard.press("Control+Enter")
    annotator.close()

    press(page, "Pizza orders", "link")
    expect(page.get_by_text("trained on 4 dialogues")).to_be_visible(timeout=120_000)

    def suggested():
        turn = owner.post("/api/projects/pizza-orders/next").json()["dialogue"]["turns"][0]
        return turn.get("state") == {"pizza": {"size": turn["text"].split()[2]}}

    wait_for(suggested, "a learned suggestion")
    press(page, "Export", "link")
    page.get_by_label("Only dialogues that have labels").check()
    press(page, "Export")
    with page.expect_download() as download:
        press(page, "Download pizza-orders.jsonl", "link")
    exported = map(json.loads, Path(download.value.path()).read_text().splitlines())
    assert [each["turns"][0]["state"]["pizza"]["size"] for each in exported] == SIZES[:4]


def test_a_search_hit_opens_in_the_editor_at_its_turn(server, project, owner, page):
    project.upload([booking()])
    as_person(page, owner).goto(f"{server.url}{project.url}/dialogues")
    page.get_by_label("Text or id").fill("4, PLEASE")
    press(page, "Search")
    press(page, "Open")
    expect(page.locator(".turn.current")).to_contain_text("please.", timeout=30_000)


def test_axe_finds_nothing_serious_on_any_page(site, page):
    page.goto(f"{site.url}/account/login")
    assert serious_findings(page) == []
    page.goto(site.sign_in_link())
    paths = ["", "/dialogues", "/dialogues/1", "/schema", "/schema/intent", "/kb", "/import"]
    paths += [
        "/schema/slot?domain=dining&name=day",
        "/kb/table?domain=cab",
        "/kb/rows/0?domain=cab",
    ]
    paths += ["/export", "/members", "/settings"]
    for number, path in enumerate(["/", "/account", *(f"/projects/demo{p}" for p in paths)]):
        page.emulate_media(color_scheme=["light", "dark"][number % 2])
        page.set_viewport_size({"width": 640, "height": 360})
        assert page.goto(site.url + path).ok, path
        assert serious_findings(page) == [], path
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path

"""Killing things. The server is started again at the end of each test."""

import time

import psutil
import pytest

from bench.server import wait_for
from tests.site.people import booking, labels, save_draft, submit, text_of


@pytest.fixture(autouse=True)
def _serving_again(server):
    yield
    server.options = []
    if server.process.poll() is not None:
        server.start()


def gone(processes):
    return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)


def test_acknowledged_work_survives_kill_9(server, waiting, owner):
    assert submit(owner, waiting.next(), booking()).status_code == 200
    second = waiting.next()
    save_draft(owner, second, booking("d2", "south"))
    server.kill()
    server.start()
    assert labels(waiting.export()[0]) == labels(booking())
    again = waiting.next()
    assert again["assignment"] == second["assignment"]
    assert labels(again["dialogue"]) == labels(booking("d2", "south"))


def test_an_import_whose_worker_is_killed_finishes_once(server, project, owner):
    plain = [{"turns": [{"speaker": "user", "text": f"n{n}", "frames": []}]} for n in range(15_000)]
    started = project.start_upload([each | {"split": "test"} for each in plain])
    url = f"/api/jobs/{started.json()['job']}"
    wait_for(lambda: "Stored" in owner.get(url).json()["step"], "the import to write")
    next(each for each in server.family() if each.cmdline()[-1:] == ["files"]).kill()
    assert project.status()["total"] == 0
    assert owner.finish(started)["result"]["added"] == project.status()["total"] == 15_000


def test_without_a_worker_the_page_says_so_and_annotation_goes_on(server, waiting, owner):
    family = server.family()
    server.stop()
    wait_for(lambda: gone(family), "a clean stop")
    assert server.process.returncode == 0
    server.options = ["--no-workers"]
    server.start()
    assert "No worker is running" in text_of(owner.get(waiting.url))
    assert submit(owner, waiting.next(), booking()).status_code == 200
    export = owner.post(f"{waiting.api}/exports", json={})
    time.sleep(0.5)
    assert owner.get(f"/api/jobs/{export.json()['job']}").json()["status"] == "queued"
    server.stop()
    server.options = []
    server.start()
    assert owner.finish(export)["status"] == "done"
    wait_for(lambda: "No worker" not in text_of(owner.get(waiting.url)), "the notice to go")


def test_workers_do_not_outlive_a_killed_server(server):
    family = server.family()
    server.process.kill()
    server.process.wait()
    assert wait_for(lambda: gone(family), "the workers to stop")

import subprocess
import sys
from pathlib import Path

import httpx

from bench.server import Server, wait_for

ROOT = Path(__file__).parents[2]


def test_the_wheel_serves_the_demo_away_from_the_checkout(tmp_path, monkeypatch):
    installed = tmp_path / "installed"
    build = ["build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run([sys.executable, "-m", *build], check=True, capture_output=True)
    install = ["pip", "install", "--no-deps", "--target", installed, *tmp_path.glob("*.whl")]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    assert (installed / "bin" / "dialoom").is_file()

    monkeypatch.chdir(tmp_path)
    for common_name in ("worker.py", "apps.py", "lightgbm.py", "sqlalchemy.py"):
        Path(common_name).write_text("raise SystemExit('shadowed')")
    server = Server(tmp_path / "home", options=["--demo"], env={"PYTHONPATH": str(installed)})
    assert server.django("import apps; print(apps.__file__)").startswith(str(installed))
    with server, server.client() as client:
        wait_for(lambda: client.get("/api/projects/demo/status").json()["model"], "a model")
        turn = client.post("/api/projects/demo/next").json()["dialogue"]["turns"][0]
        assert turn["state"] == {"lodging": {"kind": "inn", "district": "Old Town"}}
        for path in ("/static/dialoom/editor.js", "/account/login", "/api/docs"):
            assert httpx.get(server.url + path, trust_env=False).status_code == 200

"""A real ``dialoom serve`` in a scratch data folder, for benchmarks and tests."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

import httpx
import psutil

COMMAND = [sys.executable, "-P", "-m", "annotator"]
Answer = TypeVar("Answer")


def wait_for(probe: Callable[[], Answer | None], what: str, seconds: float = 120) -> Answer:
    deadline = time.monotonic() + seconds
    while not (answer := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.1)
    return answer


class Server:
    """Use it in a ``with`` block, or call ``start`` and ``stop``. A restart keeps the port."""

    def __init__(
        self, home: Path, *, options: Sequence[str] = (), env: Mapping[str, str] | None = None
    ) -> None:
        self.home = home
        self.options = list(options)
        ours = ("DIALOOM_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
        self.env = {**inherited, "DIALOOM_HOME": str(home), **(env or {})}
        self.url = ""
        self.log = home / "server.log"
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def attempt(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        command = [*COMMAND, *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)

    def run(self, *arguments: object) -> str:
        """A ``dialoom`` command that must succeed. Returns its standard output."""
        done = self.attempt(*arguments)
        if done.returncode:
            raise RuntimeError(f"dialoom {arguments[0]} failed: {done.stderr}")
        return done.stdout.strip()

    def token(self, name: str = "owner") -> str:
        return self.run("token", name)

    def client(self, name: str = "owner") -> httpx.Client:
        headers = {"Authorization": f"Bearer {self.token(name)}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    def django(self, script: str, *arguments: str) -> str:
        """Runs Python on the server's database, and returns what it prints."""
        setup = "import sys; from annotator.cli.site import load_django; load_django()\n"
        command = [sys.executable, "-P", "-c", setup + script, *arguments]
        return subprocess.check_output(command, env=self.env, text=True).strip()

    def sign_in_link(self, name: str = "owner") -> str:
        """A link like the one that ``serve`` prints, which signs in when it is opened."""
        script = (
            "from apps.accounts import links, users\n"
            "print(links.SIGN_IN.path_for(users.find_user(sys.argv[1])))"
        )
        return self.url + self.django(script, name)

    def start(self) -> None:
        self.home.mkdir(parents=True, exist_ok=True)
        port = self.url.rpartition(":")[2] or "0"
        before = self.log.stat().st_size if self.log.exists() else 0
        with self.log.open("ab") as log:
            command = [*COMMAND, "serve", "--port", port, *self.options]
            process = self.process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)

        def announced() -> str | None:
            said = self.log.read_bytes()[before:].decode()
            if process.poll() is not None:
                raise RuntimeError(f"The server ended: {said}")
            lines = (line for line in said.splitlines() if line.startswith("Dialoom is serving"))
            return next((line.split()[-1] for line in lines), None)

        self.url = wait_for(announced, "the server")
        httpx.get(f"{self.url}/healthz", timeout=60, trust_env=False).raise_for_status()

    def family(self) -> list[psutil.Process]:
        """The server's process, then its workers and theirs."""
        assert self.process
        server = psutil.Process(self.process.pid)
        return [server, *server.children(recursive=True)]

    def kill(self) -> None:
        """``kill -9`` of the server and its workers."""
        family = self.family()
        for process in family:
            if process.is_running():
                process.kill()
        assert self.process
        self.process.wait()

    def stop(self) -> None:
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(60)

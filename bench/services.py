"""Throwaway PostgreSQL and Redis servers on loopback, for benchmarks and tests."""

import os
import shutil
import signal
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.server import wait_for


def find_program(*names: str) -> str | None:
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    search = os.pathsep.join([os.environ.get("PATH", ""), *debian])
    return next(filter(None, (shutil.which(name, path=search) for name in names)), None)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def _running(
    command: list[str], ready: str, folder: str, user: str | None = None
) -> Iterator[None]:
    log = Path(folder, "log")
    with (
        log.open("wb") as out,
        subprocess.Popen(command, stdout=out, stderr=out, user=user, cwd=folder) as process,
    ):
        try:
            wait_for(lambda: ready in log.read_text(), command[0])
            yield
        finally:
            process.send_signal(signal.SIGINT)


@contextmanager
def postgres() -> Iterator[str]:
    """Yields its URL."""
    programs = Path(find_program("initdb") or "initdb").parent
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        data, port = f"{folder}/data", _free_port()
        setup = ["-D", data, "-U", "dialoom", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run(
            [programs / "initdb", *setup], user=user, cwd=folder, check=True, capture_output=True
        )
        command = [str(programs / "postgres"), "-D", data, "-p", str(port), "-h", "127.0.0.1"]
        with _running([*command, "-k", folder], "ready to accept connections", folder, user):
            yield f"postgres://dialoom@127.0.0.1:{port}/postgres"


@contextmanager
def redis() -> Iterator[str]:
    """Yields its URL."""
    port = _free_port()
    command = ["redis-server", "--port", str(port), "--bind", "127.0.0.1", "--save", ""]
    with TemporaryDirectory() as folder, _running(command, "Ready to accept", folder):
        yield f"redis://127.0.0.1:{port}/0"

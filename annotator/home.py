"""The data folder, and the small facts that are kept in it."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

DEFAULT_PORT = 8000


def home() -> Path:
    folder = Path(os.environ.get("DIALOOM_HOME") or user_data_path("dialoom", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key() -> str:
    path = home() / "secret-key"
    with FileLock(home() / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def remember_address(url: str) -> None:
    (home() / "address").write_text(url)


def address() -> str:
    """Where people reach the server, for links that are printed on the command line."""
    if configured := os.environ.get("DIALOOM_URL"):
        return configured.rstrip("/")
    last_served = home() / "address"
    return last_served.read_text() if last_served.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"

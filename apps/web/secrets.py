"""Secrets that we hand out and store only as digests."""

from hashlib import sha256
from secrets import token_urlsafe


def new_secret() -> str:
    # The prefix keeps a secret from starting with a dash, and lets scanners recognise a leaked one.
    return f"dlm_{token_urlsafe(32)}"


def digest(secret: str) -> str:
    """A fast hash is enough, since 256 random bits cannot be guessed."""
    return sha256(secret.encode()).hexdigest()

"""Uploads that were never imported, and finished exports, are kept for a week."""

from contextlib import suppress
from datetime import timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

FILE_LIFE = timedelta(days=7)


def delete_expired_files() -> None:
    oldest = timezone.now() - FILE_LIFE
    for folder in ("uploads", "exports"):
        with suppress(FileNotFoundError):
            for name in default_storage.listdir(folder)[1]:
                if default_storage.get_modified_time(f"{folder}/{name}") < oldest:
                    default_storage.delete(f"{folder}/{name}")

"""Getting the site ready for a command."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotator.home import home
from dialoom import DialoomError


def load_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    django.setup()


@contextmanager
def database() -> Iterator[None]:
    """Brings the database up to date, and words its failures for a user."""
    try:
        with FileLock(home() / "migrate.lock"):
            _migrate()
        yield
    except OperationalError as error:
        raise DialoomError(f"The database failed: {' '.join(str(error).split())}") from None


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise DialoomError("This database was made by a later version of Dialoom. Upgrade first.")
    if executor.migration_plan(loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)

"""What a worker does between and beside its jobs."""

import logging
import threading
import time
from collections.abc import Sequence

from celery import Celery
from django.conf import settings
from django.db import connection

from apps.exchange.expiry import delete_expired_files
from apps.jobs import sweeping

TIDY_SECONDS = 3600
logger = logging.getLogger(__name__)


def start_upkeep(app: Celery, queues: Sequence[str]) -> None:
    threading.Thread(target=_keep_up, args=[app, queues], daemon=True, name="upkeep").start()


def _keep_up(app: Celery, queues: Sequence[str]) -> None:
    starting, next_tidy = True, time.monotonic() + 60
    while True:
        try:
            sweeping.sweep(queues, starting=starting)
            starting = False
            if time.monotonic() > next_tidy:
                next_tidy += TIDY_SECONDS
                sweeping.forget_routine_jobs()
                delete_expired_files()
                _forget_delivered_messages(app)
        except Exception as error:
            logger.warning("Upkeep failed, and will try again: %s", error)
            connection.close()
        time.sleep(settings.JOB_LEASE_SECONDS / 5)


def _forget_delivered_messages(app: Celery) -> None:
    """The embedded broker only marks them, so its table would grow for ever."""
    if app.conf.broker_url.startswith("sqla+"):
        with app.connection_for_write() as broker:
            channel = broker.default_channel
            channel.session.query(channel.message_cls).filter_by(visible=False).delete()
            channel.session.commit()

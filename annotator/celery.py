"""The Celery application. A message holds only a job's id: the job's row is the truth."""

from celery import Celery
from django.conf import settings
from filelock import FileLock

from annotator.home import home

# Celery's Django fix-up would put the current folder first on the import path.
app = Celery("dialoom", fixups=[])
app.config_from_object(settings, namespace="CELERY")
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)


def _prepare_embedded_broker() -> None:
    from kombu.transport.sqlalchemy import Transport

    from apps.jobs.models import QUEUES

    # As a transport option this would be passed on to SQLAlchemy, which refuses it.
    Transport.polling_interval = 0.2
    # Processes that start together would race to create the tables.
    with FileLock(home() / "broker.lock"), app.connection_for_write() as broker:
        for queue in QUEUES:
            broker.default_channel.queue_declare(queue)


if app.conf.broker_url.startswith("sqla+"):
    _prepare_embedded_broker()
else:
    # Sending gives up at once when Redis is away; the sweeper sends the job again.
    app.conf.broker_transport_options = {"max_retries": 0, "socket_connect_timeout": 3}

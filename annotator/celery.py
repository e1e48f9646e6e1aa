"""The Celery application. A message holds only a job's id: the job's row is the truth."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")

app = Celery("dialoom", include=["worker.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)
if app.conf.broker_url.startswith("sqla+"):
    app.conf.broker_transport_options = {"polling_interval": 0.1}


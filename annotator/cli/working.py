"""Running Celery workers: one process for each queue, so that training delays nothing else."""

import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.db import DatabaseError

from annotator.cli.terminal import say
from apps.jobs.models import QUEUES, Heartbeat

NICENESS = {"files": 5, "label": 10, "train": 10}
"""Annotators' requests come first when they share a processor with a worker."""
RESTART_SECONDS = 2
GRACE_SECONDS = 8


def worker_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--queue", action="append", choices=QUEUES, help="all of them by default")
    parser.add_argument("--supervised", action="store_true", help=SUPPRESS)


def worker_command(options: Namespace) -> None:
    queues = list(dict.fromkeys(options.queue or QUEUES))
    if options.supervised:
        threading.Thread(target=_stop_with_supervisor, daemon=True).start()
        _work(queues[0])
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    say(f"Working on: {', '.join(queues)}. Press Ctrl+C to stop.")
    with workers(queues), suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)


def _work(queue: str) -> None:
    from celery.exceptions import SecurityWarning

    from annotator.celery import app
    from worker import tasks  # noqa: F401  Importing it registers the task.
    from worker.upkeep import start_upkeep

    if hasattr(os, "nice"):
        os.nice(NICENESS[queue])
    # In a container everything runs as root, and our messages are only numbers.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    start_upkeep(app, [queue])
    app.Worker(
        queues=[queue],
        pool="solo",
        hostname=f"{queue}-{os.getpid()}@%h",
        quiet=True,
        loglevel="WARNING",
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _stop_with_supervisor() -> None:
    """The supervisor holds our standard input open, so it closes however the supervisor ends."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def _spawn(queue: str) -> "subprocess.Popen[bytes]":
    # -P keeps a worker.py or apps/ in the user's folder from shadowing ours.
    command = [sys.executable, "-P", "-m", "annotator", "worker", "--supervised", "--queue", queue]
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        # Out of reach of Ctrl+C, but in our session: Linux weighs niceness only within one.
        process_group=0,
    )


@contextmanager
def workers(queues: Sequence[str]) -> Iterator[None]:
    """Keep a worker running on each queue while the body runs."""
    processes = {queue: _spawn(queue) for queue in queues}
    stopping = threading.Event()

    def restart_the_dead() -> None:
        while not stopping.wait(RESTART_SECONDS):
            for queue, process in processes.items():
                if process.poll() is not None:
                    say(f"The {queue} worker ended with status {process.returncode}; restarting.")
                    processes[queue] = _spawn(queue)

    watcher = threading.Thread(target=restart_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for process in processes.values():
            assert process.stdin
            process.stdin.close()
        for process in processes.values():
            process.wait()
        with suppress(DatabaseError):
            Heartbeat.objects.filter(queue__in=queues).delete()

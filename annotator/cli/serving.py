"""The web server, with its workers beside it."""

import gc
import signal
import socket
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from typing import Any

import uvicorn
from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.urls import get_resolver

from annotator.cli.demo import load_demo
from annotator.cli.working import workers
from annotator.home import DEFAULT_PORT, address, remember_address
from apps.accounts import links
from apps.accounts.users import owner
from apps.jobs.models import QUEUES
from dialoom import DialoomError

THREADS = 12
EVERY_INTERFACE = ("0.0.0.0", "::")


def _port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def serve_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="add the demo project")
    parser.add_argument("--host", default="127.0.0.1", help="only this machine by default")
    parser.add_argument("--port", type=_port, default=DEFAULT_PORT, help="0 takes any free port")
    parser.add_argument("--no-workers", action="store_true", help="they run elsewhere")


def serve_command(options: Namespace) -> None:
    listener = _listen(options.host, options.port)
    host = "127.0.0.1" if options.host in EVERY_INTERFACE else options.host
    host = f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS += [host, *(_own_names() if options.host in EVERY_INTERFACE else [])]
    remember_address(f"http://{host}:{listener.getsockname()[1]}")
    # uvicorn raises the signal again once it has stopped, and the workers must still be stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with workers([] if options.no_workers else list(QUEUES)), suppress(KeyboardInterrupt):
        if options.demo:
            load_demo()
        server = _server()
        print(f"Dialoom is serving {settings.HOME} at {address()}", flush=True)
        if not owner().has_usable_password():
            print(f"Sign in: {address()}{links.SIGN_IN.path_for(owner())}", flush=True)
        server.run(sockets=[listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise DialoomError(
            f"Cannot listen on {host}:{port}: {cause}. Try another --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _own_names() -> list[str]:
    """What colleagues would type to reach this machine."""
    import psutil

    names = [socket.gethostname(), f"{socket.gethostname()}.local", "0.0.0.0"]
    for addresses in psutil.net_if_addrs().values():
        names += [each.address for each in addresses if each.family == socket.AF_INET]
        names += [f"[{each.address}]" for each in addresses if each.family == socket.AF_INET6]
    return names


def _server() -> uvicorn.Server:
    from annotator.wsgi import application

    wsgi: Any = application
    get_resolver().check()  # Imports every view now, and not during the first request.
    gc.freeze()
    config = uvicorn.Config(
        WSGIMiddleware(wsgi, workers=THREADS),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=65,
        timeout_graceful_shutdown=10,
    )
    return uvicorn.Server(config)

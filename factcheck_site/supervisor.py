"""Runs the web server and the workers as child processes, and stops them together."""

import ctypes
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings

from factcheck_site.celery import app
from jobs.errors import UserError
from jobs.models import Queue, Worker

logger = logging.getLogger(__name__)

STOP_WITHIN_SECONDS = 8
WATCH_EVERY_SECONDS = 1
PR_SET_PDEATHSIG = 1


@dataclass
class Child:
    name: str
    arguments: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    inherits: Sequence[int] = ()
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self) -> None:
        self.process = subprocess.Popen(
            # -P: a folder named `ml` or `jobs` in the working directory must not shadow ours.
            [sys.executable, "-P", "-m", *self.arguments],
            env={**os.environ, **self.environment},
            stdin=subprocess.DEVNULL,
            pass_fds=self.inherits,
            preexec_fn=_die_with_parent if sys.platform == "linux" else None,
        )


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise UserError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another with --host or --port."
        ) from error


def web_server(listener: socket.socket, host_names: Sequence[str]) -> Child:
    options = [
        f"--bind=fd://{listener.fileno()}",
        f"--workers={os.environ.get('WEB_CONCURRENCY', '2')}",
        "--threads=4",
        "--preload",
        "--graceful-timeout=3",
        "--log-level=warning",
        "--no-control-socket",
    ]
    return Child(
        "web server",
        ["gunicorn", *options, "factcheck_site.wsgi"],
        {"FACTCHECK_HOSTS": ",".join([*settings.ALLOWED_HOSTS, *host_names])},
        [listener.fileno()],
    )


def worker(queue: Queue) -> Child:
    return Child(f"{queue} worker", ["factcheck_site", "worker", queue])


def prepare_embedded_broker() -> None:
    """Make its tables once, where workers would race to, and drop the messages it never deletes."""
    if settings.CELERY_BROKER_URL.endswith(str(settings.EMBEDDED_BROKER)):
        with app.connection_for_write() as broker:
            channel: Any = broker.default_channel
            for queue in Queue:
                if Worker.objects.alive().filter(queue=queue).exists():
                    channel.queue_declare(queue.value)
                else:
                    channel.queue_purge(queue.value)


def supervise(children: Sequence[Child]) -> None:
    """Keep the children running until Ctrl-C or SIGTERM."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    for child in children:
        child.start()
    try:
        while not stopping.wait(WATCH_EVERY_SECONDS):
            for child in children:
                if (status := child.process.poll()) is not None:
                    logger.error("The %s ended with status %s; restarting it.", child.name, status)
                    child.start()
    finally:
        _stop([child.process for child in children])


def _stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(STOP_WITHIN_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)

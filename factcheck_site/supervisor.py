"""Runs the web server and the workers as child processes, and stops them together."""

import ctypes
import logging
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings

from factcheck_site.celery import app
from factcheck_site.machines import has_embedded_broker
from jobs.errors import UserError
from jobs.models import Queue, Worker

logger = logging.getLogger(__name__)

STOP_WITHIN_SECONDS = 8
WATCH_EVERY_SECONDS = 1
LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}
PR_SET_PDEATHSIG = 1


@dataclass
class Child:
    name: str
    arguments: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    inherits: Sequence[int] = ()
    process: subprocess.Popen[bytes] = field(init=False)
    guard: subprocess.Popen[bytes] | None = field(init=False, default=None)

    def start(self) -> None:
        self.dismiss_guard()
        self.process = subprocess.Popen(
            # -P: a folder named `ml` or `jobs` in the working directory must not shadow ours.
            [sys.executable, "-P", "-m", *self.arguments],
            env={**os.environ, **self.environment},
            stdin=subprocess.DEVNULL,
            pass_fds=self.inherits,
            preexec_fn=_follow_the_parent,
        )
        if sys.platform != "linux":
            # Only Linux can signal a child at its parent's death. A pipe closes then anywhere.
            self.guard = subprocess.Popen(
                ["/bin/sh", "-c", f"read _; kill {self.process.pid}"],
                stdin=subprocess.PIPE,
                start_new_session=True,
            )

    def dismiss_guard(self) -> None:
        """Once the child has ended, its number may go to another process."""
        if guard := self.guard:
            self.guard = None
            guard.kill()
            guard.communicate()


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
        "--worker-class=factcheck_site.web_worker.WebWorker",
        "--preload",
        f"--graceful-timeout={STOP_WITHIN_SECONDS}",
        "--log-level=warning",
        "--no-control-socket",
    ]
    return Child(
        "web server",
        ["gunicorn", *options, "factcheck_site.wsgi"],
        {"FACTCHECK_HOSTS": ",".join([*settings.ALLOWED_HOSTS, *host_names]), **_safe_to_fork()},
        [listener.fileno()],
    )


def _safe_to_fork() -> dict[str, str]:
    """On macOS, a forked process crashes when `requests` asks the system for its proxy settings.

    It does not ask if any proxy variable is set.
    """
    if sys.platform != "darwin":
        return {}
    is_set = any(name.lower().endswith("_proxy") and value for name, value in os.environ.items())
    return {"OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES", **({} if is_set else {"no_proxy": "*"})}


def worker(queue: Queue) -> Child:
    return Child(f"{queue} worker", ["factcheck_site", "worker", queue])


def prepare_embedded_broker() -> None:
    """Make its tables once, where workers would race to, and drop the messages it never deletes."""
    if has_embedded_broker():
        with app.connection_for_write() as broker:
            channel: Any = broker.default_channel
            for queue in Queue:
                if Worker.objects.alive().filter(queue=queue).exists():
                    channel.queue_declare(queue.value)
                else:
                    channel.queue_purge(queue.value)


def supervise(
    children: Sequence[Child], listener: socket.socket, on_ready: Callable[[], None]
) -> None:
    """Keep the children running until Ctrl-C or SIGTERM. `on_ready` comes at the first answer."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    for child in children:
        child.start()
    try:
        with _ask_for_health(listener) as answer:
            while not (
                stopping.is_set() or select.select([answer], [], [], WATCH_EVERY_SECONDS)[0]
            ):
                _restart_the_dead(children, stopping)
        if not stopping.is_set():
            on_ready()
        while not stopping.wait(WATCH_EVERY_SECONDS):
            _restart_the_dead(children, stopping)
    finally:
        _stop([child.process for child in children])
        for child in children:
            child.dismiss_guard()


def _ask_for_health(listener: socket.socket) -> socket.socket:
    """The request waits at the listener until a web process takes it."""
    host, port = listener.getsockname()[:2]
    probe = socket.create_connection((LOOPBACK_FOR.get(host, host), port))
    probe.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
    return probe


def _restart_the_dead(children: Sequence[Child], stopping: threading.Event) -> None:
    for child in children:
        if (status := child.process.poll()) is not None and not stopping.is_set():
            logger.error("The %s ended with status %s; restarting it.", child.name, status)
            child.start()


def _stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            # Longer than gunicorn's own limit, so that it is not killed while it clears up.
            process.wait(STOP_WITHIN_SECONDS + 1)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _follow_the_parent() -> None:
    # Ctrl-C reaches every child, and one that is still starting would print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)

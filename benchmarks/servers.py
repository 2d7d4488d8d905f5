"""A private PostgreSQL and Redis on loopback, which can be crashed and started again.

with PostgreSQL() as database, Redis() as broker:
    environment = {"DATABASE_URL": database.url, "CELERY_BROKER_URL": broker.url}
"""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Self

import psycopg
import redis
from psycopg import sql
from redis.backoff import NoBackoff
from redis.retry import Retry

START_WITHIN_SECONDS = 120


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Server(ABC):
    """Runs inside a `with` block, in a temporary folder that goes when the block ends."""

    crash_signal: signal.Signals
    process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="factcheck-server-"))
        self.port = free_port()
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.crash()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        """Return once the server answers. It keeps its port and its folder over a restart."""
        log = self.folder / "server.log"
        with log.open("ab") as output:
            self.process = self._spawn(stdout=output, stderr=output, start_new_session=True)
        deadline = time.monotonic() + START_WITHIN_SECONDS
        while not self._answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{type(self).__name__} did not start:\n{log.read_text()}")
            time.sleep(0.05)

    def crash(self) -> None:
        """Stop at once, saving nothing."""
        if self.process:
            self.process.send_signal(self.crash_signal)
            self.process.wait()

    @abstractmethod
    def _spawn(self, **options: Any) -> subprocess.Popen[bytes]: ...

    @abstractmethod
    def _answers(self) -> bool: ...


class PostgreSQL(Server):
    """With PostgreSQL's own defaults, fsync among them, but for the `settings` given."""

    crash_signal = signal.SIGQUIT  # What `pg_ctl stop --mode immediate` sends.

    def __init__(self, **settings: object) -> None:
        self.settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": "", **settings}

    @property
    def url(self) -> str:
        return f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def create_database(self, name: str) -> str:
        """Add an empty database beside the one at `url`, and return its URL."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
        return f"{self.url.rpartition('/')[0]}/{name}"

    def _spawn(self, **options: Any) -> subprocess.Popen[bytes]:
        programs, data = postgres_programs(), self.folder / "data"
        if programs is None:
            raise RuntimeError("PostgreSQL's server is not installed: put `initdb` on PATH.")
        options["cwd"] = self.folder
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            options["user"] = "nobody"
            shutil.chown(self.folder, "nobody")
        if not data.exists():
            flags = ["--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8"]
            subprocess.run([programs / "initdb", "--no-sync", *flags, data], check=True, **options)
        flags = [f"--{name}={value}" for name, value in self.settings.items()]
        command = [programs / "postgres", "-D", data, f"--port={self.port}", *flags]
        return subprocess.Popen(list(map(str, command)), **options)

    def _answers(self) -> bool:
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Server):
    """Keeps nothing on disk, so a crash loses every message."""

    crash_signal = signal.SIGKILL

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    def _spawn(self, **options: Any) -> subprocess.Popen[bytes]:
        if not shutil.which("redis-server"):
            raise RuntimeError("Redis is not installed: put `redis-server` on PATH.")
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return subprocess.Popen(command, cwd=self.folder, **options)

    def _answers(self) -> bool:
        try:
            with redis.Redis("127.0.0.1", self.port, retry=Retry(NoBackoff(), 0)) as client:
                return bool(client.ping())
        except redis.ConnectionError:
            return False


def postgres_programs() -> Path | None:
    """Debian keeps the server's programs off PATH, in a folder for each version."""
    versions = Path(os.environ.get("FACTCHECK_TEST_POSTGRESQL", "/usr/lib/postgresql"))
    on_debian = sorted(versions.glob("*/bin/initdb"), reverse=True)
    initdb = shutil.which("initdb") or next(iter(on_debian), None)
    return Path(initdb).resolve().parent if initdb else None

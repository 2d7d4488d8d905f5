"""The database and the web servers of a run, and the time and memory that work takes."""

import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import psutil
import psycopg
import requests
from psycopg import sql

from benchmarks.servers import START_WITHIN_SECONDS, PostgreSQL, free_port

GUNICORN = [
    *("-m", "gunicorn", "--workers=2", "--threads=4", "--preload", "--no-control-socket"),
    # Unlike `factcheck serve`: Label Studio imports in a request, and the clients do not retry.
    *("--timeout=0", "--keep-alive=600"),
]


class KeptPostgreSQL(PostgreSQL):
    """Its databases outlive it, so that a later step finds what an earlier one loaded."""

    crash_signal = signal.SIGINT  # A clean stop.

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder

    def __enter__(self) -> Self:
        self.folder.mkdir(exist_ok=True)
        self.port = free_port()
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.crash()

    def url_of(self, name: str) -> str:
        return f"{self.url.rpartition('/')[0]}/{name}"

    def copy(self, template: str, name: str) -> None:
        names = sql.Identifier(name), sql.Identifier(template)
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(sql.SQL("DROP DATABASE IF EXISTS {} (FORCE)").format(names[0]))
            statement = sql.SQL("CREATE DATABASE {} TEMPLATE {} STRATEGY FILE_COPY")
            connection.execute(statement.format(*names))

    def vacuum(self, name: str) -> None:
        """Do now what autovacuum would do in the middle of a later measurement."""
        with psycopg.connect(self.url_of(name), autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")


@dataclass(frozen=True)
class Site:
    url: str
    pid: int


@contextmanager
def serving(command: list[str], env: Mapping[str, str], health: str, cwd: Path) -> Iterator[Site]:
    address = f"127.0.0.1:{free_port()}"
    server = psutil.Popen([*command, f"--bind={address}", "--log-level=warning"], env=env, cwd=cwd)
    try:
        _wait_for(f"http://{address}{health}", server)
        yield Site(f"http://{address}", server.pid)
    finally:
        if server.poll() is None:
            for process in [server, *server.children()]:
                process.kill()
            server.wait()


def browser() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # No proxy stands between it and loopback.
    return session


def _wait_for(url: str, server: psutil.Popen) -> None:
    deadline = time.monotonic() + START_WITHIN_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            browser().get(url).raise_for_status()
            return
        time.sleep(0.1)
    raise RuntimeError(f"The server at {url} did not start.")


@dataclass
class Cost:
    seconds: float = 0
    processor_seconds: float = 0  # Of the tool's processes, without a database server's.
    megabytes: float = 0  # The peak resident memory of the largest process.
    is_finished: bool = True

    def __str__(self) -> str:
        time_taken = (
            f"{self.seconds:.1f} s ({self.processor_seconds:.1f} s of processor time), "
            f"peak {self.megabytes:.0f} MB"
        )
        return time_taken if self.is_finished else f"stopped unfinished after {time_taken}"


@contextmanager
def measuring(pid: int) -> Iterator[Cost]:
    """The time that the block takes, and the memory of a process and its children meanwhile."""
    cost, ended, started = Cost(), threading.Event(), time.perf_counter()
    parent = psutil.Process(pid)

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            processes = [parent, *parent.children()]
            before = _processor_seconds(processes)
            while not ended.wait(0.1):
                cost.processor_seconds = _processor_seconds(processes) - before
                largest = max(process.memory_info().rss for process in processes)
                cost.megabytes = max(cost.megabytes, largest / 2**20)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield cost
    finally:
        cost.seconds = time.perf_counter() - started
        ended.set()


def _processor_seconds(processes: Sequence[psutil.Process]) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in processes))


def run_measured(command: Sequence[str | Path], env: Mapping[str, str], cwd: Path) -> Cost:
    with subprocess.Popen(command, env=env, cwd=cwd) as process, measuring(process.pid) as cost:
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, command)
    return cost


def replace_folder(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)

"""`factcheck serve` on a PostgreSQL and a Redis of its own, and the ways to crash each part."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

import psutil
import requests

from benchmarks.servers import PostgreSQL, Redis, free_port

Result = TypeVar("Result")

CHECKOUT = Path(__file__).resolve().parents[2]
JOB_LOST_AFTER_SECONDS = 6
PATIENCE_SECONDS = 400


class Target(StrEnum):
    """A worker's value is its queue."""

    WEB = "web"
    INTAKE = "intake"
    CHECKS = "checks"
    TRAINING = "training"
    BROKER = "broker"
    DATABASE = "database"


class ViolationError(Exception):
    """The installation did something that it should not, or never did what it should."""


def wait_for(condition: Callable[[], Result | None], what: str, every: float = 0.5) -> Result:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise ViolationError(f"Gave up waiting for {what}.")
        time.sleep(every)
    return result


@dataclass
class Site:
    url: str
    tokens: dict[str, str]
    encoder: Path
    database: PostgreSQL
    broker: Redis
    supervisor: psutil.Process

    def crash(self, target: Target, outage_seconds: float) -> None:
        """A server stays down for the outage. `serve` restarts its own processes at once."""
        if server := {Target.BROKER: self.broker, Target.DATABASE: self.database}.get(target):
            server.crash()
            time.sleep(outage_seconds)
            server.start()
        else:
            for process in self.processes(target):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.wait_until_ready()

    def processes(self, target: Target) -> list[psutil.Process]:
        """A worker, or gunicorn with all its children."""
        mark = "factcheck_site.wsgi" if target == Target.WEB else target
        for child in self.supervisor.children():
            with suppress(psutil.Error):
                if mark in child.cmdline():
                    return [child, *child.children(recursive=True)]
        raise ViolationError(f"The {target} process is not running.")

    def wait_until_ready(self) -> None:
        def is_ready() -> bool:
            if self.supervisor.status() == psutil.STATUS_ZOMBIE:
                raise ViolationError("`serve` has ended.")
            with suppress(requests.RequestException), direct_session() as session:
                return session.get(f"{self.url}/healthz", timeout=PATIENCE_SECONDS).ok
            return False

        wait_for(is_ready, "the web server")


def direct_session() -> requests.Session:
    """One that takes no proxy from the environment."""
    session = requests.Session()
    session.trust_env = False
    return session


@contextmanager
def running_site(folder: Path, database: PostgreSQL) -> Iterator[Site]:
    """Its home and its log, `serve.log`, go in the folder."""
    encoder, port = folder / "encoders" / "tiny", free_port()
    with Redis() as broker, (folder / "serve.log").open("w") as log:
        environment = _environment(folder, database, broker)
        furnish = [sys.executable, "-m", "benchmarks.faults.furnishing", str(encoder)]
        tokens = json.loads(subprocess.check_output(furnish, env=environment, cwd=folder))
        serve = [sys.executable, "-m", "factcheck_site", "serve", f"--port={port}"]
        with subprocess.Popen(
            serve, env=environment, cwd=folder, stdout=log, stderr=log, start_new_session=True
        ) as server:
            try:
                url, supervisor = f"http://127.0.0.1:{port}", psutil.Process(server.pid)
                site = Site(url, tokens, encoder, database, broker, supervisor)
                site.wait_until_ready()
                yield site
            finally:
                server.terminate()


def _environment(folder: Path, database: PostgreSQL, broker: Redis) -> dict[str, str]:
    """None of the caller's own settings, so that it can touch nothing of theirs."""
    ours = ("FACTCHECK_", "DJANGO_", "CELERY_")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | {
        "PYTHONPATH": str(CHECKOUT),
        "DATABASE_URL": database.url,
        "CELERY_BROKER_URL": broker.url,
        "FACTCHECK_HOME": str(folder / "home"),
        "FACTCHECK_ENCODERS": str(folder / "encoders"),
        "FACTCHECK_INT8_FOLDER": str(folder / "int8"),
        "FACTCHECK_OFFLINE": "true",
        "FACTCHECK_DEVICE": "cpu",
        "FACTCHECK_JOB_LOST_AFTER_SECONDS": str(JOB_LOST_AFTER_SECONDS),
        "OMP_NUM_THREADS": "1",
    }

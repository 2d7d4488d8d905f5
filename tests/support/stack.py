"""The product as users run it: separate processes, with a home of their own."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psutil
import psycopg
import requests

FACTCHECK = Path(sys.executable).with_name("factcheck")


def wait_for(condition, what, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.25)
    return result


def fresh_database_url():
    """An empty database on the PostgreSQL server that the tests were given, if any."""
    server = urlsplit(os.environ.get("FACTCHECK_TEST_DATABASE_URL", ""))
    if not server.scheme:
        return ""
    name = f"stack_{uuid4().hex}"
    with psycopg.connect(server._replace(path="/postgres").geturl(), autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    return server._replace(path=f"/{name}").geturl()


class Installation:
    def __init__(self, folder, command=FACTCHECK, **environment):
        self.folder, self.command, self.server = folder, command, None
        self.home = folder / "home"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("DJANGO_")}
        self.environment = inherited | {
            "FACTCHECK_HOME": str(self.home),
            "DATABASE_URL": environment.get("DATABASE_URL") or fresh_database_url(),
            "CELERY_BROKER_URL": os.environ.get("FACTCHECK_TEST_BROKER_URL", ""),
            "WEB_CONCURRENCY": "1",
            **environment,
        }

    def run(self, *arguments, stdin="", check=True):
        done = subprocess.run(
            [self.command, *map(str, arguments)],
            input=stdin,
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0 or not check, done.stderr
        return done

    def start(self, *arguments):
        with (self.folder / "serve.log").open("w") as log:
            self.server = subprocess.Popen(
                [self.command, *arguments],
                env=self.environment,
                cwd=self.folder,
                stderr=log,
                start_new_session=True,
            )

    def serve(self, *arguments):
        self.start("serve", "--port", "0", *arguments)
        self.url = wait_for(lambda: re.search(r"is at (\S+)/ ", self.log), "the address")[1]
        assert self.health()["status"] == "ok"

    @property
    def log(self):
        return (self.folder / "serve.log").read_text()

    @property
    def setup_link(self):
        return re.search(r"one-time link: (\S+)", self.log)[1]

    def health(self):
        return requests.get(f"{self.url}/healthz", timeout=120).json()

    def worker_pids(self, queue):
        children = psutil.Process(self.server.pid).children()
        found = [each.as_dict(["pid", "cmdline"], ad_value=[]) for each in children]
        return {each["pid"] for each in found if each["cmdline"][-1:] == [queue]}

    def press_ctrl_c(self):
        os.killpg(self.server.pid, signal.SIGINT)
        return self.server.wait(60)

    def close(self):
        if self.server and self.server.poll() is None:
            self.press_ctrl_c()

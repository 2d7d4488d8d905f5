"""Time the check of an article with 22 links on `factcheck serve`, and weigh its processes."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import requests

from benchmarks.servers import free_port
from benchmarks.shelf import print_table

FACTCHECK = [sys.executable, "-m", "factcheck_site"]
POLL_SECONDS = 0.25


class Timing(NamedTuple):
    verdicts: int
    # Seconds from the start of the upload to the first verdict, and to the last.
    first: float
    last: float


class Site:
    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self.session = requests.Session()
        self.session.headers["Authorization"] = f"Bearer {token}"

    def ask(self, method: str, path: str, **options: Any) -> Any:
        response = self.session.request(method, f"{self.url}/api/v1/{path}/", **options)
        response.raise_for_status()
        return response.json()

    def check(self, name: str, article: Path, papers: Path, claims: str) -> list[object]:
        paths = {"file": article, "papers": papers}
        files = {field: (path.name, path.read_bytes()) for field, path in paths.items()}
        verdicts, first, last = self.time_check(name, {"claims": claims}, files)
        return [name, verdicts, f"{first:.1f} s", f"{last:.1f} s"]

    def time_check(
        self, name: str, fields: dict[str, str], files: dict[str, tuple[str, bytes]]
    ) -> Timing:
        """In a new project of that name."""
        project = f"projects/{self.ask('POST', 'projects', json={'name': name})['slug']}"
        start, first = time.perf_counter(), None
        sent = self.ask("POST", f"{project}/checks", data=fields, files=files)
        while True:
            result = self.ask("GET", f"{project}/articles/{sent['article']['id']}/claims")
            taken = time.perf_counter() - start
            if errors := [job["error"] for job in result["jobs"] if job["error"]]:
                raise RuntimeError(errors)
            verdicts = sum(claim["verdict"] != "unchecked" for claim in result["claims"])
            first = first or (taken if verdicts else None)
            if not result["is_pending"]:
                return Timing(verdicts, first or taken, taken)
            # Each look takes a core from the models, so once a verdict shows there are fewer.
            time.sleep(1 if first else POLL_SECONDS)


@contextmanager
def serving() -> Iterator[tuple[Site, psutil.Process]]:
    with tempfile.TemporaryDirectory() as home:
        port = free_port()
        local = {"FACTCHECK_HOME": home, "FACTCHECK_OFFLINE": "true", "FACTCHECK_STORAGE": ""}
        os.environ.update(local, DATABASE_URL="", CELERY_BROKER_URL="")
        subprocess.run([*FACTCHECK, "migrate", "-v0"], check=True)
        admin = ["--noinput", "--username=admin", "--email=admin@example.org", "-v0"]
        subprocess.run([*FACTCHECK, "createsuperuser", *admin], check=True)
        token = subprocess.check_output([*FACTCHECK, "token", "admin"], text=True).strip()
        with subprocess.Popen([*FACTCHECK, "serve", f"--port={port}"]) as server:
            try:
                site = Site(f"http://127.0.0.1:{port}", token)
                while server.poll() is None and not _answers(f"{site.url}/healthz"):
                    time.sleep(POLL_SECONDS)
                yield site, psutil.Process(server.pid)
            finally:
                server.terminate()


def _answers(url: str) -> bool:
    with suppress(requests.ConnectionError):
        return requests.get(url).ok
    return False


def megabytes(process: psutil.Process) -> list[object]:
    """Resident memory now, and at its highest. Linux only."""
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    status = dict(line.split(":", 1) for line in lines)
    sizes = (int(status[name].split()[0]) * 1024 // 10**6 for name in ("VmRSS", "VmHWM"))
    command = process.cmdline()
    return ["gunicorn" if "gunicorn" in command else " ".join(command[-2:]), *sizes]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds beyond_belief")
    linked = parser.parse_args().data / "beyond_belief" / "linked"
    timed = (linked / "article.html", linked / "papers.jsonl", "cited")
    warm_up = Path(__file__).parents[1] / "factcheck_site" / "demo"
    with serving() as (site, server):
        rows = [
            site.check(
                "The demo, which loads the models",
                warm_up / "article.md",
                warm_up / "papers.jsonl",
                "all",
            ),
            site.check("The article, new to the models", *timed),
            site.check("The article again, cached", *timed),
        ]
        print_table(["Check", "Verdicts", "First", "Last"], rows)
        print_table(["Process", "MB", "Peak MB"], map(megabytes, server.children(recursive=True)))

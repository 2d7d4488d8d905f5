"""Factcheck, through its commands and the requests that its workbench sends."""

import json
import os
import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import requests

from benchmarks.scale import tasks
from benchmarks.scale.processes import (
    GUNICORN,
    Cost,
    KeptPostgreSQL,
    Site,
    replace_folder,
    run_measured,
    serving,
)
from benchmarks.scale.tools import Cookies, Tool

PROJECT = "scale"
COMMAND = [sys.executable, "-m", "factcheck_site"]
CSRF_TOKEN = "0" * 32


class Factcheck(Tool):
    name = "factcheck"

    def __init__(self, folder: Path, postgres: KeptPostgreSQL, other: Path | None = None) -> None:
        """`other` is a checkout to run in the place of this one, with its own `seeding`."""
        self.checkout = other or Path(__file__).resolve().parents[2]
        self.name += "-beside" if other else ""
        super().__init__(folder, postgres)

    @property
    def env(self) -> dict[str, str]:
        return {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(self.checkout),
            "PYTHONPYCACHEPREFIX": str(self.folder.parent / "bytecode"),
            "FACTCHECK_HOME": str(self.folder / self.database),
            "FACTCHECK_OFFLINE": "true",
            "FACTCHECK_SECRET_KEY": "only for this benchmark",
            "DATABASE_URL": self.postgres.url_of(self.database),
        }

    def serve(self) -> AbstractContextManager[Site]:
        command = [sys.executable, *GUNICORN, "factcheck_site.wsgi"]
        return serving(command, self.env, "/healthz", self.checkout)

    def call(self, function: str) -> Any:
        """What a function of `seeding` returns, when run on the database in use."""
        code = f"from benchmarks.scale import seeding; seeding.show(seeding.{function}())"
        command = [*COMMAND, "shell", "--no-imports", "-c", code]
        return json.loads(subprocess.check_output(command, env=self.env, cwd=self.checkout))

    def _create_team(self) -> list[Cookies]:
        return [{"sessionid": key, "csrftoken": CSRF_TOKEN} for key in self.call("create_team")]

    def import_tasks(self, path: Path) -> Cost:
        return self._run("import_file", path, "--project", PROJECT)

    def export_tasks(self, path: Path) -> Cost:
        options = ["--project", PROJECT, "--format", "label-studio", "--output", str(path)]
        return self._run("export", "annotations", *options)

    def _run(self, *arguments: str | Path) -> Cost:
        # Celery puts the working folder first on the path, which would mix two checkouts.
        return run_measured([*COMMAND, *arguments], self.env, self.checkout)

    def annotator(self, site: Site, member: int) -> "_Annotator":
        return _Annotator(site, self.signed_in(member))

    def count_answers(self) -> int:
        return int(self.call("count_answers"))


class FactcheckOnSQLite(Factcheck):
    name = "sqlite"

    @property
    def env(self) -> dict[str, str]:
        return super().env | {"DATABASE_URL": ""}

    def settle(self) -> None:
        """SQLite does nothing in the background."""

    def _copy(self, template: str) -> None:
        replace_folder(self.folder / template, self.folder / self.database)


class _Annotator:
    """Holds the item on the screen and the next, as the workbench does."""

    def __init__(self, site: Site, session: requests.Session) -> None:
        self.url, self.session = f"{site.url}/projects/{PROJECT}/annotate", session
        session.headers["X-CSRFToken"] = CSRF_TOKEN
        self.in_hand: list[tasks.Json] = session.post(f"{self.url}/next/", json={}).json()["tasks"]

    def submit_and_next(self) -> None:
        task = self.in_hand.pop(0)
        [sentence] = task["sentences"]
        claim = {"sentence": sentence["id"], "fragments": [[0, tasks.claim_end(sentence["text"])]]}
        wish = {"have": [each["id"] for each in self.in_hand]}
        answer = {"content": {"claims": [claim]}, "seconds": 2, "next": wish}
        reply = self.session.post(f"{self.url}/{task['id']}/answer/", json=answer)
        self.in_hand += reply.json()["next"]["tasks"]

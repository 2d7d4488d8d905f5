"""Label Studio Community, through its HTTP API, with all that would call home turned off."""

import os
import subprocess
from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib.resources import files
from pathlib import Path

import psycopg
import requests

from benchmarks.scale import tasks
from benchmarks.scale.processes import (
    GUNICORN,
    Cost,
    KeptPostgreSQL,
    Site,
    browser,
    measuring,
    serving,
)
from benchmarks.scale.tools import ANNOTATORS, Cookies, Tool

PROJECT = "/api/projects/1"
LABELS = (
    '<View><Labels name="label" toName="text"><Label value="Claim"/></Labels>'
    '<Text name="text" value="$text"/></View>'
)
# As shipped it connects anew for each request. Factcheck does not, so neither does it here.
SETTINGS = """from core.settings.base import *  # The next module reads these while it loads.
from label_studio.core.settings.label_studio import *
DATABASES["default"]["CONN_MAX_AGE"] = 60
"""
QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


class LabelStudio(Tool):
    name = "label-studio"

    def __init__(self, folder: Path, postgres: KeptPostgreSQL, venv: Path, limit: float) -> None:
        super().__init__(folder, postgres)
        self.python, self.limit = venv / "bin/python", limit
        [self.package] = venv.glob("lib/python*/site-packages/label_studio")
        (self.folder / "benchmark_settings.py").write_text(SETTINGS)
        # Its own, which this hides, wants the tools that its tests use.
        (self.folder / "sitecustomize.py").touch()
        # Its environment has no production server, so it borrows the one that Factcheck runs on.
        (self.folder / "gunicorn").unlink(missing_ok=True)
        (self.folder / "gunicorn").symlink_to(str(files("gunicorn")))

    @property
    def env(self) -> dict[str, str]:
        return QUIET | {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "PYTHONPATH": os.pathsep.join(map(str, [self.folder, self.package])),
            "PYTHONSAFEPATH": "1",
            "DJANGO_SETTINGS_MODULE": "benchmark_settings",
            "BASE_DATA_DIR": str(self.folder / "data"),
            "DJANGO_DB": "postgresql",
            "POSTGRE_HOST": "127.0.0.1",
            "POSTGRE_PORT": str(self.postgres.port),
            "POSTGRE_NAME": self.database,
        }

    def serve(self) -> AbstractContextManager[Site]:
        command = [str(self.python), *GUNICORN, "core.wsgi"]
        return serving(command, self.env, "/health/", self.folder)

    def _create_team(self) -> list[Cookies]:
        subprocess.run([self.python, "-m", "django", "migrate", "-v0"], env=self.env, check=True)
        emails = [f"member{number}@example.org" for number in range(ANNOTATORS + 1)]
        with self.serve() as site:
            team = [_sign_up(site, email) for email in [*emails, *tasks.AUTHORS]]
            project = {"title": "Scale", "label_config": LABELS}
            project |= {"maximum_annotations": str(tasks.OVERLAP)}
            team[0].post(f"{site.url}/api/projects/", json=project).raise_for_status()
        return [{cookie.name: cookie.value or "" for cookie in each.cookies} for each in team]

    def import_tasks(self, path: Path) -> Cost:
        def upload(admin: requests.Session, url: str) -> None:
            with path.open("rb") as file:
                admin.post(f"{url}/import", files={"file": file}, timeout=self.limit)

        return self._measured(upload)

    def export_tasks(self, path: Path) -> Cost:
        def download(admin: requests.Session, url: str) -> None:
            query = {"exportType": "JSON", "download_all_tasks": "true"}
            path.write_bytes(admin.get(f"{url}/export", params=query, timeout=self.limit).content)

        return self._measured(download)

    def _measured(self, request: Callable[[requests.Session, str], None]) -> Cost:
        with self.serve() as site:
            admin = self.signed_in(0)
            admin.get(f"{site.url}{PROJECT}/")  # Its start is not counted.
            with measuring(site.pid) as cost:
                try:
                    request(admin, f"{site.url}{PROJECT}")
                except requests.Timeout:
                    cost.is_finished = False
        return cost

    def annotator(self, site: Site, member: int) -> "_Annotator":
        return _Annotator(site, self.signed_in(member))

    def count_answers(self) -> int:
        with psycopg.connect(self.postgres.url_of(self.database)) as connection:
            [[count]] = connection.execute("SELECT count(*) FROM task_completion")
        return int(count)


class _Annotator:
    def __init__(self, site: Site, session: requests.Session) -> None:
        self.url, self.session = site.url, session
        self._next()

    def _next(self) -> None:
        self.task = self.session.get(f"{self.url}{PROJECT}/next/").json()

    def submit_and_next(self) -> None:
        text = self.task["data"]["text"]
        answer = {"result": tasks.marked(text, tasks.claim_end(text)), "lead_time": 2}
        self.session.post(f"{self.url}/api/tasks/{self.task['id']}/annotations/", json=answer)
        self._next()


def _sign_up(site: Site, email: str) -> requests.Session:
    session, url = browser(), f"{site.url}/user/signup/"
    session.get(url).raise_for_status()
    form = {
        "email": email,
        "password": "only for this benchmark",
        "csrfmiddlewaretoken": session.cookies["csrftoken"],
    }
    if not session.post(url, form, allow_redirects=False).is_redirect:
        raise RuntimeError(f"Label Studio did not sign {email} up.")
    return session

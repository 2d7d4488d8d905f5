"""The people who use the site, through its API alone. Each does one piece of work at a time."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from typing import Any

import requests

from benchmarks.faults import texts
from benchmarks.faults.furnishing import ADMIN, ARCHIVE, DESK, LESSONS
from benchmarks.faults.ledger import Activity, Answer, Ledger
from benchmarks.faults.site import PATIENCE_SECONDS, Site, ViolationError, direct_session, wait_for
from benchmarks.faults.texts import Finding

Json = dict[str, Any]

ROWS_IN_AN_IMPORT = 600
LINKS_IN_AN_ARTICLE = 24
EPOCHS = 10


class Client(ABC):
    activity: Activity
    # The rest between two pieces of work. It ends early when a fault is waiting for one.
    pause_seconds: float | None = None

    def __init__(self, site: Site, ledger: Ledger, seed: int, name: str = ADMIN) -> None:
        self.site, self.ledger, self.name = site, ledger, name
        self.random = random.Random(f"{seed} {name} {self.activity}")
        self.session = direct_session()
        self.session.headers["Authorization"] = f"Bearer {site.tokens[name]}"
        first = (list(Activity).index(self.activity) + 1) * 1_000_000
        self._findings: Iterator[Finding] = map(Finding, count(first))

    @abstractmethod
    def work(self) -> None:
        """See one piece of work through to its end."""

    def new_findings(self, how_many: int) -> list[Finding]:
        return list(islice(self._findings, how_many))

    def try_once(self, method: str, path: str, *, accept: int = 0, **body: Any) -> Json | None:
        """The reply, or None for what the browser's outbox takes as an outage."""
        url = f"{self.site.url}/api/v1/{path}/"
        try:
            reply = self.session.request(method, url, timeout=PATIENCE_SECONDS, **body)
        except requests.RequestException:
            return None
        if reply.status_code == 503:
            return None
        if not reply.ok and reply.status_code != accept:
            raise ViolationError(f"{method} {path} gave {reply.status_code}: {reply.text[:200]}")
        return {"status": reply.status_code, **(reply.json() if reply.content else {})}

    def write_once(self, method: str, path: str, **options: Any) -> Json | None:
        self.ledger.under_way.append(self.activity)
        try:
            reply = self.try_once(method, path, **options)
        finally:
            self.ledger.under_way.remove(self.activity)
        if reply is None:
            self.ledger.in_doubt.append(self.activity)
        return reply

    def ask(self, method: str, path: str, **options: Any) -> Json:
        return wait_for(partial(self.try_once, method, path, **options), f"a reply to {path}")

    def write(self, method: str, path: str, **options: Any) -> Json:
        """Send the same request until it is acknowledged."""
        return wait_for(partial(self.write_once, method, path, **options), f"a reply to {path}")

    def see_through(self, path: str, restart: str) -> None:
        """Watch a job until it succeeds. If it fails, press the button that its page offers."""

        def has_succeeded() -> bool:
            state = self.ask("GET", path)["job"]["state"]
            if state == "failed":
                self.write_once("POST", f"{path}/{restart}", json={})
            return bool(state == "succeeded")

        wait_for(has_succeeded, path)


class Annotator(Client):
    activity = Activity.ANNOTATING
    pause_seconds = 5

    def work(self) -> None:
        for task in self.ask("POST", f"projects/{DESK}/queue/next", json={})["tasks"]:
            self._answer(task, "POST", revision=1)
            if self.random.random() < 0.25:
                self._answer(task, "PUT", revision=2)

    def _answer(self, task: Json, method: str, revision: int) -> None:
        content, comment = self._content(task), f"Note {self.random.getrandbits(48)}"
        body = {"content": content, "comment": comment}
        replaces = {"revision": revision - 1} if method == "PUT" else {}
        self.write(method, f"projects/{DESK}/tasks/{task['id']}/answer", json=body | replaces)
        self.ledger.answers.append(Answer(self.name, task["id"], revision, content, comment))

    def _content(self, task: Json) -> Json:
        if task["kind"] == "rating":
            scores = [self.random.randint(1, 5) for _ in task["passages"]]
            return {"ratings": [{"score": score, "contradicts": False} for score in scores]}
        [text] = [each["text"] for each in task["sentences"] if each["id"] == task["sentence"]]
        start = text.index("that ") + self.random.choice([0, 5, 5, 5])
        claim = {"sentence": task["sentence"], "fragments": [[start, len(text) - 1]]}
        return {"claims": [claim], "no_paper": False}


class Importer(Client):
    activity = Activity.IMPORTING

    def work(self) -> None:
        self.import_rows(ARCHIVE, ROWS_IN_AN_IMPORT)

    def import_rows(self, project: str, rows: int) -> None:
        findings = self.new_findings(rows)
        self.ledger.imports.append(findings)
        file = {"file": ("links.jsonl", texts.answers_file(findings))}
        upload = self.write("POST", f"projects/{project}/imports", files=file)
        path = f"projects/{project}/imports/{upload['id']}"
        # 409 says that an earlier try, whose reply was lost, did start it.
        self.write("POST", f"{path}/start", json={}, accept=409)
        self.see_through(path, "start")


class Checker(Client):
    activity = Activity.CHECKING

    def work(self) -> None:
        findings = self.new_findings(LINKS_IN_AN_ARTICLE)
        self.ledger.checks.append(findings)
        started = self.write(
            "POST",
            f"projects/{DESK}/checks",
            data={"text": texts.article(findings)},
            files={"papers": ("papers.jsonl", texts.papers_file(findings))},
        )
        path = f"projects/{DESK}/articles/{started['article']['id']}"

        def result() -> Json | None:
            progress = self.ask("GET", f"{path}/claims")
            if progress["can_try_again"]:
                self.write("POST", f"{path}/retry")
            return None if progress["is_pending"] else progress

        claims = wait_for(result, path, every=1.5)["claims"]
        if {claim["url"] for claim in claims} != {each.url for each in findings}:
            raise ViolationError(f"{path} was called finished without a verdict for each link.")


class Trainer(Client):
    activity = Activity.TRAINING

    def work(self) -> None:
        launch = {
            "recipe": "spans-cpu-baseline",
            "project": LESSONS,
            "use_answers": True,
            "encoder": str(self.site.encoder),
            "epochs": EPOCHS,
            "seed": len(self.ledger.runs),
            "settings": "batch_size=8\nlearning_rate=0.01",
        }

        def launched() -> Json | None:
            # A second launch would be a second run, so look first, as an admin would.
            newest = self.ask("GET", "training-runs", params={"page_size": 1})["results"]
            if newest and newest[0]["recipe"]["settings"]["seed"] == launch["seed"]:
                return dict(newest[0])
            return self.write_once("POST", "training-runs", json=launch)

        run_id = wait_for(launched, "a launch")["id"]
        self.ledger.runs.append(run_id)
        self.see_through(f"training-runs/{run_id}", "resume")

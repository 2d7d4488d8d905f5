"""What the benchmark asks of each tool."""

import json
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

import requests

from benchmarks.scale import tasks
from benchmarks.scale.processes import Cost, KeptPostgreSQL, Site, browser

ANNOTATORS = 50
Cookies = dict[str, str]


class Annotator(Protocol):
    """Has an item in hand from the start."""

    def submit_and_next(self) -> None: ...


class Tool(ABC):
    """Works on one of its databases at a time: the one that `use` last named."""

    name: str

    def __init__(self, folder: Path, postgres: KeptPostgreSQL) -> None:
        self.folder, self.postgres = folder / self.name, postgres
        self.folder.mkdir(exist_ok=True)
        self.database = "template0"

    def use(self, label: str, *, copy_of: str = "") -> None:
        self.database = f"{self.name}-{label}"
        if copy_of:
            self._copy(f"{self.name}-{copy_of}")

    def set_up(self) -> None:
        """Make the database "empty", once: a project whose team is signed in."""
        team = self.folder / "team.json"
        if not team.exists():
            self.use("empty")
            self.postgres.copy("template0", self.database)
            team.write_text(json.dumps(self._create_team()))
            self._warm_up()

    def signed_in(self, member: int) -> requests.Session:
        """Member 0 is the admin, and the annotators follow."""
        session = browser()
        session.cookies.update(json.loads((self.folder / "team.json").read_text())[member])
        session.hooks["response"].append(lambda response, **_: response.raise_for_status())
        return session

    def settle(self) -> None:
        self.postgres.vacuum(self.database)

    def _warm_up(self) -> None:
        """Else the first import and export to be timed would pay for compiling their modules."""
        self.use("scratch", copy_of="empty")
        path = self.folder / "tasks.json"
        tasks.write_answered(path, 3)
        self.import_tasks(path)
        self.export_tasks(path)

    def _copy(self, template: str) -> None:
        self.postgres.copy(template, self.database)

    @abstractmethod
    def _create_team(self) -> list[Cookies]: ...

    @abstractmethod
    def serve(self) -> AbstractContextManager[Site]: ...

    @abstractmethod
    def import_tasks(self, path: Path) -> Cost: ...

    @abstractmethod
    def export_tasks(self, path: Path) -> Cost: ...

    @abstractmethod
    def annotator(self, site: Site, member: int) -> Annotator: ...

    @abstractmethod
    def count_answers(self) -> int: ...

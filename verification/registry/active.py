"""A project's active models, for one piece of work."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from corpus.models import Project
from ml.cards import read_card
from ml.judging.cited import Panel
from ml.judging.judges import judge_claims
from ml.judging.records import CitedClaim, Judgement
from ml.progress import OnProgress
from ml.records import JudgeExample
from verification.models import ModelVersion, Task
from verification.registry import serving
from verification.registry.model_files import local_folder
from verification.registry.versions import active_version


class ActiveModels:
    """Loads each model when it is first needed, and remembers which versions had a say."""

    def __init__(
        self,
        project: Project | None,
        on_progress: OnProgress,
        in_their_place: Mapping[str, Path] | None = None,
    ) -> None:
        self.folders = dict(in_their_place or {})
        self.project = project
        self.on_progress = on_progress
        self.used: dict[str, ModelVersion] = {}

    def __str__(self) -> str:
        """The name that suggestions, verdicts and reports cite."""
        return " + ".join(map(str, self.used.values()))

    def predict(self, task: str, examples: Sequence[Any]) -> list[Any]:
        if not examples:
            return []
        return serving.warm(task, self._folder(task), self.on_progress).predict(examples)

    def judge(self, claims: Sequence[CitedClaim]) -> list[Judgement]:
        return judge_claims(
            claims, read_card(self._folder(Task.JUDGE)).recipe.architecture, self.predict
        )

    def judge_examples(self, examples: Sequence[JudgeExample]) -> list[Judgement]:
        return self.judge([CitedClaim.of(example) for example in examples])

    def names(self, read_by: Iterable[str]) -> str:
        """The judge, and the models of those tasks."""
        tasks = dict.fromkeys((Task.JUDGE, *read_by))
        return " + ".join(str(self.used[task]) for task in tasks if task in self.used)

    def panel(self) -> Panel:
        tasks = (Task.SUPPORT, Task.STANCE, Task.STRENGTH)
        return Panel(*(partial(self.predict, task) for task in tasks))

    def are_still_active(self) -> bool:
        return all(active_version(task, self.project) == it for task, it in self.used.items())

    def _folder(self, task: str) -> Path:
        if task not in self.folders:
            self.used[task] = active_version(task, self.project)
            self.folders[task] = local_folder(self.used[task])
        return self.folders[task]

"""A version beside the active one, on the same held-out items."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from annotations.models import Item, passage_lookups
from annotations.quality.records import Group
from corpus.models import Project
from jobs.errors import UserError
from ml import evaluation
from ml.cards import PANEL
from ml.datasets import DATASETS
from ml.evaluation.comparison import compare_false_passes
from ml.evaluation.gate import Decision, Measured, decide
from ml.evaluation.judge import outcome_of
from ml.judging.records import Judgement
from ml.progress import OnProgress, Progress
from ml.records import (
    EvidenceExample,
    EvidencePrediction,
    Example,
    JudgeExample,
    JudgePrediction,
    Prediction,
    SpanExample,
    SpanPrediction,
    SupportExample,
    SupportPrediction,
    text_of,
)
from ml.verdicts import rated_verdict
from ml.voting import majority_label
from verification.models import Comparison, ModelVersion, Task, TrainingRun
from verification.registry import serving
from verification.registry.active import ActiveModels
from verification.registry.model_files import local_folder
from verification.registry.versions import PANEL_MEMBERS, active_judge, active_version
from verification.training.data import Labelled, examples_of, project_data, public_data
from verification.training.splits import DEV
from verification.training.verdicts import final_verdicts, is_affected

DIFFERENCES_KEPT = 200
CHUNK = 64
ON_PUBLIC_DATA = Decision(
    False,
    "It was measured on public data, which also chose the new model’s epoch and so flatters it. "
    "Only a project’s held-out items can show that it is better.",
)
Answer = Prediction | Judgement


@dataclass(frozen=True)
class Trial:
    """Held-out rows, with the answers of the active model and of the new one."""

    task: str
    rows: list[Labelled]
    old: list[Answer]
    new: list[Answer]

    def compare(self) -> evaluation.Comparison:
        return evaluation.compare(self.task, *self._columns())

    def false_passes(self) -> evaluation.Comparison | None:
        return compare_false_passes(*self._columns())

    def of_group(self, group: Group) -> "Trial":
        kept = [at for at, row in enumerate(self.rows) if row.item_id and group_of(row) == group]
        rows, old, new = self.rows, self.old, self.new
        return Trial(
            self.task, [rows[at] for at in kept], [old[at] for at in kept], [new[at] for at in kept]
        )

    def differences(self, *figures: evaluation.Comparison | None) -> list[dict[str, Any]]:
        """The rows on which the two differ by these figures, in that order."""
        places = dict.fromkeys(at for figure in figures if figure for at in figure.differing)
        return [
            _difference(self.task, self.rows[at], self.old[at], self.new[at])
            for at in list(places)[:DIFFERENCES_KEPT]
        ]

    def _columns(self) -> tuple[list[Example], list[Answer], list[Answer], list[str | int]]:
        papers = [row.paper or at for at, row in enumerate(self.rows)]
        return examples_of(self.rows), self.old, self.new, papers


def compare_with_active(
    version: ModelVersion, project: Project | None, on_progress: OnProgress
) -> Comparison:
    """1. Measure both by their task's own figure.
    2. Measure the final verdicts with each in use, under the judge that it would bring.
    3. Store that, and what the gate makes of it.
    """
    task, baseline = version.task, active_version(version.task, project)
    if baseline == version:
        raise UserError(f"{version} is the active model here. Choose another version to compare.")
    rows, description = _held_out(version, baseline, project)
    judges = active_judge(project), active_judge(project, version)
    sides = [
        ActiveModels(
            project, on_progress, {Task.JUDGE: local_folder(judge), task: local_folder(it)}
        )
        for it, judge in zip((baseline, version), judges, strict=True)
    ]
    with serving.borrowing():
        if task == Task.JUDGE:
            own = final = _verdict_trial(task, rows, sides)
        else:
            own = _own_trial(task, rows, sides)
            rated = project_data(Task.JUDGE, project).test if project else []
            final = _verdict_trial(task, rated, sides)

    measured = Measured(own.compare())
    if final.rows:
        measured = Measured(measured.own, final.compare(), final.false_passes())
    is_on_panel = task in PANEL_MEMBERS and any(judge.variant == PANEL for judge in judges)
    decision = decide(measured, gives_verdicts=task == Task.JUDGE or is_on_panel)
    figures = {"all": measured.own}
    for group in Group:
        if (trial := own.of_group(group)).rows:
            figures[group] = trial.compare()
    return Comparison.objects.create(
        version=version,
        baseline=baseline,
        project=project,
        data=description,
        figures={name: figure.to_dict() for name, figure in figures.items()},
        differences=own.differences(measured.own),
        verdicts=_stored_verdicts(measured, final, judges),
        **(decision if rows[0].item_id else ON_PUBLIC_DATA)._asdict(),
    )


def group_of(row: Labelled) -> Group:
    if row.is_blind:
        return Group.BLIND
    return Group.PREFILLED if row.is_prefilled else Group.UNAIDED


def _held_out(
    version: ModelVersion, baseline: ModelVersion, project: Project | None
) -> tuple[list[Labelled], str]:
    if project and (rows := project_data(version.task, project).test):
        return rows, f"the held-out items of {project}"
    # Choosing a model is selection, so a public set lends its dev split and never its test split.
    run = TrainingRun.objects.filter(version=version).exclude(dataset="").first()
    if not run or version.task == Task.JUDGE:  # Every judge has learnt from the dev split.
        if project is None:
            raise UserError("Only a project has held-out items. Choose one, and compare there.")
        raise UserError("There are no held-out items yet. Settle more answers, then compare again.")
    description = f"the dev split of {DATASETS[run.dataset].title}"
    for model in (*_lineage(baseline), *_lineage(version)):
        if model.card["recipe"].get("learns_from_dev"):
            raise UserError(
                f"There are no held-out items yet, and {model} has learnt from {description}. "
                "Settle more answers in a project, then compare there."
            )
    return public_data(version.task, run.dataset, DEV), description


def _lineage(version: ModelVersion) -> Iterator[ModelVersion]:
    """The version, the one that its training started from, and so on."""
    yield version
    if (run := TrainingRun.objects.filter(version=version).first()) and run.start_from:
        yield from _lineage(run.start_from)


def _own_trial(task: str, rows: list[Labelled], sides: Sequence[ActiveModels]) -> Trial:
    old, new = _answers(sides, examples_of(rows), lambda asked, it: it.predict(task, asked))
    return Trial(task, rows, old, new)


def _verdict_trial(task: str, rated: list[Labelled], sides: Sequence[ActiveModels]) -> Trial:
    """On those of the rated claims in whose verdicts this task's model has a say."""
    stored = Item.objects.select_related("sentence", "citation", "claim", "abstract__paper")
    items = stored.prefetch_related(*passage_lookups()).in_bulk([row.item_id for row in rated])
    kept = [(row, it) for row in rated if is_affected(task, it := items[row.item_id])]
    old, new = _answers(sides, [item for _, item in kept], partial(final_verdicts, task))
    return Trial(Task.JUDGE, [row for row, _ in kept], old, new)


def _answers(
    sides: Sequence[ActiveModels],
    asked: Sequence[Any],
    answer: Callable[[Sequence[Any], ActiveModels], Sequence[Answer]],
) -> list[list[Answer]]:
    answers: list[list[Answer]] = [[] for _ in sides]
    for start in range(0, len(asked), CHUNK):
        for models, found in zip(sides, answers, strict=True):
            models.on_progress(
                Progress("compare", start, len(asked), message="Measuring both models")
            )
            found += answer(asked[start : start + CHUNK], models)
    return answers


def _stored_verdicts(
    measured: Measured, trial: Trial, judges: Sequence[ModelVersion]
) -> dict[str, Any] | None:
    right, passes = measured.verdicts, measured.false_passes
    if right is None:
        return None
    return {
        "right": right.to_dict(),
        "false_passes": passes and passes.to_dict(),
        "judges": list(map(str, judges)),
        "differences": trial.differences(passes, right),
    }


def _difference(task: str, row: Labelled, old: Answer, new: Answer) -> dict[str, Any]:
    text = text_of(row.example)
    return {
        "item": row.item_id,
        "blind": row.is_blind,
        "text": text,
        "people": _in_words(task, text, row.example),
        "baseline": _in_words(task, text, old),
        "version": _in_words(task, text, new),
    }


def _in_words(task: str, text: str, answer: Example | Answer) -> str:
    match answer:
        case SpanExample() | SpanPrediction():
            return " … ".join(text[start:end] for start, end in answer.spans) or "(no claim)"
        case SupportExample():
            return rated_verdict(answer.scores)
        case SupportPrediction():
            return answer.verdict
        case JudgeExample():
            return answer.outcome
        case Judgement() | JudgePrediction():
            return outcome_of(answer)
        case EvidenceExample() | EvidencePrediction():
            labels = answer.labels
            return majority_label(labels) if task == Task.STANCE else ", ".join(labels)
        case _:
            return str(answer.label)

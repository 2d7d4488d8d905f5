"""A version beside the active one, on the same held-out items."""

from collections.abc import Sequence
from typing import Any

from annotations.quality.records import Group
from corpus.models import Project
from jobs.errors import UserError
from ml.datasets import DATASETS
from ml.evaluation import compare
from ml.evaluation.judge import outcome_of
from ml.judging.cited import Predict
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
from verification.registry.versions import active_version
from verification.training.data import Labelled, examples_of, project_data, public_data
from verification.training.splits import DEV

DIFFERENCES_KEPT = 200
CHUNK = 64
Answer = Prediction | Judgement


def compare_with_active(
    version: ModelVersion, project: Project | None, on_progress: OnProgress
) -> Comparison:
    baseline = active_version(version.task, project)
    if baseline == version:
        raise UserError(f"{version} is the active model here. Choose another version to compare.")
    rows, description = _held_out(version, project)
    examples = examples_of(rows)
    old, new = (_predict(model, project, examples, on_progress) for model in (baseline, version))

    groups = {"all": list(range(len(rows)))}
    for index, row in enumerate(rows):
        if row.item_id:
            groups.setdefault(group_of(row), []).append(index)
    figures = {
        name: compare(
            version.task, *([column[index] for index in indices] for column in (examples, old, new))
        ).to_dict()
        for name, indices in groups.items()
    }
    differences = [
        _difference(version.task, rows[index], old[index], new[index])
        for index in figures["all"]["differing"][:DIFFERENCES_KEPT]
    ]
    return Comparison.objects.create(
        version=version,
        baseline=baseline,
        project=project,
        data=description,
        figures=figures,
        differences=differences,
    )


def group_of(row: Labelled) -> Group:
    if row.is_blind:
        return Group.BLIND
    return Group.PREFILLED if row.is_prefilled else Group.UNAIDED


def _held_out(version: ModelVersion, project: Project | None) -> tuple[list[Labelled], str]:
    if project and (rows := project_data(version.task, project).test):
        return rows, f"the held-out items of {project}"
    # Choosing a model is selection, so a public set lends its dev split and never its test split.
    run = TrainingRun.objects.filter(version=version).exclude(dataset="").first()
    if run and version.task != Task.JUDGE:  # A judge has learnt from the dev split too.
        title = DATASETS[run.dataset].title
        return public_data(version.task, run.dataset, DEV), f"the dev split of {title}"
    raise UserError("There are no held-out items yet. Settle more answers, then compare again.")


def _predict(
    version: ModelVersion,
    project: Project | None,
    examples: Sequence[Any],
    on_progress: OnProgress,
) -> list[Answer]:
    """A judge is measured by the verdict that users get, flags and all."""
    folder = local_folder(version)
    predict: Predict
    if version.task == Task.JUDGE:
        predict = ActiveModels(project, on_progress, {Task.JUDGE: folder}).judge_examples
    else:
        predict = serving.load(version.task, folder, on_progress).predict
    predictions: list[Answer] = []
    for start in range(0, len(examples), CHUNK):
        on_progress(Progress("compare", start, len(examples), message=f"Measuring {version}"))
        predictions += predict(examples[start : start + CHUNK])
    return predictions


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

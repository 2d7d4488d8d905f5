"""What the page of a project's learning curves shows."""

from typing import NamedTuple

from annotations.quality.charts import Chart, line_chart
from corpus.models import Project
from jobs.models import Job
from verification import tasks
from verification.models import Task
from verification.training.curves import Curve

SERIES = {
    Task.JUDGE: {
        "accuracy": "Verdicts right",
        "true_supported": "True claims supported",
        "false_supported": "Other claims supported",
    },
    Task.SPANS: {"strict_f1": "Strict F1", "relaxed_f1": "Relaxed F1"},
}


class Section(NamedTuple):
    task: Task
    job: Job | None
    chart: Chart | None = None
    advice: str = ""


def sections(project: Project) -> list[Section]:
    found = []
    for task in SERIES:
        job = tasks.measure_curve.latest(project_id=project.pk, task=task)
        if job and job.state == Job.State.SUCCEEDED:
            found.append(Section(task, job, _chart(task, job.result), _advice(job.result)))
        else:
            found.append(Section(task, job))
    return found


def _chart(task: Task, curve: Curve) -> Chart:
    points = curve["points"]
    values = {
        title: [point["figures"][name] for point in points]
        for name, title in SERIES[task].items()
        # The held-out items may hold no true claim, or no false one.
        if points[0]["figures"][name] is not None
    }
    labels = [f"{point['answers']:,}" for point in points]
    title = f"On {curve['held_out']:,} held-out items"
    return line_chart(title, "Answers learnt from", labels, values, style=".0%")


def _advice(curve: Curve) -> str:
    overall, lately = (
        it["significant"] and it["better"] for it in (curve["overall"], curve["lately"])
    )
    if overall == "a":
        return "These answers make the model worse. See whether the annotators agree."
    if overall and lately == "b":
        return "The latest answers still made it better, beyond chance. More are worth having."
    if overall:
        return (
            "The answers made it better, beyond chance. The last third added nothing that these "
            "items can tell from chance, so expect little from a few more."
        )
    return "No gain can be told from chance yet. More answers also mean more held-out items."

"""The figures above a report: counted now for a small project, and by a worker for a large one."""

from datetime import date
from typing import TypedDict

from django.db.models import QuerySet
from django.utils import timezone

from annotations.models import Verdict
from annotations.quality import snapshots
from annotations.quality.tasks import forget_earlier_counts
from corpus.models import Project
from jobs.kinds import job
from jobs.models import Queue
from jobs.running import Attempt
from verification.reports import plots
from verification.reports.filters import NEEDS_REVIEW
from verification.reports.queries import current_verdicts
from verification.reports.report import Report

# Lists, because PostgreSQL does not keep the order of a JSON object's keys.
Counts = list[tuple[str, dict[str, int]]]


class Spread(TypedDict):
    publishers: Counts
    days: Counts


class Tallies(TypedDict):
    counts: list[tuple[str, int]]
    to_review: int


class Overview(Tallies):
    counted_at: str
    spread: Spread | None


def current_overview(project: Project, *, with_spread: bool) -> snapshots.Snapshot[Overview]:
    if snapshots.is_large(project.verdicts.filter(is_current=True)):
        return snapshots.latest_count(count_report, project)
    return snapshots.Snapshot(_overview(project, with_spread=with_spread))


@job(Queue.INTAKE, name="verification.reports.overview.count_report")
def count_report(attempt: Attempt, *, project_id: int) -> Overview | None:
    forget_earlier_counts(attempt)
    project = Project.objects.filter(pk=project_id).first()
    return _overview(project, with_spread=True) if project else None


def tallies_of(verdicts: QuerySet[Verdict]) -> Tallies:
    return {
        "counts": list(Report("", verdicts).counts().items()),
        "to_review": verdicts.filter(NEEDS_REVIEW).count(),
    }


def spread_of(verdicts: QuerySet[Verdict]) -> Spread:
    publishers = list(plots.by_publisher(verdicts).items())[: plots.MOST_PUBLISHERS]
    return {
        "publishers": [(name, dict(counts)) for name, counts in publishers],
        "days": [(day.isoformat(), dict(each)) for day, each in plots.by_date(verdicts).items()],
    }


def plotted(spread: Spread) -> dict[str, object]:
    days = {date.fromisoformat(day): counts for day, counts in spread["days"]}
    return {"bars": plots.publisher_bars(spread["publishers"]), "chart": plots.time_plot(days)}


def _overview(project: Project, *, with_spread: bool) -> Overview:
    verdicts = current_verdicts(project)
    return {
        "counted_at": timezone.now().isoformat(),
        **tallies_of(verdicts),
        "spread": spread_of(verdicts) if with_spread else None,
    }

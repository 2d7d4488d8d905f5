"""Everything on a project's dashboard, as data that JSON can hold."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import Any, TypedDict

from django.db.models import Count, OuterRef, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from annotations.answers.prefilling import whole_ratings
from annotations.models import Answer, Item
from annotations.quality.activity import KINDS, Activity, ActivityFigures
from annotations.quality.comparisons import ComparisonFigures, Comparisons
from annotations.quality.records import AnsweredItem, Person, Work
from corpus.models import Citation, Project

COUNTED_STATES = (Item.State.OPEN, Item.State.REVIEW, Item.State.SETTLED)


class Day(TypedDict):
    date: str
    answers: int
    settled: int


class ProjectFigures(TypedDict):
    counted_at: str
    progress: dict[str, dict[str, int]]  # By kind, then by state and "total".
    days: list[Day]
    activity: ActivityFigures
    agreement: ComparisonFigures


def project_figures(project: Project) -> ProjectFigures:
    """Count a project of any size in three queries, holding one item's answers at a time."""
    counted_at = timezone.now()
    activity, comparisons = Activity(), Comparisons()
    for item in _answered_items(project):
        activity.add(item)
        comparisons.add(item)
    items = project.items.filter(state__in=COUNTED_STATES)
    return {
        "counted_at": counted_at.isoformat(),
        "progress": _progress(items),
        "days": _days(items, activity.days),
        "activity": activity.figures(),
        "agreement": comparisons.figures(),
    }


def _progress(items: QuerySet[Item]) -> dict[str, dict[str, int]]:
    progress = {kind: dict.fromkeys([*map(str, COUNTED_STATES), "total"], 0) for kind in KINDS}
    for kind, state, count in items.values_list("kind", "state").annotate(count=Count("pk")):
        progress[kind][state] = count
        progress[kind]["total"] += count
    return progress


def _days(items: QuerySet[Item], answers: Counter[date]) -> list[Day]:
    done = items.filter(state=Item.State.SETTLED, settled_at__isnull=False)
    by_day = done.annotate(day=TruncDate("settled_at")).values_list("day")
    settled: dict[date, int] = dict(by_day.annotate(count=Count("pk")))
    return [
        {"date": day.isoformat(), "answers": answers[day], "settled": settled.get(day, 0)}
        for day in sorted({*answers, *settled})
    ]


def _answered_items(project: Project) -> Iterator[AnsweredItem]:
    """Annotations only: a reviewer has seen the others' answers, and qualification is a test."""
    links = Citation.objects.checked().filter(sentence=OuterRef("item__sentence")).order_by()
    rows = (
        Answer.objects.filter(
            item__project=project, item__state__in=COUNTED_STATES, kind=Answer.Kind.ANNOTATION
        )
        .annotate(links=links.values("sentence").annotate(count=Count("pk")).values("count"))
        .order_by("item_id")
        .values(
            *("item_id", "item__kind", "item__is_blind", "item__citation", "links"),
            *("user_id", "user__username", "imported_name", "content", "created_at", "seconds"),
            *("suggestion__content", "suggestion__model_version", "outcome"),
        )
    )
    for _, group in groupby(rows.iterator(), key=lambda row: row["item_id"]):
        answers = list(group)
        yield AnsweredItem(
            kind=answers[0]["item__kind"],
            # An import draws blind items too, but no suggestion was hidden from its authors.
            is_blind=answers[0]["item__is_blind"]
            and any(row["user_id"] or row["suggestion__content"] for row in answers),
            links=answers[0]["links"] if answers[0]["item__citation"] else 0,
            answers=[_work(row) for row in answers],
        )


def _work(row: Any) -> Work:
    if row["user_id"]:
        person = Person(f"user:{row['user_id']}", row["user__username"])
    else:
        person = Person(f"imported:{row['imported_name']}", f"{row['imported_name']} (imported)")
    return Work(
        person=person,
        given=_comparable(row["item__kind"], row["content"]),
        day=row["created_at"].astimezone(timezone.get_default_timezone()).date(),
        seconds=row["seconds"],
        suggested=_comparable(row["item__kind"], row["suggestion__content"]),
        model_version=row["suggestion__model_version"] or "",
        outcome=row["outcome"],
    )


def _comparable(kind: str, content: Any) -> Any:
    """Scores as the workbench shows them, so that accepting a suggestion is agreeing with it."""
    if content and kind == Item.Kind.RATING:
        return [rating["score"] for rating in whole_ratings(content)]
    return content

"""Fetching verdicts with all that their findings read, in a fixed number of queries."""

from typing import cast

from django.db.models import QuerySet

from annotations.models import Verdict, passage_lookups
from annotations.models.verdicts import VerdictQuerySet
from corpus.models import Project


def current_verdicts(project: Project) -> QuerySet[Verdict]:
    """The worst first and then the newest, with all that `finding` reads."""
    return with_evidence(project.verdicts.filter(is_current=True)).order_by("rank", "-pk")


def with_evidence(verdicts: QuerySet[Verdict]) -> QuerySet[Verdict]:
    return (
        cast(VerdictQuerySet, verdicts)
        .with_review_cause()
        .select_related("sentence__article", "citation__paper", "claim__search")
        .select_related("item__suggestion")
        .prefetch_related(*passage_lookups("item__"))
    )

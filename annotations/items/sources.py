"""Keeping track of the papers among the evidence of claims that cite nothing."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotations.items.sync import sync_sentences
from annotations.models import Evidence
from corpus.bulk import batches
from corpus.models import SourcePaper
from corpus.notices.sources import trace_passages


def trace_older_evidence() -> None:
    """For evidence that was found before its address was known to lead to a paper."""
    traced = SourcePaper.objects.filter(
        sentence=OuterRef("item__sentence"), passage=OuterRef("passage")
    )
    untraced = Evidence.objects.filter(
        ~Exists(traced),
        item__citation=None,
        item__project__is_scratch=False,
        item__sentence__article__replaced_by=None,
    ).exclude(passage__source_url="")
    for ids in batches(list(untraced.order_by().values_list("pk", flat=True))):
        _trace(Evidence.objects.filter(pk__in=ids).select_related("item"))


def _trace(evidence: Iterable[Evidence]) -> None:
    by_project = defaultdict(list)
    for each in evidence:
        by_project[each.item.project_id].append((each.item.sentence_id, each.passage))
    for project_id, found in by_project.items():
        with transaction.atomic():
            sync_sentences(source.sentence_id for source in trace_passages(project_id, found))

"""Every command loads this file, so each receiver imports its own work."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.dispatch import receiver

from corpus.signals import citations_changed, sources_found


@receiver(citations_changed)
def ask_about_cited_papers(citation_ids: Sequence[int], **_: Any) -> None:
    _ask_if_new(citations__in=citation_ids)


@receiver(citations_changed)
def fetch_cited_full_texts(citation_ids: Sequence[int], **_: Any) -> None:
    from corpus.fulltext.fetching import queue_full_texts
    from corpus.models import Citation

    queue_full_texts(Citation.objects.filter(pk__in=citation_ids))


@receiver(sources_found)
def ask_about_found_papers(paper_ids: Sequence[int], **_: Any) -> None:
    _ask_if_new(pk__in=paper_ids)


def _ask_if_new(**which: Sequence[int]) -> None:
    if not settings.OFFLINE:
        from corpus.notices.asking import ask_for_notices, unasked_papers

        if unasked_papers().filter(**which).exists():
            ask_for_notices.enqueue()

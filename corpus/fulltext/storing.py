"""Storing full texts, and finding the one that counts."""

from collections.abc import Iterable
from dataclasses import astuple
from functools import partial

from django.db import transaction
from django.db.models import F, Q, QuerySet

from corpus.bulk import batches, insert
from corpus.fulltext.drafts import WholePaper
from corpus.models import FullText, Paper, Passage, Project
from corpus.signals import full_texts_added
from corpus.text import digest_of


def full_texts_for(project: Project) -> QuerySet[FullText]:
    """Those that the project may read, once it holds or cites their papers."""
    return FullText.objects.filter(
        Q(project=None)
        | Q(project__in=[project.pk, *project.lenders])
        # A command's scratch project cites the papers of the project that it stands in for.
        | Q(project=F("paper__project"))
    )


def full_texts_of(papers: Iterable[Paper], project: Project) -> dict[int, FullText]:
    """Each paper's newest full text, by the paper's id. A supplied one outranks a fetched one."""
    ranked = full_texts_for(project).order_by(F("project").asc(nulls_first=True), "pk")
    return {
        full_text.paper_id: full_text
        for batch in batches({paper.pk for paper in papers})
        for full_text in ranked.filter(paper__in=batch)
    }


@transaction.atomic
def add_full_text(paper: Paper, whole: WholePaper, project_id: int | None) -> FullText:
    """Give `project_id` for one that a user supplied. The same text again adds nothing."""
    digest = digest_of([astuple(passage) for passage in whole.body])
    last = paper.full_texts.filter(project=project_id).order_by("pk").last()
    if last and last.digest == digest:
        return last
    full_text = paper.full_texts.create(
        project_id=project_id,
        source=whole.source,
        licence=whole.licence,
        pages=whole.pages,
        digest=digest,
    )
    insert(
        Passage(full_text=full_text, position=position, **vars(passage))
        for position, passage in enumerate(whole.body)
    )
    transaction.on_commit(partial(full_texts_added.send, FullText, paper_ids=[paper.pk]))
    return full_text

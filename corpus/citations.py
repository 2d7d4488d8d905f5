"""Recording what became of citations, and finding their papers among those already stored."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from corpus.bulk import batches
from corpus.links import id_keys, link_keys
from corpus.matching.closeness import described, has_another_title
from corpus.models import Abstract, Citation, Paper
from corpus.papers import current_abstracts, find_papers, ids_of
from corpus.signals import citations_changed

NO_ABSTRACT = "The paper was found, but no service holds its abstract. Paste the abstract."
OUTCOME = ("state", "problem", "paper", "abstract", "retry_at", "failures", "doubt")
FIRST_RETRY = timedelta(minutes=5)
LONGEST_RETRY = timedelta(days=1)


def announce(citation_ids: Iterable[int]) -> None:
    for batch in batches(citation_ids):
        transaction.on_commit(partial(citations_changed.send, Citation, citation_ids=batch))


def give_paper(citation: Citation, paper: Paper, abstract: Abstract | None) -> None:
    citation.paper, citation.abstract = paper, abstract
    citation.state = Citation.State.RESOLVED if abstract else Citation.State.NO_ABSTRACT
    citation.problem = "" if abstract else NO_ABSTRACT
    citation.retry_at, citation.failures = None, 0
    is_other = not citation.chosen_by and has_another_title(citation.reference, paper.title)
    citation.doubt = described(paper) if is_other else ""


def retry_time(failures: int) -> datetime:
    """When to ask again, after this many earlier failures."""
    return timezone.now() + min(FIRST_RETRY * (1 << min(failures, 10)), LONGEST_RETRY)


def postpone(citation: Citation, reasons: Iterable[str]) -> None:
    citation.state, citation.retry_at = Citation.State.SERVICE_DOWN, retry_time(citation.failures)
    citation.failures = min(citation.failures + 1, 1000)
    citation.problem = (
        f"{' '.join(reasons)} Factcheck tries again by itself while it runs. To go on now, paste "
        "the abstract."
    )


def match_stored(project_id: int, citations: Sequence[Citation]) -> list[Citation]:
    """Give citations their papers from the library, else from earlier look-ups. Saves nothing.

    Returns those that need no look-up. One whose library record lacks an abstract still does,
    but is given that record, whose identifiers help.
    """
    keys = {url: link_keys(url) for url in {citation.url for citation in citations}}
    own = _first_filed(project_id, keys)
    for url, paper in own.items():
        keys[url] += id_keys(ids_of(paper))
    shared = _first_filed(None, keys)
    # The library may know a paper by its DOI while the link gives its PMID.
    own = _first_filed(project_id, {url: id_keys(ids_of(shared[url])) for url in shared}) | own
    abstracts = current_abstracts([*own.values(), *shared.values()])

    matched = []
    for citation in citations:
        mine, common = own.get(citation.url), shared.get(citation.url)
        if mine and mine.pk in abstracts:
            give_paper(citation, mine, abstracts[mine.pk])
        elif common and (common.pk in abstracts or common.checked_at):
            give_paper(citation, common, abstracts.get(common.pk))
        else:
            citation.paper = common or mine or citation.paper
            continue
        matched.append(citation)
    return matched


def save_outcomes(citations: Iterable[Citation], *, overwrite: bool = False) -> None:
    """Store and announce outcomes. A slow look-up overwrites nothing that a person has given."""
    for batch in batches(citations):
        alike = defaultdict(list)
        for citation in batch:
            outcome = tuple(getattr(citation, name) for name in OUTCOME)
            alike[citation.chosen_by, outcome].append(citation.pk)
        rows = Citation.objects.all()
        if not overwrite:
            rows = rows.exclude(state=Citation.State.RESOLVED)
        with transaction.atomic():
            for (chosen_by, values), ids in alike.items():
                rows.filter(pk__in=ids, chosen_by=chosen_by).update(
                    **dict(zip(OUTCOME, values, strict=True))
                )
            announce(citation.pk for citation in batch)


def follow_papers(papers: Sequence[Paper]) -> None:
    """Move the citations of these papers on to their newest abstracts."""
    abstracts = current_abstracts(papers)
    by_id = {paper.pk: paper for paper in papers}
    for batch in batches(abstracts):
        behind = Citation.objects.filter(paper__in=batch).exclude(
            abstract__in=[abstracts[paper_id] for paper_id in batch]
        )
        citations = list(behind)
        for citation in citations:
            assert citation.paper_id
            give_paper(citation, by_id[citation.paper_id], abstracts[citation.paper_id])
        save_outcomes(citations, overwrite=True)


def _first_filed(project_id: int | None, keys: dict[str, list[str]]) -> dict[str, Paper]:
    filed = find_papers(project_id, (key for names in keys.values() for key in names))
    return {
        url: paper
        for url, names in keys.items()
        if (paper := next((filed[key] for key in names if key in filed), None))
    }

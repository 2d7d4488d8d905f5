"""Storing papers, so that all names of one paper lead to one row."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from django.db import IntegrityError, transaction

from corpus.bulk import batches, insert
from corpus.drafts import PaperDraft
from corpus.fulltext.drafts import WholePaper
from corpus.fulltext.storing import add_full_text
from corpus.links import Ids, clean_ids, id_keys, identifiers_in, link_keys
from corpus.models import Abstract, Paper, PaperKey, Passage
from corpus.notices.standing import gravest_notice as gravest_notice
from corpus.notices.standing import save_standing, take_published
from corpus.signals import papers_changed
from corpus.text import digest_of, storable

_DETAILS = (
    *("pmid", "pmcid", "doi", "title", "journal", "year"),
    *("publication_types", "species", "is_preprint", "authors"),
)


def ids_of(paper: Paper | PaperDraft) -> Ids:
    return clean_ids({"pmid": paper.pmid, "pmcid": paper.pmcid, "doi": paper.doi})


def keys_of(draft: PaperDraft) -> list[str]:
    by_url = link_keys(draft.url) if draft.url.strip() else []
    return list(dict.fromkeys([*id_keys(ids_of(draft)), *by_url, *draft.aliases]))


def find_papers(project_id: int | None, keys: Iterable[str]) -> dict[str, Paper]:
    """The papers filed under these keys in a project's library or, with None, among the shared."""
    filed = PaperKey.objects.filter(project=project_id).select_related("paper")
    papers: dict[int, Paper] = {}
    return {
        row.key: papers.setdefault(row.paper_id, row.paper)
        for batch in batches(set(keys))
        for row in filed.filter(key__in=batch)
    }


def file_under(paper: Paper, key: str) -> None:
    PaperKey.objects.get_or_create(project_id=paper.project_id, key=key, defaults={"paper": paper})


def current_abstracts(papers: Iterable[Paper]) -> dict[int, Abstract]:
    """The newest abstract of each paper that has one, by the paper's id."""
    return {
        abstract.paper_id: abstract
        for batch in batches({paper.pk for paper in papers})
        for abstract in Abstract.objects.filter(paper__in=batch).order_by("version")
    }


@dataclass
class _Change:
    """What a batch of drafts says about one paper."""

    paper: Paper
    keys: set[str] = field(default_factory=set)
    with_abstract: PaperDraft | None = None


def save_papers(project_id: int | None, drafts: Sequence[PaperDraft]) -> list[Paper]:
    """The paper of each draft, made or brought up to date. A changed abstract is a new version."""
    try:
        return _save(project_id, drafts)
    except IntegrityError:
        # Another worker filed one of these papers just now; this time it will be found.
        return _save(project_id, drafts)


@transaction.atomic
def _save(project_id: int | None, drafts: Sequence[PaperDraft]) -> list[Paper]:
    # A paper with no name at all is known by its words, so that adding it again adds nothing.
    keys = [keys_of(draft) or [f"text:{_digest(draft, draft.title)}"] for draft in drafts]
    filed = find_papers(project_id, (key for names in keys for key in names))
    before = {paper.pk: _details(paper) for paper in filed.values()}
    changes = {paper.pk: _Change(paper) for paper in filed.values()}
    by_key = {key: changes[paper.pk] for key, paper in filed.items()}

    of_drafts = []
    for draft, names in zip(drafts, keys, strict=True):
        known = (by_key[key] for key in names if key in by_key)
        change = next(known, None) or _Change(Paper(project_id=project_id))
        _fill(change.paper, draft)
        if draft.passages:
            change.with_abstract = draft
        for key in names:
            if by_key.setdefault(key, change) is change and key not in filed:
                change.keys.add(key)
        of_drafts.append(change)

    distinct = list({id(change): change for change in of_drafts}.values())
    papers = [change.paper for change in distinct]
    altered = [paper for paper in papers if paper.pk and _details(paper) != before[paper.pk]]
    Paper.objects.bulk_update(altered, _DETAILS, batch_size=100)
    announce_records([*{*altered, *save_standing([paper for paper in papers if paper.pk])}])
    new = [paper for paper in papers if paper.pk is None]
    take_published(new)
    insert(new)
    insert(
        PaperKey(project_id=project_id, paper=change.paper, key=key)
        for change in distinct
        for key in sorted(change.keys)
    )
    _add_abstracts([(each.paper, each.with_abstract) for each in distinct if each.with_abstract])
    for draft, change in zip(drafts, of_drafts, strict=True):
        if isinstance(draft, WholePaper) and draft.body:
            add_full_text(change.paper, draft, project_id)
    return [change.paper for change in of_drafts]


@transaction.atomic
def update_notices(papers: Sequence[Paper]) -> list[Paper]:
    """Put stored papers under all the notices that are known. Returns those that changed."""
    changed = save_standing(papers)
    announce_records(changed)
    return changed


def announce_records(papers: Sequence[Paper]) -> None:
    if ids := [paper.pk for paper in papers]:
        transaction.on_commit(partial(papers_changed.send, Paper, paper_ids=ids))


def _fill(paper: Paper, draft: PaperDraft) -> None:
    """Take what the draft knows, and keep the rest."""
    ids = identifiers_in(draft.url) | ids_of(draft)
    details = {
        "pmid": ids.get("pmid"),
        "pmcid": ids.get("pmcid"),
        "doi": storable(ids.get("doi", "")).lower(),
        "title": storable(draft.title),
        "authors": [storable(name) for name in draft.authors if name],
        "journal": storable(draft.journal),
        "year": draft.year if draft.year and 1000 <= draft.year <= 9999 else None,
        "publication_types": [storable(name) for name in draft.publication_types],
        "species": [storable(name) for name in draft.species],
        "notice": gravest_notice([paper.notice, draft.notice]),
        "is_preprint": draft.is_preprint,
    }
    for name, value in details.items():
        if value:
            setattr(paper, name, value)


def _add_abstracts(drafts: Sequence[tuple[Paper, PaperDraft]]) -> None:
    current = current_abstracts(paper for paper, _ in drafts)
    new = []
    for paper, draft in drafts:
        last, digest = current.get(paper.pk), _digest(draft)
        if last is None or last.digest != digest:
            version = last.version + 1 if last else 1
            abstract = Abstract(paper=paper, version=version, source=draft.source, digest=digest)
            new.append((abstract, draft))
    insert(abstract for abstract, _ in new)
    insert(
        Passage(
            abstract_id=abstract.pk,
            position=position,
            section=storable(passage.section),
            text=storable(passage.text),
        )
        for abstract, draft in new
        for position, passage in enumerate(draft.passages)
    )


def _details(paper: Paper) -> list[object]:
    return [getattr(paper, name) for name in _DETAILS]


def _digest(draft: PaperDraft, *extra: str) -> str:
    return digest_of([*extra, *(passage.text for passage in draft.passages)])

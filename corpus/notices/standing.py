"""Which notice a paper is under, from what its records say and what its journal has published."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from django.db import transaction

from corpus.bulk import batches, insert
from corpus.links import id_keys
from corpus.models import JournalNotice, NoticeChange, Paper

Kind = JournalNotice.Kind
# The notices that flag a claim. A correction is only shown.
WARNINGS = (Paper.Notice.RETRACTED, Paper.Notice.CONCERN)


class Standing(NamedTuple):
    notice: str
    is_reinstated: bool


def gravest_notice(notices: Iterable[str]) -> str:
    given = set(notices)
    return next((notice for notice in Paper.Notice.values if notice in given), "")


def standing(published: Sequence[JournalNotice], said: Iterable[str] = ()) -> Standing:
    """The gravest notice that no reinstatement has lifted. `said` are records' undated notices.

    A record goes on saying “retracted” long after a reinstatement, so only a later date outlasts
    one. A record's concern is lifted only if the journal is known to have voiced one before.
    """
    dated = [(each.kind, each.issued_on or date.min) for each in published]
    kinds = {*said, *(kind for kind, _ in dated)}
    if Kind.REINSTATED not in kinds:
        return Standing(gravest_notice(kinds), False)
    lifted_on = max(day for kind, day in dated if kind == Kind.REINSTATED)
    lifted = {Kind.RETRACTED, *(kind for kind, _ in dated if kind == Kind.CONCERN)}
    later = {kind for kind, day in dated if day > lifted_on}
    notice = gravest_notice((kinds - lifted) | later)
    return Standing(notice, notice != Kind.RETRACTED)


def notice_keys(doi: str, pmid: str = "") -> list[str]:
    return id_keys({"doi": doi, "pmid": pmid})


def notices_under(keys: Iterable[str]) -> dict[str, list[JournalNotice]]:
    found = defaultdict(list)
    for batch in batches(set(keys)):
        for notice in JournalNotice.objects.filter(key__in=batch).order_by("pk"):
            found[notice.key].append(notice)
    return found


def add_notices(notices: Sequence[JournalNotice]) -> int:
    """Store those that are new, and count them. None is removed, so an old file undoes nothing."""
    stored = notices_under(notice.key for notice in notices)
    known = {_identity(each) for filed in stored.values() for each in filed}
    new = {_identity(each): each for each in notices if _identity(each) not in known}
    return len(insert(new.values()))


def take_published(papers: Sequence[Paper]) -> None:
    """Put each paper under the notices that are stored for it. Saves nothing."""
    keys = [notice_keys(paper.doi, paper.pmid) for paper in papers]
    stored = notices_under(key for own in keys for key in own)
    for paper, own in zip(papers, keys, strict=True):
        published = [notice for key in own for notice in stored[key]]
        paper.notice, paper.is_reinstated = standing(published, [paper.notice])


@transaction.atomic(savepoint=False)
def save_standing(papers: Sequence[Paper]) -> list[Paper]:
    """Save the standing of stored papers, whose `notice` may hold what a record has just said.

    Returns those that changed. A warning that came or went leaves a `NoticeChange`.
    """
    rows = Paper.objects.select_for_update(no_key=True).order_by("pk")
    before = {
        pk: Standing(notice, is_reinstated)
        for batch in batches(sorted(paper.pk for paper in papers))
        for pk, notice, is_reinstated in rows.filter(pk__in=batch).values_list(
            "pk", *Standing._fields
        )
    }
    papers = [paper for paper in papers if paper.pk in before]
    for paper in papers:
        paper.notice = gravest_notice([before[paper.pk].notice, paper.notice])
    take_published(papers)
    changed = [each for each in papers if (each.notice, each.is_reinstated) != before[each.pk]]
    Paper.objects.bulk_update(changed, Standing._fields, batch_size=100)
    insert(
        NoticeChange(paper=paper, kind=_warning(paper.notice) or Kind.REINSTATED)
        for paper in changed
        if _warning(paper.notice) != _warning(before[paper.pk].notice)
    )
    return changed


def _warning(notice: str) -> str:
    return notice if notice in WARNINGS else ""


def _identity(notice: JournalNotice) -> tuple[object, ...]:
    return notice.key, notice.kind, notice.issued_on, notice.source

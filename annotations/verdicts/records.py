"""The flags that come from papers' records. No model is needed, so they count at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import NamedTuple, cast

from django.db.models import Q

from annotations.answers.content import FlagContent
from annotations.models import Evidence, FlagKind, Verdict
from annotations.verdicts.rules import VerdictState
from corpus.models import Citation, SourcePaper
from corpus.notices.standing import WARNINGS
from ml.flags.publication import doubtful_reference, record_flags, retracted
from ml.judging.records import CitedClaim, Flag

# The others raise no flag.
_CITATIONS = Citation.objects.exclude(paper=None, doubt="").select_related("paper").order_by()
_NOTICED_SOURCES = SourcePaper.objects.filter(
    Q(paper__notice__in=WARNINGS) | Q(paper__is_reinstated=True)
)


class OfRecord(NamedTuple):
    flags: Sequence[FlagContent] = ()
    # A warning that a model raised earlier no longer holds.
    is_reinstated: bool = False


def flags_of_records(wanted: Sequence[tuple[Verdict, VerdictState]]) -> list[OfRecord]:
    """For each verdict, from the paper that it cites, or from those among its evidence."""
    citations = _CITATIONS.in_bulk({it.citation_id for it, _ in wanted if it.citation_id})
    found = []
    for (verdict, _), sources in zip(wanted, _noticed_sources(wanted), strict=True):
        if citation := citations.get(verdict.citation_id):
            found.append(_of_citation(citation, verdict))
        elif sources and verdict.claim and not verdict.citation_id:
            flags = _source_flags(verdict.claim.text, sources)
            is_reinstated = any(source.paper.is_reinstated for source in sources)
            found.append(OfRecord(_as_content(flags), is_reinstated))
        else:
            found.append(OfRecord())
    return found


def _of_citation(citation: Citation, verdict: Verdict) -> OfRecord:
    paper = citation.paper
    flags = record_flags(str(verdict.claim or ""), paper.facts) if paper else []
    # A link with no claim may have been accepted, and a retraction must still be heard.
    flags = [flag for flag in flags if verdict.claim_id or flag.kind == FlagKind.RETRACTED]
    if citation.doubt:
        flags.append(doubtful_reference(citation.reference, citation.doubt, bool(paper)))
    return OfRecord(_as_content(flags), bool(paper and paper.is_reinstated))


def _noticed_sources(wanted: Sequence[tuple[Verdict, VerdictState]]) -> list[list[SourcePaper]]:
    """For each claim that cites nothing, the papers with a notice among what it was judged on."""
    sentences = {it.sentence_id for it, state in wanted if state.item_id and not it.citation_id}
    if not sentences:
        return [[] for _ in wanted]
    noticed = _NOTICED_SOURCES.filter(sentence__in=sentences).select_related("paper", "passage")
    by_sentence = defaultdict(list)
    for source in noticed.order_by("pk"):
        by_sentence[source.sentence_id].append(source)
    items = [state.item_id for it, state in wanted if it.sentence_id in by_sentence]
    evidence = set(Evidence.objects.filter(item__in=items).values_list("item", "passage"))

    def is_evidence(source: SourcePaper, verdict: Verdict, state: VerdictState) -> bool:
        # People's verdict may still rest on a passage that a later search did not find.
        deciding = verdict.passage_id if verdict.is_ruling and not state.is_ruling else None
        is_deciding = source.passage_id in (deciding, state.passage_id)
        return is_deciding or (state.item_id, source.passage_id) in evidence

    return [
        [each for each in by_sentence[verdict.sentence_id] if is_evidence(each, verdict, state)]
        for verdict, state in wanted
    ]


def _source_flags(claim: str, sources: Sequence[SourcePaper]) -> list[Flag]:
    """One flag that names every such paper, so that a second notice is news too."""
    flags = {
        source.passage.source_title or source.passage.source_url: flag
        for source in sources
        if (flag := retracted(CitedClaim(claim, (), paper=source.paper.facts)))
    }
    detail = " ".join(f"Evidence comes from “{name}”. {it.detail}" for name, it in flags.items())
    return [replace(flag, detail=detail) for flag in flags.values()][:1]


def _as_content(flags: Sequence[Flag]) -> list[FlagContent]:
    return [cast(FlagContent, asdict(flag)) for flag in flags]

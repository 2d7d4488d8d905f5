"""A verdict as the JSON record that `verify`, the API and the exports give."""

from typing import Any

from verification.reports.grounds import Grounds, ScoredPassage
from verification.reports.wording import explanation


def record_of(found: Grounds) -> dict[str, Any]:
    verdict, citation, paper = found.verdict, found.verdict.citation, found.paper
    article = verdict.sentence.article
    url = citation.url if citation and citation.url else None
    return {
        "id": verdict.pk,
        "text": verdict.claim.text if verdict.claim else "",
        "sentence": verdict.sentence.text,
        "spans": verdict.claim.fragments if verdict.claim else [],
        "url": url,
        "citation": verdict.citation_id,
        "reference": (citation and citation.reference) or None,
        "origin": found.origin,
        "verdict": verdict.label,
        "reason": verdict.reason or None,
        "explanation": explanation(found),
        "flags": verdict.flags,
        "basis": verdict.basis or None,
        "confirmed": found.is_confirmed,
        "decided_by": verdict.decided_by or None,
        "decided_at": verdict.decided_at and verdict.decided_at.isoformat(),
        "note": verdict.note,
        "rested_on": verdict.rested_on or None,
        "read": found.read,
        "opposing_passage": verdict.opposing.text if verdict.opposing else None,
        "needs_review": verdict.review_cause or None,
        "in_the_way": found.attention and found.attention.value,
        "accepted": {name: verdict.acceptance[name] for name in ("by", "at", "note")}
        if verdict.is_accepted and verdict.acceptance
        else None,
        "model": found.model_version or None,
        "confidence": verdict.confidence and round(verdict.confidence, 3),
        "updated_at": verdict.updated_at.isoformat(),
        "article": {
            "id": article.pk,
            "title": article.title,
            "url": article.url,
            "publisher": article.publisher,
            "published_on": article.published_on and article.published_on.isoformat(),
        },
        "paper": paper
        and {
            "title": paper.title,
            "journal": paper.journal,
            "year": paper.year,
            "doi": paper.doi,
            "pmid": paper.pmid,
            "notice": paper.notice or None,
            "study_type": found.study_type or None,
        },
        "evidence": [_evidence_record(scored, url) for scored in found.evidence],
    }


def _evidence_record(scored: ScoredPassage, cited_url: str | None) -> dict[str, Any]:
    passage = scored.passage
    return {
        "text": passage.text,
        "score": scored.score,
        "stance": scored.stance,
        "source": passage.source_url or passage.source_title or cited_url,
        "source_title": passage.source_title,
        "section": passage.section,
        "page": passage.page,
        "retrieved_at": passage.retrieved_at and passage.retrieved_at.isoformat(),
        "deciding": scored.is_deciding,
    }

"""Verdicts as schema.org ClaimReview. Only a reviewer's word is fit to publish."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from annotations.models import Basis, Verdict
from corpus.files.writing import json_array_chunks
from corpus.links.urls import web_url
from verification.reports.findings import Finding
from verification.reports.report import Report

RATINGS = {"unsupported": 1, "uncertain": 2, "supported": 3}


def publishable(verdicts: QuerySet[Verdict]) -> QuerySet[Verdict]:
    return verdicts.filter(basis=Basis.REVIEWER, is_sent_back=False, label__in=list(RATINGS))


def as_claim_reviews(report: Report) -> Iterable[bytes]:
    confirmed = replace(report, verdicts=publishable(report.verdicts).select_related("project"))
    chunks = json_array_chunks(_review(found, report.site) for found in confirmed.findings())
    # Publishers paste this into a script element, which a quoted `</script>` would end.
    return (chunk.replace(b"<", rb"\u003c") for chunk in chunks)


def _review(found: Finding, site: str) -> dict[str, Any]:
    verdict, paper = found.verdict, found.paper
    article = verdict.sentence.article
    cited_url = (paper.url if paper else "") or (verdict.citation.url if verdict.citation else "")
    deciding = found.deciding.passage if found.deciding else None
    reasons = [found.explanation, *(flag["detail"] for flag in verdict.flags), verdict.note]
    return {"@context": "https://schema.org"} | _thing(
        "ClaimReview",
        url=site + reverse("verification:claim", args=[verdict.project.slug, verdict.pk]),
        claimReviewed=str(verdict.claim),
        datePublished=verdict.decided_at and verdict.decided_at.date().isoformat(),
        author=_thing("Organization", name=verdict.project.name, url=site),
        reviewRating=_thing(
            "Rating",
            ratingValue=RATINGS[verdict.label],
            worstRating=min(RATINGS.values()),
            bestRating=max(RATINGS.values()),
            alternateName=verdict.get_label_display(),
            ratingExplanation=" ".join(filter(None, [*reasons, found.decision])),
        ),
        itemReviewed=_thing(
            "Claim",
            text=verdict.sentence.text,
            author=_thing("Organization", name=article.publisher),
            datePublished=article.published_on and article.published_on.isoformat(),
            appearance=_thing("NewsArticle", headline=article.title, url=web_url(article.url)),
        ),
        citation=_thing(
            "CreativeWork",
            name=paper.title if paper else deciding and deciding.source_title,
            url=web_url(cited_url or (deciding.source_url if deciding else "")),
            text=deciding and deciding.text,
        ),
    )


def _thing(kind: str, **properties: object) -> dict[str, Any]:
    """A schema.org object without its empty properties, or None if all are empty."""
    known = {name: value for name, value in properties.items() if value}
    return {"@type": kind} | known if known else {}

"""Judgements to the JSON that the database holds, and back. One counts sentences; one names ids."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, cast

from annotations.answers.content import FlagContent, MarkedClaim, RatingContent, SpanContent
from annotations.interchange.records import ClaimRecord, Judgement, RatingRecord
from ml.judging.records import Flag

Renumber = Callable[[int], int]


def marked_claim(claim: ClaimRecord, to_id: Renumber) -> MarkedClaim:
    return {"sentence": to_id(claim.sentence), "fragments": [list(f) for f in claim.fragments]}


def span_content(said: Judgement, to_id: Renumber) -> SpanContent:
    return {"claims": [marked_claim(c, to_id) for c in said.claims], "no_paper": said.no_paper}


def rating_content(said: Judgement) -> RatingContent:
    content: RatingContent = {
        "ratings": [{"score": r.score, "contradicts": r.contradicts} for r in said.ratings]
    }
    if said.verdict:
        content.update(
            {"verdict": said.verdict, "reason": said.reason or "", "deciding": said.deciding}
        )
    if said.stances:
        content["stances"] = list(said.stances)
    if said.flags is not None:
        content["flags"] = [cast(FlagContent, asdict(flag)) for flag in said.flags]
    if said.contribution is not None:
        content["contribution"] = said.contribution
    if said.is_unproven:
        content["is_unproven"] = True
    return content


def claim_record(sentence: int, fragments: list[list[int]]) -> ClaimRecord:
    return ClaimRecord(sentence, tuple((start, end) for start, end in fragments))


def judgement(content: Any, to_position: Renumber) -> Judgement:
    claims, ratings = content.get("claims", ()), content.get("ratings", ())
    return Judgement(
        tuple(claim_record(to_position(c["sentence"]), c["fragments"]) for c in claims),
        content.get("no_paper", False),
        tuple(RatingRecord(float(r["score"]), r.get("contradicts", False)) for r in ratings),
        content.get("verdict"),
        content.get("reason") or None,
        content.get("deciding"),
        tuple(content.get("stances", ())),
        tuple(Flag(**flag) for flag in content["flags"]) if "flags" in content else None,
        content.get("contribution"),
        content.get("is_unproven", False),
    )

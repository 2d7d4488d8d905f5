"""The sentences in which a card explains its verdict."""

from annotations.models import Basis, ReviewCause, Verdict
from annotations.verdicts.rules import AGAINST
from ml.papers import FULL_TEXT
from ml.records import SUPPORTS
from verification.reports.grounds import Grounds

Label, Reason = Verdict.Label, Verdict.Reason

_CAVEAT = (
    "“Unsupported” means not supported by {} or, for a claim that cites nothing, by the evidence "
    "found. It does not mean false."
)
CAVEAT = _CAVEAT.format("what was read of the cited paper")
CAVEAT_ON_ABSTRACTS = _CAVEAT.format("the cited abstract")
# By reason, else by verdict. The blank is the cited abstract, or the evidence that was found.
MEANINGS: dict[str, str] = {
    Label.SUPPORTED: "Supported by {}.",
    Label.UNCERTAIN: "It is not clear that {} supports this.",
    Reason.DISPUTED: "Parts of {} point both ways.",
    Reason.UNRELATED: "Not supported by {}. This does not mean false.",
    Reason.CONTRADICTED: "Contradicted by {}. This alone does not mean false.",
}
# The same for a ruling that rests on no passage. The blank says what it lacked.
RULINGS: dict[str, str] = {
    Label.SUPPORTED: "A reviewer ruled this supported, {}.",
    Label.UNCERTAIN: "A reviewer ruled this uncertain, {}.",
    Reason.DISPUTED: "A reviewer ruled this disputed, {}.",
    Reason.UNRELATED: "A reviewer ruled this unsupported, {}. This does not mean false.",
    Reason.CONTRADICTED: "A reviewer ruled this contradicted, {}. This alone does not mean false.",
}


def explanation(found: Grounds) -> str:
    """What the verdict means. Where a look-up or a search failed, it names the cause."""
    verdict, citation = found.verdict, found.verdict.citation
    search = None if citation else getattr(verdict.claim, "search", None)
    of_search = search.explanation if search and not verdict.is_ruling else ""
    if verdict.label == Label.UNCHECKED:
        is_lookup = citation and (verdict.reason == citation.state or citation.is_unmatched)
        problem = citation.problem if citation and is_lookup else of_search
        return problem or f"{verdict.get_reason_display()}."
    return f"{of_search} {_meaning(found)} {other_side(found)}".strip()


def _meaning(found: Grounds) -> str:
    """It names only what the verdict rested on, whatever evidence there is now."""
    verdict, is_cited = found.verdict, found.verdict.citation_id is not None
    key = verdict.reason or verdict.label
    key = key if key in MEANINGS else Reason.UNRELATED
    if verdict.is_ruling and (
        verdict.item_id is None or verdict.rested_on == Verdict.RestedOn.NOTHING
    ):
        return RULINGS[key].format("without evidence here")
    paper = "the cited paper’s full text" if found.read == FULL_TEXT else "the cited abstract"
    evidence = paper if is_cited else "the evidence found"
    if found.is_on_earlier_abstract:
        evidence = f"an earlier version of {evidence}" if is_cited else f"{evidence} earlier"
    needs_passage = key in (Label.SUPPORTED, *AGAINST)
    if verdict.is_ruling and needs_passage and not verdict.passage_id:
        return RULINGS[key].format(f"and named no passage of {evidence}")
    return MEANINGS[key].format(evidence)


def other_side(found: Grounds) -> str:
    """For a disputed claim, a passage that supports it. The deciding one speaks against it."""
    backing = [scored for scored in found.evidence if scored.stance == SUPPORTS]
    if found.verdict.reason != Reason.DISPUTED or found.verdict.rested_on or not backing:
        return ""
    best = max(backing, key=lambda scored: scored.score or 0)
    return f"For the claim: “{best.passage.text}”"


def decision(found: Grounds) -> str:
    """Who decided, and so whether a person has confirmed it."""
    verdict = found.verdict
    if verdict.label == Label.UNCHECKED:
        return ""
    if verdict.basis == Basis.MODEL:
        # Behind a flag, the verdict is a rule's, and the model's confidence says nothing of it.
        confidence = None if found.is_held_back else verdict.confidence
        sure = "" if confidence is None else f", {min(confidence, 0.99):.0%} sure"
        return f"By the model{sure}. No person has confirmed it."
    who = f"reviewer {verdict.decided_by}" if verdict.decided_by else "annotators"
    when = f" on {verdict.decided_at.day} {verdict.decided_at:%B %Y}" if verdict.decided_at else ""
    if verdict.opposing_id:
        return f"Decided by {who}{when}, before evidence came that speaks against it."
    if verdict.is_sent_back:
        return f"Decided by {who}{when}, before the paper’s notice was known."
    verb = "Confirmed" if found.agrees_with_model else "Decided"
    if found.is_on_earlier_abstract:
        earlier = "an earlier version of the abstract" if verdict.citation else "earlier evidence"
        return f"{verb} by {who}{when}, on {earlier}."
    return f"{verb} by {who}{when}."


def why_review(found: Grounds) -> str:
    cause = found.verdict.review_cause
    if cause == ReviewCause.UNSURE and found.verdict.is_unproven:
        if found.read == FULL_TEXT:
            return "A model’s “supported” never skips review when it rests on the full text"
        return "A “supported” like this one has not been right often enough to skip review"
    return ReviewCause(cause).label if cause else ""


def acceptance(found: Grounds) -> str:
    """Who let it stand, and why."""
    accepted, at = found.verdict.acceptance, found.verdict.accepted_at
    if not (found.verdict.is_accepted and accepted and at):
        return ""
    said = f"As written, by reviewer {accepted['by']} on {at.day} {at:%B %Y}."
    return f"{said} {accepted['note']}".strip()

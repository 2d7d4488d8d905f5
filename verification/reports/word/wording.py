"""What a comment says of a claim, and which words it lies on."""

from annotations.models import FlagKind
from corpus.models import Sentence
from corpus.reading.sentences import Span
from corpus.reading.word.comments import OWN_OPENING
from verification.reports.attention import Attention
from verification.reports.findings import Finding
from verification.reports.word.commenting import Comment

UNFINISHED = (
    "none yet. The check of this story has not finished, so a claim with no comment may still be "
    "wrong. Download the file again later."
)


def comment_on(found: Finding) -> Comment:
    """A margin shows only the first lines, so they say what to change."""
    verdict = found.verdict
    lines = [
        (OWN_OPENING, f"{_outcome(found)}. {found.explanation}"),
        *((f"{flag['name']}:", _difference(flag)) for flag in found.flags),
        ("Reviewer’s note:", verdict.note),
        ("Evidence:", _evidence(found)),
        ("Later evidence:", _quoted(verdict.opposing.text if verdict.opposing else "")),
        ("Source:", _source(found)),
        ("Claim:", _quoted(verdict.claim.text if verdict.claim else "")),
        ("Decision:", found.decision),
    ]
    return Comment(verdict.sentence_id, _at_fault(found), [line for line in lines if line[1]])


def still_checking(opening: Sentence) -> Comment:
    """Without it, a file that was fetched too early would pass for a clean one."""
    return Comment(opening.pk, (0, len(opening.text)), [(OWN_OPENING, UNFINISHED)])


def _at_fault(found: Finding) -> Span:
    """The words that the flags object to, else the claim, else the link that has no claim."""
    verdict = found.verdict
    if spans := found.differences or (verdict.claim.fragments if verdict.claim else []):
        return min(start for start, _ in spans), max(end for _, end in spans)
    assert verdict.citation
    return verdict.citation.start, verdict.citation.end


def _outcome(found: Finding) -> str:
    label, why = found.verdict.label, found.attention
    return f"{label}, {why.label}" if why in (Attention.FLAGGED, Attention.REVIEW) else label


def _difference(flag: dict[str, str]) -> str:
    if flag["kind"] == FlagKind.DOUBTFUL_REFERENCE:
        return f"{flag['detail']} {flag['evidence_words']}"
    said = flag["unquoted"] and f"The source says {_quoted(flag['unquoted'])}"
    return f"{flag['detail']} {said}"


def _evidence(found: Finding) -> str:
    if not (deciding := found.deciding):
        return ""
    place = deciding.place and f"({deciding.place})"
    return f"{_quoted(deciding.passage.text)} {place}"


def _source(found: Finding) -> str:
    if citation := found.verdict.citation:
        parts = [found.paper.title if found.paper else citation.reference, citation.url]
    elif deciding := found.deciding:
        parts = [deciding.passage.source_title, deciding.passage.source_url]
    else:
        parts = []
    return " ".join(filter(None, parts))


def _quoted(text: str) -> str:
    return text and f"“{text}”"

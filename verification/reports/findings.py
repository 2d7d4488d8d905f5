"""A verdict with all that explains it. Pages, exports, the API and `verify` all show this."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from annotations.models import FlagKind, Verdict
from annotations.review.verdicts import OUTCOMES
from ml.records import Span
from ml.study import Study, describe
from verification.reports import wording
from verification.reports.grounds import Grounds, scored_evidence
from verification.reports.marks import Piece, pieces, places_of
from verification.reports.records import record_of


@dataclass(frozen=True)
class Finding(Grounds):
    """The grounds as a card shows them."""

    @property
    def flags(self) -> list[dict[str, str]]:
        """`unquoted` is a flag's evidence, unless its detail or the deciding passage has it."""
        shown = self.deciding.passage.text if self.deciding else ""
        flags = []
        for flag in self.verdict.flags:
            words = flag["evidence_words"]
            is_shown = words == shown or words.rstrip(".").lower() in flag["detail"].lower()
            flags.append(
                flag | {"name": FlagKind(flag["kind"]).label, "unquoted": "" if is_shown else words}
            )
        return flags

    @property
    def study(self) -> Study:
        """Of a cited paper, from the abstract that was judged."""
        if not self.paper:
            return Study()
        passages = [it.passage for it in self.evidence if not it.passage.is_from_body]
        return describe(
            self.paper.facts,
            tuple(it.text for it in passages),
            tuple(it.section for it in passages),
        )

    @property
    def differences(self) -> list[Span]:
        """Where the words that the flags object to stand in the sentence."""
        claim = self.verdict.claim
        if not claim:
            return []
        quotes = {flag["claim_words"] for flag in self.verdict.flags} - {claim.text}
        return places_of(quotes, self.verdict.sentence.text, claim.fragments)

    @property
    def sentence_pieces(self) -> list[Piece]:
        claim = self.verdict.claim
        return pieces(
            self.verdict.sentence.text, self.differences, claim.fragments if claim else ()
        )

    @property
    def sentence_runs(self) -> Iterator[tuple[str, bool]]:
        """The sentence in pieces, each with whether it is part of the claim."""
        return ((piece.text, piece.is_claim) for piece in self.sentence_pieces)

    @property
    def outcomes(self) -> list[tuple[str, str, bool]]:
        """Each ruling that a reviewer can give: its key, its words, and whether it is current."""
        standing = (self.verdict.label, self.verdict.reason)
        return [(key, each[2], each[:2] == standing) for key, each in OUTCOMES.items()]

    @property
    def explanation(self) -> str:
        return wording.explanation(self)

    @property
    def other_side(self) -> str:
        return wording.other_side(self)

    @property
    def decision(self) -> str:
        return wording.decision(self)

    @property
    def why_review(self) -> str:
        return wording.why_review(self)

    @property
    def acceptance(self) -> str:
        return wording.acceptance(self)

    def as_record(self) -> dict[str, Any]:
        return record_of(self)


def finding(verdict: Verdict) -> Finding:
    return Finding(verdict, scored_evidence(verdict))

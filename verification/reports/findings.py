"""A verdict with all that explains it. Pages, exports, the API and `verify` all show this."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast

from django.db.models import QuerySet

from annotations.answers.content import RatingContent
from annotations.models import Basis, FlagKind, Item, ReviewCause, Verdict, passage_lookups
from annotations.models.verdicts import VerdictQuerySet
from annotations.review.verdicts import OUTCOMES
from annotations.verdicts.ratings import model_finding, stance_of
from annotations.verdicts.rules import AGAINST, PEOPLE, VerdictState
from corpus.models import Citation, Paper, Passage, Project
from ml.flags.publication import study_type
from ml.papers import ABSTRACT, FULL_TEXT
from ml.records import NOT_ENOUGH_INFO, REFUTES, SUPPORTS, Span
from ml.study import Study, describe
from verification.reports.attention import Attention, attention_of
from verification.reports.marks import Piece, pieces, places_of

Label, Reason = Verdict.Label, Verdict.Reason

# The origin of a claim that has no citation.
UNCITED = "uncited"
ORIGINS = [*(each.value for each in Citation.Origin if each != Citation.Origin.ABOUT), UNCITED]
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


@dataclass(frozen=True)
class ScoredPassage:
    passage: Passage
    # None until a model or a person has scored it.
    score: float | None
    stance: str | None
    is_deciding: bool
    # The words that the verdict's flags quote from the evidence.
    quoted: tuple[str, ...] = ()

    @property
    def pieces(self) -> list[Piece]:
        return pieces(self.passage.text, places_of(self.quoted, self.passage.text))

    @property
    def place(self) -> str:
        """Where it stands in its paper, such as "Results: Table 2, page 4"."""
        passage = self.passage
        if not passage.is_from_body:
            return ": ".join(filter(None, ["Abstract", passage.section]))
        page = f"page {passage.page}" if passage.page else ""
        return ", ".join(filter(None, [passage.section, page]))


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    evidence: list[ScoredPassage]

    @property
    def deciding(self) -> ScoredPassage | None:
        if self.verdict.rested_on and (earlier := self.verdict.passage):
            return ScoredPassage(earlier, self.verdict.score, None, is_deciding=True)
        return next((scored for scored in self.evidence if scored.is_deciding), None)

    @property
    def read(self) -> str | None:
        """How much of its cited paper the verdict rests on."""
        verdict, item = self.verdict, self.verdict.item
        if not (item and item.abstract_id and verdict.basis) or verdict.label == Label.UNCHECKED:
            return None
        if verdict.rested_on == Verdict.RestedOn.NOTHING:
            return None
        if verdict.rested_on:
            return FULL_TEXT if verdict.passage and verdict.passage.is_from_body else ABSTRACT
        return FULL_TEXT if item.body_passages else ABSTRACT

    @property
    def is_against(self) -> bool:
        """Whether the verdict takes its deciding passage to speak against the claim."""
        return self.verdict.reason in AGAINST

    @property
    def score(self) -> float | None:
        """The deciding passage's. A ruling rates no passage, so it rests on no score."""
        return self.deciding.score if self.deciding and not self.verdict.is_ruling else None

    @property
    def other_side(self) -> str:
        """For a disputed claim, a passage that supports it. The deciding one speaks against it."""
        backing = [scored for scored in self.evidence if scored.stance == SUPPORTS]
        if self.verdict.reason != Reason.DISPUTED or self.verdict.rested_on or not backing:
            return ""
        best = max(backing, key=lambda scored: scored.score or 0)
        return f"For the claim: “{best.passage.text}”"

    @property
    def paper(self) -> Paper | None:
        return self.verdict.citation.paper if self.verdict.citation else None

    @property
    def origin(self) -> str:
        return self.verdict.citation.origin if self.verdict.citation else UNCITED

    @property
    def study_type(self) -> str:
        return study_type(self.paper.facts) if self.paper else ""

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
    def explanation(self) -> str:
        """What the verdict means. Where a look-up or a search failed, it names the cause."""
        verdict, citation = self.verdict, self.verdict.citation
        search = None if citation else getattr(verdict.claim, "search", None)
        of_search = search.explanation if search and not verdict.is_ruling else ""
        if verdict.label == Label.UNCHECKED:
            is_lookup = citation and (verdict.reason == citation.state or citation.is_unmatched)
            problem = citation.problem if citation and is_lookup else of_search
            return problem or f"{verdict.get_reason_display()}."
        return f"{of_search} {self._meaning} {self.other_side}".strip()

    @property
    def _meaning(self) -> str:
        """It names only what the verdict rested on, whatever evidence there is now."""
        verdict, is_cited = self.verdict, self.verdict.citation_id is not None
        key = verdict.reason or verdict.label
        key = key if key in MEANINGS else Reason.UNRELATED
        if verdict.is_ruling and (
            verdict.item_id is None or verdict.rested_on == Verdict.RestedOn.NOTHING
        ):
            return RULINGS[key].format("without evidence here")
        paper = "the cited paper’s full text" if self.read == FULL_TEXT else "the cited abstract"
        evidence = paper if is_cited else "the evidence found"
        if self.is_on_earlier_abstract:
            evidence = f"an earlier version of {evidence}" if is_cited else f"{evidence} earlier"
        needs_passage = key in (Label.SUPPORTED, *AGAINST)
        if verdict.is_ruling and needs_passage and not verdict.passage_id:
            return RULINGS[key].format(f"and named no passage of {evidence}")
        return MEANINGS[key].format(evidence)

    @property
    def is_confirmed(self) -> bool:
        return self.verdict.basis in PEOPLE and not self.verdict.is_sent_back

    @property
    def is_held_back(self) -> bool:
        verdict = self.verdict
        is_models = verdict.basis == Basis.MODEL and verdict.label == Label.UNCERTAIN
        return is_models and VerdictState.of(verdict).is_blocked

    @property
    def decision(self) -> str:
        """Who decided, and so whether a person has confirmed it."""
        verdict = self.verdict
        if verdict.label == Label.UNCHECKED:
            return ""
        if verdict.basis == Basis.MODEL:
            # Behind a flag, the verdict is a rule's, and the model's confidence says nothing of it.
            confidence = None if self.is_held_back else verdict.confidence
            sure = "" if confidence is None else f", {min(confidence, 0.99):.0%} sure"
            return f"By the model{sure}. No person has confirmed it."
        who = f"reviewer {verdict.decided_by}" if verdict.decided_by else "annotators"
        when = (
            f" on {verdict.decided_at.day} {verdict.decided_at:%B %Y}" if verdict.decided_at else ""
        )
        if verdict.opposing_id:
            return f"Decided by {who}{when}, before evidence came that speaks against it."
        if verdict.is_sent_back:
            return f"Decided by {who}{when}, before the paper’s notice was known."
        verb = "Confirmed" if self.agrees_with_model else "Decided"
        if self.is_on_earlier_abstract:
            earlier = (
                "an earlier version of the abstract" if verdict.citation else "earlier evidence"
            )
            return f"{verb} by {who}{when}, on {earlier}."
        return f"{verb} by {who}{when}."

    @property
    def agrees_with_model(self) -> bool:
        item = self.verdict.item
        if self.verdict.rested_on or not (item and item.suggestion):
            return False
        said = model_finding(item.suggestion.content)
        return (said.label, said.reason) == (self.verdict.label, self.verdict.reason)

    @property
    def is_on_earlier_abstract(self) -> bool:
        """Or, for a claim that cites nothing, on the evidence of an earlier search."""
        verdict = self.verdict
        if verdict.rested_on:
            return verdict.rested_on == Verdict.RestedOn.EARLIER
        return bool(
            verdict.is_current and verdict.item and verdict.item.state == Item.State.RETIRED
        )

    @property
    def model_version(self) -> str:
        """The model that decided or, under a person's verdict, that scored and flagged."""
        item = self.verdict.item
        suggested = item.suggestion.model_version if item and item.suggestion else ""
        return self.verdict.model_version or suggested

    @property
    def why_review(self) -> str:
        cause = self.verdict.review_cause
        if cause == ReviewCause.UNSURE and self.verdict.is_unproven and self.read == FULL_TEXT:
            return "A model’s “supported” never skips review when it rests on the full text"
        return ReviewCause(cause).label if cause else ""

    @property
    def attention(self) -> Attention | None:
        """Why it holds its story up, if it does."""
        return attention_of(self.verdict)

    @property
    def acceptance(self) -> str:
        """Who let it stand, and why."""
        accepted, at = self.verdict.acceptance, self.verdict.accepted_at
        if not (self.verdict.is_accepted and accepted and at):
            return ""
        said = f"As written, by reviewer {accepted['by']} on {at.day} {at:%B %Y}."
        return f"{said} {accepted['note']}".strip()

    @property
    def outcomes(self) -> list[tuple[str, str, bool]]:
        """Each ruling that a reviewer can give: its key, its words, and whether it is current."""
        standing = (self.verdict.label, self.verdict.reason)
        return [(key, each[2], each[:2] == standing) for key, each in OUTCOMES.items()]

    def as_record(self) -> dict[str, Any]:
        verdict, citation, paper = self.verdict, self.verdict.citation, self.paper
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
            "origin": self.origin,
            "verdict": verdict.label,
            "reason": verdict.reason or None,
            "explanation": self.explanation,
            "flags": verdict.flags,
            "basis": verdict.basis or None,
            "confirmed": self.is_confirmed,
            "decided_by": verdict.decided_by or None,
            "decided_at": verdict.decided_at and verdict.decided_at.isoformat(),
            "note": verdict.note,
            "rested_on": verdict.rested_on or None,
            "read": self.read,
            "opposing_passage": verdict.opposing.text if verdict.opposing else None,
            "needs_review": verdict.review_cause or None,
            "in_the_way": self.attention and self.attention.value,
            "accepted": {name: verdict.acceptance[name] for name in ("by", "at", "note")}
            if verdict.is_accepted and verdict.acceptance
            else None,
            "model": self.model_version or None,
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
                "study_type": self.study_type or None,
            },
            "evidence": [_evidence_record(scored, url) for scored in self.evidence],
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


def current_verdicts(project: Project) -> QuerySet[Verdict]:
    """The worst first and then the newest, with all that `finding` reads."""
    return with_evidence(project.verdicts.filter(is_current=True)).order_by("rank", "-pk")


def with_evidence(verdicts: QuerySet[Verdict]) -> QuerySet[Verdict]:
    return (
        cast(VerdictQuerySet, verdicts)
        .with_review_cause()
        .select_related("sentence__article", "citation__paper", "claim__search")
        .select_related("item__suggestion")
        .prefetch_related(*passage_lookups("item__"))
    )


def finding(verdict: Verdict) -> Finding:
    item = verdict.item
    if item is None:
        return Finding(verdict, [])
    content = item.resolution or (item.suggestion.content if item.suggestion else None)
    return Finding(
        verdict,
        [_scored(verdict, passage, content, index) for index, passage in enumerate(item.passages)],
    )


def _scored(
    verdict: Verdict, passage: Passage, content: Mapping[str, Any] | None, index: int
) -> ScoredPassage:
    is_deciding = passage.pk == verdict.passage_id and not verdict.rested_on
    score = content["ratings"][index]["score"] if content else None
    stance = _stance(content, index) if content else None
    # The reviewer named this very passage as not saying it, so its support is withdrawn.
    if (
        is_deciding
        and verdict.is_ruling
        and (verdict.reason, stance) == (Reason.UNRELATED, SUPPORTS)
    ):
        stance = NOT_ENOUGH_INFO
    quoted = tuple(flag["evidence_words"] for flag in verdict.flags)
    return ScoredPassage(passage, score, stance, is_deciding, quoted)


def _stance(content: Mapping[str, Any], index: int) -> str:
    """As whoever scored the passage saw it. A ruling puts no passage on its own side."""
    said = model_finding(cast(RatingContent, content))
    if index == said.deciding and said.label == Label.SUPPORTED:
        return SUPPORTS
    if index == said.deciding and said.reason in AGAINST:
        return REFUTES
    if stances := content.get("stances"):
        return str(stances[index])
    return stance_of(content["ratings"][index])

"""What a verdict rests on: its evidence as scored, its paper, and who decided it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from annotations.answers.content import RatingContent
from annotations.models import Basis, Item, Verdict
from annotations.verdicts.ratings import model_finding, stance_of
from annotations.verdicts.rules import AGAINST, PEOPLE, VerdictState
from corpus.models import Citation, Paper, Passage
from ml.flags.publication import study_type
from ml.papers import ABSTRACT, FULL_TEXT
from ml.records import NOT_ENOUGH_INFO, REFUTES, SUPPORTS
from verification.reports.attention import Attention, attention_of
from verification.reports.marks import Piece, evidence_quotes, pieces, places_of

Label, Reason = Verdict.Label, Verdict.Reason

# The origin of a claim that has no citation.
UNCITED = "uncited"
ORIGINS = [*(each.value for each in Citation.Origin if each != Citation.Origin.ABOUT), UNCITED]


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
class Grounds:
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
    def paper(self) -> Paper | None:
        return self.verdict.citation.paper if self.verdict.citation else None

    @property
    def origin(self) -> str:
        return self.verdict.citation.origin if self.verdict.citation else UNCITED

    @property
    def study_type(self) -> str:
        return study_type(self.paper.facts) if self.paper else ""

    @property
    def is_confirmed(self) -> bool:
        return self.verdict.basis in PEOPLE and not self.verdict.is_sent_back

    @property
    def is_held_back(self) -> bool:
        verdict = self.verdict
        is_models = verdict.basis == Basis.MODEL and verdict.label == Label.UNCERTAIN
        return is_models and VerdictState.of(verdict).is_blocked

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
    def attention(self) -> Attention | None:
        """Why it holds its story up, if it does."""
        return attention_of(self.verdict)


def scored_evidence(verdict: Verdict) -> list[ScoredPassage]:
    item = verdict.item
    if item is None:
        return []
    content = item.resolution or (item.suggestion.content if item.suggestion else None)
    return [
        _scored(verdict, passage, content, index) for index, passage in enumerate(item.passages)
    ]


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
    quoted = tuple(it for flag in verdict.flags for it in evidence_quotes(flag, passage.text))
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

"""The rules that combine a verdict's sources: reviewers, annotators, the model and flags."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import datetime

from annotations.answers.content import FlagContent
from annotations.models import Basis, FlagKind, Verdict
from ml.flags import BLOCKING, holds_back
from ml.flags.kinds import EXPLANATIONS

Label, Reason = Verdict.Label, Verdict.Reason
PEOPLE = (Basis.REVIEWER, Basis.ANNOTATORS)
# The reasons whose deciding passage speaks against the claim.
AGAINST = (Reason.CONTRADICTED, Reason.DISPUTED)


@dataclass(frozen=True)
class VerdictState:
    """The values of a Verdict row, apart from the claim that it is about."""

    label: str = Label.UNCHECKED
    reason: str = Reason.PENDING
    basis: str = ""
    model_version: str = ""
    item_id: int | None = None
    passage_id: int | None = None
    score: float | None = None
    is_current: bool = True
    confidence: float | None = None
    flags: list[FlagContent] = field(default_factory=list)
    decided_by: str = ""
    decided_at: datetime | None = None
    is_ruling: bool = False
    note: str = ""
    is_sent_back: bool = False
    rested_on: str = ""
    opposing_id: int | None = None
    is_unproven: bool = False
    is_final: bool = False

    @classmethod
    def of(cls, verdict: Verdict) -> "VerdictState":
        return cls(**{each.name: getattr(verdict, each.name) for each in FIELDS})

    def resting_on(self, passage_id: int | None) -> "VerdictState":
        is_same = passage_id == self.passage_id
        return self if is_same else replace(self, passage_id=passage_id, score=None)

    def facing(self, newer: "VerdictState") -> "VerdictState":
        """People's verdict beside that on evidence which came later, and which may oppose it."""
        first = Verdict.RestedOn.EARLIER if self.item_id else Verdict.RestedOn.NOTHING
        is_opposed = (self.label == Label.SUPPORTED and newer.reason in AGAINST) or (
            self.label == Label.UNSUPPORTED and newer.label == Label.SUPPORTED
        )
        return replace(
            self,
            item_id=newer.item_id,
            rested_on=self.rested_on or first,
            opposing_id=newer.passage_id if is_opposed else None,
        )

    @property
    def is_blocked(self) -> bool:
        return any(flag["kind"] in BLOCKING for flag in self.flags)

    @property
    def notice(self) -> str:
        """The warning of a retraction or of an expression of concern, if there is one."""
        return next((it["detail"] for it in self.flags if it["kind"] == FlagKind.RETRACTED), "")

    @property
    def rank(self) -> int:
        """Its place in a report, worst first."""
        faults = [
            self.reason == Reason.CONTRADICTED,
            bool(self.notice),
            self.label == Label.UNSUPPORTED,
            self.label == Label.UNCERTAIN and (self.is_blocked or self.reason == Reason.DISPUTED),
            self.label == Label.UNCERTAIN,
            bool(self.flags),
            self.label == Label.UNCHECKED,
        ]
        return [*faults, True].index(True)


FIELDS = fields(VerdictState)
FLAG_ORDER = FlagKind.values


def prevailing(
    before: VerdictState,
    derived: VerdictState,
    of_record: Sequence[FlagContent],
    *,
    is_reinstated: bool = False,
) -> VerdictState:
    """The state to store, from the stored one and the one derived from the items.

    1. Keep a reviewer's ruling, unless a later review has replaced it.
    2. Add the flags that come from the paper's record. Drop a retraction that was lifted, and a
       judge's reasons against a claim that people have found supported.
    3. Turn a model's “supported” into “uncertain” if a flag blocks it.
    4. Send people's verdict back for review if later evidence opposes it, or if the paper has a
       new retraction or concern.
    """
    state = _with_ruling(before, derived)
    # A ruling keeps its flags, but the record alone says whether these still hold.
    lapsed = [FlagKind.DOUBTFUL_REFERENCE, *[FlagKind.RETRACTED] * is_reinstated]
    earlier = (flag for flag in state.flags if flag["kind"] not in lapsed)
    by_kind = {flag["kind"]: flag for flag in (*earlier, *of_record)}
    kinds = by_kind.keys() - (EXPLANATIONS if state.label == Label.SUPPORTED else set())
    state = replace(state, flags=[by_kind[kind] for kind in FLAG_ORDER if kind in kinds])
    if state.basis == Basis.MODEL and holds_back(state.label, kinds):
        return replace(state, label=Label.UNCERTAIN, confidence=None)
    if before.basis not in PEOPLE or _is_later_review(state, before):
        return state
    has_new_notice = state.notice not in ("", before.notice)
    # It stays back while its cause does: a notice may be lifted, and evidence replaced.
    stays_back = before.is_sent_back and bool(
        state.notice if before.notice else not before.opposing_id
    )
    return replace(state, is_sent_back=stays_back or has_new_notice or bool(state.opposing_id))


def _with_ruling(before: VerdictState, derived: VerdictState) -> VerdictState:
    """Keep a stored ruling, unless a reviewer has rated the passages since."""
    if not before.is_ruling or _is_later_review(derived, before):
        return derived
    flags = derived.flags if derived.basis else before.flags
    ruling = replace(before, is_current=derived.is_current, is_final=derived.is_final, flags=flags)
    has_later_evidence = derived.item_id and (before.rested_on or derived.item_id != before.item_id)
    return ruling.facing(derived) if has_later_evidence and derived.is_current else ruling


def _is_later_review(new: VerdictState, old: VerdictState) -> bool:
    return bool(new.decided_at and (old.decided_at is None or new.decided_at > old.decided_at))

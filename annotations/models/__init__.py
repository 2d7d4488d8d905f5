from annotations.models.answers import (
    Answer,
    AnswerRevision,
    Lease,
    Qualification,
    Remark,
    RoundItem,
)
from annotations.models.imports import Upload
from annotations.models.items import (
    DETECTIONS,
    Basis,
    Claim,
    Evidence,
    Item,
    Suggestion,
    passage_lookups,
)
from annotations.models.searches import Search
from annotations.models.verdicts import FlagKind, ReviewCause, Verdict, VerdictChange

__all__ = [
    "DETECTIONS",
    "Answer",
    "AnswerRevision",
    "Basis",
    "Claim",
    "Evidence",
    "FlagKind",
    "Item",
    "Lease",
    "Qualification",
    "Remark",
    "ReviewCause",
    "RoundItem",
    "Search",
    "Suggestion",
    "Upload",
    "Verdict",
    "VerdictChange",
    "passage_lookups",
]

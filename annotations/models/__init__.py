from annotations.models.answers import Answer, AnswerRevision, Lease, Qualification
from annotations.models.imports import Upload
from annotations.models.items import Basis, Claim, Evidence, Item, Suggestion, passage_lookups
from annotations.models.verdicts import Verdict, VerdictChange

__all__ = [
    "Answer",
    "AnswerRevision",
    "Basis",
    "Claim",
    "Evidence",
    "Item",
    "Lease",
    "Qualification",
    "Suggestion",
    "Upload",
    "Verdict",
    "VerdictChange",
    "passage_lookups",
]

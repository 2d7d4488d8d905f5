from annotations.models.answers import Answer, AnswerRevision, Lease
from annotations.models.items import Claim, Evidence, Item, Suggestion
from annotations.models.verdicts import Basis, Verdict, VerdictChange

__all__ = [
    "Answer",
    "AnswerRevision",
    "Basis",
    "Claim",
    "Evidence",
    "Item",
    "Lease",
    "Suggestion",
    "Verdict",
    "VerdictChange",
]

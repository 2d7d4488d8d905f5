"""Keeping the retrieved passages that bear on a claim."""

from collections.abc import Sequence

from annotations.models import Search
from corpus.models import Passage
from ml.records import YES, EvidenceExample, EvidencePrediction
from verification.active import ActiveModels
from verification.models import Task

# As many as CLIMATE-FEVER gives a claim, which is what the stance model's vote is fitted to.
MOST_EVIDENCE = 5


def select_evidence(searches: Sequence[Search], models: ActiveModels) -> list[list[Passage]]:
    """For each search, the best of the candidates that the selector accepts."""
    listed = [search.candidates or [] for search in searches]
    stored = Passage.objects.in_bulk(pk for ids in listed for pk in ids)
    candidates = [[stored[pk] for pk in ids if pk in stored] for ids in listed]
    examples = [
        EvidenceExample(search.claim.text, tuple(passage.text for passage in passages))
        for search, passages in zip(searches, candidates, strict=True)
    ]
    return list(map(best_accepted, candidates, models.predict(Task.SELECTION, examples)))


def best_accepted(passages: Sequence[Passage], prediction: EvidencePrediction) -> list[Passage]:
    judged = zip(passages, prediction.passages, strict=True)
    accepted = {passage: found.chances[YES] for passage, found in judged if found.label == YES}
    return sorted(accepted, key=lambda passage: -accepted[passage])[:MOST_EVIDENCE]

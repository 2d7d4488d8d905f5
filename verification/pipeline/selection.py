"""Keeping the retrieved passages that bear on a claim."""

from collections.abc import Sequence

from annotations.models import Search
from corpus.models import Passage
from ml.judging.uncited import best_accepted
from ml.records import EvidenceExample
from verification.models import Task
from verification.registry.active import ActiveModels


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

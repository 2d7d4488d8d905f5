"""The verdicts that users would get on claims that people have decided, if a model were in use."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from annotations.items.claims import claim_text
from annotations.models import Item
from corpus.models import Citation, Sentence
from ml.judging.records import CitedClaim, Judgement
from ml.judging.uncited import best_accepted
from ml.records import EvidenceExample
from ml.verdicts import NO_CLAIM, UNCHECKED
from verification.models import Task
from verification.pipeline.judging import cited_claim, sentence_before
from verification.pipeline.spans import find_claims
from verification.registry.active import ActiveModels

UNMARKED = Judgement((), (), UNCHECKED, NO_CLAIM, None, 0.0)


def final_verdicts(task: str, items: Sequence[Item], models: ActiveModels) -> list[Judgement]:
    """Through the judge and the flags, from the step at which this task's model has its say.

    Each claim is put as the pipeline put it, so that what was computed then is found again.
    """
    claims: Sequence[CitedClaim | None]
    if task == Task.SPANS:
        claims = _as_marked(items, models)
    elif task == Task.SELECTION:
        claims = _as_selected(items, models)
    else:
        claims = list(map(cited_claim, items))
    judged = iter(models.judge([claim for claim in claims if claim]))
    return [next(judged) if claim else UNMARKED for claim in claims]


def is_affected(task: str, item: Item) -> bool:
    """Whether this task's model can change the verdict that people gave on a rating item."""
    if task == Task.SPANS:
        link = item.citation
        # The extractor marks one claim, so a link with several has no one verdict to compare with.
        return bool(
            link
            and link.origin == Citation.Origin.LINK
            and link.verdicts.filter(is_current=True).count() == 1
        )
    # The detector chooses which sentences are checked, and has no say in their verdicts.
    return task != Task.CHECKWORTHY


def _as_marked(items: Sequence[Item], models: ActiveModels) -> list[CitedClaim | None]:
    """Each link's claim in the extractor's words, if it finds one."""
    links = [item.citation for item in items if item.citation]
    found = find_claims(links, partial(models.predict, Task.SPANS))
    claims: list[CitedClaim | None] = []
    for item, (content, _) in zip(items, found, strict=True):
        if marked := next(iter(content["claims"]), None):
            sentence = Sentence.objects.get(pk=marked["sentence"])
            words, before = (
                claim_text(sentence.text, marked["fragments"]),
                sentence_before(sentence),
            )
            claims.append(
                replace(cited_claim(item), claim=words, sentence=sentence.text, before=before)
            )
        else:
            claims.append(None)
    return claims


def _as_selected(items: Sequence[Item], models: ActiveModels) -> list[CitedClaim]:
    """Each uncited claim with those of its rated passages that the selector keeps."""
    claims = list(map(cited_claim, items))
    retrieved = [claim for claim in claims if claim.is_retrieved]
    asked = [EvidenceExample(claim.claim, claim.passages) for claim in retrieved]
    selected = {}
    for claim, prediction in zip(retrieved, models.predict(Task.SELECTION, asked), strict=True):
        kept = best_accepted(range(len(claim.passages)), prediction)
        selected[claim] = replace(
            claim,
            passages=tuple(claim.passages[index] for index in kept),
            sections=tuple(claim.sections[index] for index in kept),
        )
    return [selected.get(claim, claim) for claim in claims]

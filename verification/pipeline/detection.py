"""Finding the sentences that make a claim worth checking.

Uncited claims are checked after Wang, Chillrud and McKeown (2021).
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotations.answers.content import SpanContent
from annotations.items.claims import detection_items, whole_sentence
from annotations.items.suggestions import record_suggestions
from annotations.models import Item, Verdict
from corpus.models import Citation, Project, Sentence
from ml.records import YES, SentenceExample
from verification.models import Task
from verification.registry.active import ActiveModels

# Of the sentences below the threshold, one in this many is put to annotators all the same. A
# blind item then does not show the model's view by being there, and the detector gets negatives.
SAMPLE_ONE_IN = 10


class Detection(NamedTuple):
    sentence: Sentence
    content: SpanContent
    confidence: float


def unread_sentences(project: Project) -> QuerySet[Sentence]:
    """Sentences for the detector. It waits for the cited claims, which may lie in any of them."""
    read = Item.objects.filter(
        citation=OuterRef("pk"), kind=Item.Kind.SPANS, needs_suggestion=False
    )
    links = Citation.objects.checked().filter(~Exists(read), sentence__article=OuterRef("article"))
    return Sentence.objects.filter(
        ~Exists(links), article__project=project, article__needs_placing=False, needs_detection=True
    )


def unclaimed(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences that have no item yet, and in which no link's claim lies."""
    items = Item.objects.filter(sentence__in=sentences, citation=None)
    verdicts = Verdict.objects.filter(sentence__in=sentences, is_current=True)
    # A study that is only mentioned gives nothing to check against.
    verdicts = verdicts.exclude(citation__origin=Citation.Origin.MENTION, citation__paper=None)
    taken = {pk for rows in (items, verdicts) for pk in rows.values_list("sentence", flat=True)}
    return [sentence for sentence in sentences if sentence.pk not in taken]


def detect(
    sentences: Sequence[Sentence], threshold: float, models: ActiveModels
) -> list[Detection]:
    examples = [SentenceExample(sentence.text) for sentence in sentences]
    found = []
    for sentence, read in zip(sentences, models.predict(Task.CHECKWORTHY, examples), strict=True):
        score = read.chances[YES]
        claims = [whole_sentence(sentence)] if score > threshold else []
        content: SpanContent = {"claims": claims, "no_paper": False}
        found.append(Detection(sentence, content, score if claims else 1 - score))
    return found


def record_detections(
    project: Project, model_version: str, read: Sequence[Sentence], found: Sequence[Detection]
) -> None:
    """Tick off the sentences that were `read`, and make items of the claims and of the sample."""
    Sentence.objects.filter(pk__in=[each.pk for each in read]).update(needs_detection=False)
    asked = [each for each in found if each.content["claims"] or is_sampled(each.sentence.text)]
    items = detection_items(project, [each.sentence.pk for each in asked])
    record_suggestions(
        model_version,
        [(item, each.content, each.confidence) for item, each in zip(items, asked, strict=True)],
    )


def is_sampled(text: str) -> bool:
    """Whether a sentence is in the sample. Its words decide, so a second reading adds none."""
    return zlib.crc32(text.encode()) % SAMPLE_ONE_IN == 0

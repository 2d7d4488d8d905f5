"""Finding the claim that each link vouches for."""

import re
from collections.abc import Callable, Sequence

from annotations.answers.content import SpanContent
from corpus.models import Citation, Sentence
from ml.records import SpanExample, SpanPrediction

Predict = Callable[[Sequence[SpanExample]], Sequence[SpanPrediction]]

NAMES_A_SOURCE = re.compile(
    r"\b(publish\w*|appear(s|ed)|journal|reported in|described in|detailed in|presented at"
    r"|(read|see) the (full )?(study|paper|report))\b",
    re.IGNORECASE,
)
MARKER = " (1)"


def find_claims(citations: Sequence[Citation], predict: Predict) -> list[tuple[SpanContent, float]]:
    """Each citation's claim, if it has one, and the model's confidence."""
    examples = [SpanExample(link.sentence.text, (link.start, link.end)) for link in citations]
    found = []
    for citation, prediction in zip(citations, predict(examples), strict=True):
        sentence = citation.sentence
        if not prediction.spans and NAMES_A_SOURCE.search(sentence.text):
            sentence, prediction = _next_door(sentence, predict) or (sentence, prediction)
        content: SpanContent = {"claims": [], "no_paper": False}
        if prediction.spans:
            fragments = [list(span) for span in prediction.spans]
            content["claims"].append({"sentence": sentence.pk, "fragments": fragments})
        found.append((content, prediction.confidence))
    return found


def _next_door(sentence: Sentence, predict: Predict) -> tuple[Sentence, SpanPrediction] | None:
    """The claim beside a sentence that only says where a study was published.

    Each neighbour is read as if it ended in a citation marker. One with links of its own is
    passed over, because its claim belongs to them.
    """
    neighbours = list(
        Sentence.objects.filter(
            article_id=sentence.article_id,
            position__in=[sentence.position - 1, sentence.position + 1],
            kind=Sentence.Kind.BODY,
            citations=None,
        )
    )
    predictions = predict([_with_marker(neighbour.text) for neighbour in neighbours])
    candidates = [
        (neighbour, prediction)
        for neighbour, prediction in zip(neighbours, predictions, strict=True)
        if prediction.spans and prediction.spans[-1][1] <= len(neighbour.text)
    ]
    return max(
        candidates,
        key=lambda found: (found[0].paragraph == sentence.paragraph, found[1].confidence),
        default=None,
    )


def _with_marker(text: str) -> SpanExample:
    number = len(text) + MARKER.index("1")
    return SpanExample(text + MARKER, (number, number + 1))

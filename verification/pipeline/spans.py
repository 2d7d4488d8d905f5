"""Finding the claim that each link vouches for."""

import re
from collections.abc import Callable, Sequence

from django.db.models import Exists, OuterRef

from annotations.answers.content import SpanContent
from annotations.items.claims import whole_sentence
from corpus.models import WITH_STORY, Citation, Sentence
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
    found: list[tuple[SpanContent, float]] = []
    for citation, prediction in zip(citations, predict(examples), strict=True):
        sentence = citation.sentence
        if not prediction.spans and _reports_finding(sentence):
            found.append(({"claims": [whole_sentence(sentence)], "no_paper": False}, 0.5))
            continue
        if not prediction.spans and NAMES_A_SOURCE.search(sentence.text):
            sentence, prediction = _next_door(sentence, predict) or (sentence, prediction)
        content: SpanContent = {"claims": [], "no_paper": False}
        if prediction.spans:
            fragments = [list(span) for span in prediction.spans]
            content["claims"].append({"sentence": sentence.pk, "fragments": fragments})
        found.append((content, prediction.confidence))
    return found


def _reports_finding(sentence: Sentence) -> bool:
    """In a whole story, a sentence that would be a claim without its link is one with it."""
    from ml.story.records import Line
    from ml.story.wording import Wording  # The web process has no use for its patterns.

    return sentence.article.claims in WITH_STORY and Wording(Line(sentence.text)).states_finding


def _next_door(sentence: Sentence, predict: Predict) -> tuple[Sentence, SpanPrediction] | None:
    """The claim beside a sentence that only says where a study was published.

    Each neighbour is read as if it ended in a citation marker. One with links of its own is
    passed over, because its claim belongs to them.
    """
    cited = Citation.objects.checked().filter(sentence=OuterRef("pk"))
    neighbours = list(
        Sentence.objects.filter(
            ~Exists(cited),
            article_id=sentence.article_id,
            position__in=[sentence.position - 1, sentence.position + 1],
            kind=Sentence.Kind.BODY,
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

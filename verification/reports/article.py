"""An article laid out for the result page: paragraphs with their claims marked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from django.db.models import Q, QuerySet

from annotations.models import Item, Verdict
from corpus.models import Article, Citation, Sentence
from verification.reports.findings import Finding, finding
from verification.reports.grounds import UNCITED
from verification.reports.marks import covers
from verification.reports.queries import with_evidence


@dataclass(frozen=True)
class Run:
    """A stretch of a sentence that is marked in one way throughout."""

    text: str
    label: str
    is_link: bool
    # The numbers of the findings whose claim, or whose bare link, ends here.
    numbers: list[int]
    # A flag objects to these words.
    differs: bool = False


@dataclass(frozen=True)
class Numbered:
    number: int
    finding: Finding
    span_item_id: int | None


@dataclass(frozen=True)
class MarkedSentence:
    id: int
    runs: list[Run]
    # No claim lies in it, so a reviewer may mark it as one.
    can_be_marked: bool
    # Nothing ties it to a paper, so a reviewer may.
    can_be_placed: bool = False


@dataclass(frozen=True)
class Paragraph:
    kind: str
    sentences: list[MarkedSentence]
    findings: list[Numbered]
    # Of its first sentence.
    position: int = 0
    # The page's title says the same, and it has no claim to show.
    repeats_title: bool = False


def lay_out(article: Article) -> list[Paragraph]:
    findings = _findings_by_sentence(article)
    paragraphs = []
    sentences = article.sentences.prefetch_related("citations")
    for (_, kind), group in groupby(sentences, lambda one: (one.paragraph, one.kind)):
        members = list(group)
        is_title = " ".join(sentence.text for sentence in members) == article.title
        is_headline = is_title and kind in (Sentence.Kind.HEADING, Sentence.Kind.TITLE)
        numbered = [each for sentence in members for each in findings[sentence.pk]]
        paragraphs.append(
            Paragraph(
                kind,
                [_marked(sentence, findings[sentence.pk]) for sentence in members],
                numbered,
                members[0].position,
                repeats_title=is_headline and not numbered,
            )
        )
    return paragraphs


def verdicts_of(article: Article) -> QuerySet[Verdict]:
    return verdicts_in([article])


def verdicts_in(articles: Sequence[Article]) -> QuerySet[Verdict]:
    """In reading order. A replaced version has those that stood when it was replaced."""
    standing = Verdict.objects.filter(
        Q(is_current=True) | Q(is_final=True), sentence__article__in=articles
    )
    order = ["sentence__article_id", "sentence__position", "citation__start", "pk"]
    return with_evidence(standing).order_by(*order)


def numbers_of(paragraphs: Sequence[Paragraph]) -> dict[int, int]:
    """The number that each verdict has on the page, by its id."""
    return {
        numbered.finding.verdict.pk: numbered.number
        for paragraph in paragraphs
        for numbered in paragraph.findings
    }


def _findings_by_sentence(article: Article) -> dict[int, list[Numbered]]:
    span_items = Item.objects.filter(sentence__article=article, kind=Item.Kind.SPANS)
    rows = list(span_items.values_list("citation", "sentence", "pk"))
    of_link = {citation: pk for citation, _, pk in rows if citation}
    of_sentence = {sentence: pk for citation, sentence, pk in rows if not citation}
    findings = defaultdict(list)
    for number, verdict in enumerate(verdicts_of(article), 1):
        link = verdict.citation_id
        item_id = of_link.get(link) if link else of_sentence.get(verdict.sentence_id)
        findings[verdict.sentence_id].append(Numbered(number, finding(verdict), item_id))
    return findings


def _marked(sentence: Sentence, findings: Sequence[Numbered]) -> MarkedSentence:
    has_claim = any(numbered.finding.verdict.claim_id for numbered in findings)
    has_paper = any(it.finding.origin not in (UNCITED, Citation.Origin.MENTION) for it in findings)
    is_text = sentence.kind != Sentence.Kind.REFERENCE
    return MarkedSentence(
        sentence.pk,
        list(_runs(sentence, findings)),
        can_be_marked=is_text and not has_claim,
        can_be_placed=is_text and not has_paper,
    )


def _runs(sentence: Sentence, findings: Sequence[Numbered]) -> Iterator[Run]:
    links = [
        (citation.start, citation.end)
        for citation in sentence.citations.all()
        if citation.origin not in Citation.UNWRITTEN and not citation.is_withdrawn
    ]
    marks: list[tuple[int, int, str]] = []
    ending_at = defaultdict(list)
    for numbered in findings:
        verdict = numbered.finding.verdict
        if verdict.claim:
            marks += [(start, end, verdict.label) for start, end in verdict.claim.fragments]
            ending_at[verdict.claim.fragments[-1][1]].append(numbered.number)
        elif verdict.citation:
            ending_at[verdict.citation.end].append(numbered.number)

    differences = [span for numbered in findings for span in numbered.finding.differences]
    spans = [
        (0, len(sentence.text)),
        *links,
        *differences,
        *((start, end) for start, end, _ in marks),
    ]
    cuts = {edge for span in spans for edge in span}
    for start, end in pairwise(sorted(cuts)):
        labels = {label for left, right, label in marks if left <= start < right}
        yield Run(
            sentence.text[start:end],
            # Labels are declared worst first, and words shared by two claims show the worse.
            next((label for label in Verdict.Label.values if label in labels), ""),
            covers(links, start),
            ending_at[end],
            covers(differences, start),
        )

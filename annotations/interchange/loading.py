"""A project's rows as documents, a few articles at a time, so that memory stays flat."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any, TypeVar

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from annotations.interchange.contents import claim_record, judgement
from annotations.interchange.records import (
    AnswerRecord,
    DetectionRecord,
    Document,
    EvidenceRecord,
    Judgement,
    LinkRecord,
    RatedClaim,
    RevisionRecord,
    RulingRecord,
    SuggestionRecord,
    Task,
)
from annotations.interchange.storing.rulings import link_place
from annotations.models import Answer, AnswerRevision, Evidence, Item, Suggestion, Verdict
from corpus.drafts import Link, PaperDraft, PassageDraft, SentenceDraft
from corpus.models import Abstract, Article, Citation, Paper, Passage, Project, Sentence

T = TypeVar("T")

SENTENCES_AT_A_TIME = 1000
OF_THE_TEXT = ~Q(kind=Sentence.Kind.TITLE)
ANSWER_FIELDS = (
    *("pk", "item_id", "name", "content", "kind", "comment", "seconds", "revision"),
    *("suggestion_id", "outcome", "created_at", "updated_at"),
)


def documents(project: Project, items: Q, *, with_answers: bool = True) -> Iterator[Document]:
    """Every article in the order of import, with the tasks of those items that `items` selects."""
    for ids in article_batches(project.articles.all()):
        yield from _Batch(ids, items, with_answers).documents()


def sentences(project: Project, wanted: Q | None = None) -> Iterator[tuple[str, list[Link]]]:
    """The text and citations of each sentence, leaving out replaced versions of articles."""
    for ids in article_batches(project.articles.filter(replaced_by=None)):
        cited = Citation.objects.filter(sentence__article__in=ids, origin=Citation.Origin.LINK)
        rows = cited.values_list("sentence", "start", "end", "url")
        links = _grouped((pk, Link(start, end, url)) for pk, start, end, url in rows)
        texts = Sentence.objects.filter(wanted or Q(), OF_THE_TEXT, article__in=ids)
        yield from ((text, links[pk]) for pk, text in texts.values_list("pk", "text"))


def article_batches(articles: QuerySet[Article]) -> Iterator[list[int]]:
    """Ids of articles that have about `SENTENCES_AT_A_TIME` between them. No cursor stays open."""
    last = 0
    while ids := list(
        articles.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)[:500]
    ):
        owners = Sentence.objects.filter(article__in=ids).values_list("article", flat=True)
        last = next(iter(owners[SENTENCES_AT_A_TIME : SENTENCES_AT_A_TIME + 1]), ids[-1])
        yield [pk for pk in ids if pk <= last]


def _grouped(pairs: Iterable[tuple[Any, T]]) -> dict[int | None, list[T]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


class _Batch:
    """All the rows of some articles, in a fixed number of queries."""

    def __init__(self, article_ids: list[int], wanted: Q, with_answers: bool) -> None:
        self.articles = Article.objects.filter(pk__in=article_ids).order_by("pk")
        earlier = Article.objects.filter(replaced_by__in=article_ids)
        self.replaces = dict(earlier.values_list("replaced_by", "digest"))
        rows = list(Sentence.objects.filter(article__in=article_ids))
        self.sentences = _grouped((row.article_id, row) for row in rows)
        self.positions = {row.pk: n for own in self.sentences.values() for n, row in enumerate(own)}

        cited = Citation.objects.filter(sentence__article__in=article_ids)
        citations = list(cited)
        self.papers = Paper.objects.in_bulk({row.paper_id for row in citations} - {None})
        self.citations = _grouped((row.sentence_id, row) for row in citations)
        # Filtered here, so that SQL finds the items by their sentences and not by their state.
        ids = list(
            Item.objects.filter(sentence__article__in=article_ids).values_list("pk", flat=True)
        )
        items = list(Item.objects.filter(wanted, pk__in=ids).select_related("claim").order_by("pk"))
        self.cited_items = _grouped((item.citation_id, item) for item in items)
        self.uncited = _grouped(
            (item.sentence_id, item) for item in self.cited_items[None] if not item.is_detection
        )
        self.detections = {item.sentence_id: item for item in items if item.is_detection}

        abstracts = {row.abstract_id for row in citations} | {item.abstract_id for item in items}
        versions = Abstract.objects.filter(pk__in=abstracts - {None})
        self.sources: dict[int | None, str] = dict(versions.values_list("pk", "source"))
        passages = Passage.objects.filter(abstract__in=abstracts - {None})
        self.passages = _grouped(
            (pk, PassageDraft(text, section))
            for pk, text, section in passages.values_list("abstract", "text", "section")
        )
        rated = [item.pk for item in items if item.claim_id]
        evidence = Evidence.objects.filter(item__in=rated, passage__abstract=None).values_list(
            "item", *(f"passage__{field.name}" for field in fields(EvidenceRecord))
        )
        self.evidence = _grouped((item, EvidenceRecord(*rest)) for item, *rest in evidence)
        ruled = Verdict.objects.filter(sentence__article__in=article_ids, is_ruling=True)
        # A file could not say to which of its sentence's papers such a ruling belongs.
        ruled = ruled.exclude(citation__is_withdrawn=True)
        rulings = ruled.select_related("claim", "citation__sentence", "passage").order_by("pk")
        self.rulings = _grouped((row.sentence_id, row) for row in rulings)
        self._load_answers([item.pk for item in items] if with_answers else [])

    def _load_answers(self, item_ids: list[int]) -> None:
        suggestions = Suggestion.objects.filter(item__in=item_ids).order_by("pk")
        self.suggestions = _grouped((row.item_id, row) for row in suggestions)
        # As tuples, which cost a fraction of what instances do, and there are several to an item.
        answers = list(
            Answer.objects.filter(item__in=item_ids)
            .annotate(name=Coalesce("user__username", "imported_name"))
            .order_by("pk")
            .values_list(*ANSWER_FIELDS, named=True)
        )
        self.answers = _grouped((row.item_id, row) for row in answers)
        revised = [row.pk for row in answers if row.revision > 1]
        revisions = AnswerRevision.objects.filter(answer__in=revised)
        self.history = _grouped((row.answer_id, row) for row in revisions)

    def documents(self) -> Iterator[Document]:
        for article in self.articles:
            rows = self.sentences[article.pk]
            yield Document(
                tuple(
                    SentenceDraft(
                        s.text, tuple(Link(*k) for k in s.other_links), s.paragraph, s.kind
                    )
                    for s in rows
                ),
                article.title,
                article.url,
                article.publisher,
                article.published_on,
                article.digest,
                article.story,
                article.version,
                self.replaces.get(article.pk, ""),
                [self._link(citation) for row in rows for citation in self.citations[row.pk]],
                [self._rated(item) for row in rows for item in self.uncited[row.pk]],
                [
                    DetectionRecord(self.positions[row.pk], self._task(self.detections[row.pk]))
                    for row in rows
                    if row.pk in self.detections
                ],
                article.claims,
                [self._ruling(each) for row in rows for each in self.rulings[row.pk]],
                tuple(n for n, row in enumerate(rows) if row.is_placed_by_reviewer),
                article.is_confidential,
            )

    def _ruling(self, verdict: Verdict) -> RulingRecord:
        assert verdict.claim
        assert verdict.decided_at
        return RulingRecord(
            claim_record(self.positions[verdict.sentence_id], verdict.claim.fragments),
            link_place(verdict),
            verdict.label,
            verdict.reason,
            verdict.decided_by,
            verdict.decided_at,
            verdict.note,
            verdict.passage.text if verdict.passage else "",
            verdict.is_sent_back,
            verdict.rested_on if verdict.item_id else Verdict.RestedOn.NOTHING.value,
        )

    def _link(self, citation: Citation) -> LinkRecord:
        items = self.cited_items[citation.pk]
        spans = next((self._task(item) for item in items if item.kind == Item.Kind.SPANS), None)
        rated = [self._rated(item) for item in items if item.kind == Item.Kind.RATING]
        return LinkRecord(
            self.positions[citation.sentence_id],
            citation.start,
            citation.end,
            citation.url,
            self._paper(citation),
            spans,
            sorted(rated, key=lambda each: (each.claim, each.passages)),
            citation.origin,
            citation.is_withdrawn,
            citation.reference,
            citation.chosen_by,
        )

    def _paper(self, citation: Citation) -> PaperDraft | None:
        if not (paper := self.papers.get(citation.paper_id)):
            return None
        return PaperDraft(
            title=paper.title,
            passages=tuple(self.passages[citation.abstract_id]),
            doi=paper.doi,
            pmid=paper.pmid,
            pmcid=paper.pmcid,
            authors=tuple(paper.authors),
            journal=paper.journal,
            year=paper.year,
            publication_types=tuple(paper.publication_types),
            species=tuple(paper.species),
            notice=paper.notice,
            is_preprint=paper.is_preprint,
            source=self.sources.get(citation.abstract_id, "user"),
        )

    def _rated(self, item: Item) -> RatedClaim:
        assert item.claim
        return RatedClaim(
            claim_record(self.positions[item.claim.sentence_id], item.claim.fragments),
            self._task(item),
            tuple(self.passages[item.abstract_id]),
            tuple(self.evidence[item.pk]),
        )

    def _task(self, item: Item) -> Task:
        suggestions = self.suggestions[item.pk]
        numbers: dict[int | None, int] = {row.pk: n for n, row in enumerate(suggestions)}
        is_agreed = item.state == Item.State.SETTLED or item.dispute == Item.Dispute.UNCERTAIN
        return Task(
            [self._answer(row, numbers.get(row.suggestion_id)) for row in self.answers[item.pk]],
            [
                SuggestionRecord(s.model_version, self._said(s.content), s.confidence, s.created_at)
                for s in suggestions
            ],
            item.is_blind,
            item.is_gold,
            item.state,
            self._said(item.resolution) if is_agreed and item.resolution else None,
        )

    def _answer(self, answer: Any, suggestion: int | None) -> AnswerRecord:
        return AnswerRecord(
            answer.name,
            self._said(answer.content),
            answer.kind,
            answer.comment,
            answer.seconds,
            suggestion,
            answer.outcome,
            answer.created_at,
            answer.updated_at,
            tuple(
                RevisionRecord(self._said(earlier.content), earlier.written_at, earlier.comment)
                for earlier in self.history[answer.pk]
            ),
        )

    def _said(self, content: object) -> Judgement:
        return judgement(content, self.positions.__getitem__)

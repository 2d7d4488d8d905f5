"""Checking the whole story: making a claim of each sentence that reports one of its papers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.items.story import claim_whole_sentences, settled_sentences
from annotations.items.sync import sync_citations
from annotations.models import Item, Verdict
from annotations.revisions.carrying import earlier_placings
from corpus.models import Article, Citation, Passage, Project, Sentence
from corpus.story import MOVABLE, StoryPaper, headline_of, papers_of, tie
from ml.story.records import Line, Source


class Placing(NamedTuple):
    article: Article
    # As they were read.
    papers: list[StoryPaper]
    reported: list[tuple[Sentence, StoryPaper | None]]


def unplaced_articles(project: Project) -> QuerySet[Article]:
    """Each waits for its abstracts, and for its links' claims, which may lie in any sentence."""
    own = Citation.objects.filter(sentence__article=OuterRef("pk")).exclude(MOVABLE)
    read = Item.objects.filter(
        citation=OuterRef("pk"), kind=Item.Kind.SPANS, needs_suggestion=False
    )
    is_needed = Q(origin=Citation.Origin.ABOUT) | ~Q(sentence__kind=Sentence.Kind.REFERENCE)
    return project.articles.filter(
        ~Exists(own.filter(is_needed, state=Citation.State.PENDING)),
        ~Exists(own.checked().filter(~Exists(read))),
        needs_placing=True,
    )


def place_sentences(article: Article) -> Placing:
    from ml.story.placing import place  # The web process has no use for its patterns.

    papers = papers_of(article)
    if article.replaced_by_id:
        return Placing(article, papers, [])
    sentences = list(article.sentences.exclude(kind=Sentence.Kind.REFERENCE))
    headline = headline_of(article, sentences) if any(it.is_known for it in papers) else None
    if headline and not headline.pk:
        sentences.insert(0, headline)
    places = place(_lines(sentences, headline, papers), _sources(papers))
    found = (None if number is None else papers[number] for number in places)
    known = [paper if paper and paper.is_known else None for paper in found]
    return Placing(article, papers, list(zip(sentences, known, strict=True)))


@transaction.atomic
def record_placing(placing: Placing) -> None:
    """If the papers have changed meanwhile, nothing is stored."""
    waiting = Article.objects.select_for_update(no_key=True).filter(needs_placing=True)
    article = waiting.filter(pk=placing.article.pk).first()
    if article is None or _state(papers_of(article)) != _state(placing.papers):
        return
    Article.objects.filter(pk=article.pk).update(needs_placing=False)
    for sentence, _ in placing.reported[:1]:
        if not sentence.pk:
            sentence.save()
    fixed, claimed = settled_sentences(article), _claimed_by_links(article)
    kept = _as_in_earlier_versions(article, placing, fixed)
    wanted = [
        (sentence, None if sentence.pk in claimed else kept.get(sentence.pk, paper))
        for sentence, paper in placing.reported
        if sentence.pk not in fixed
    ]
    changed = tie(article, wanted)
    sync_citations(changed)
    claim_whole_sentences(changed)


def _as_in_earlier_versions(
    article: Article, placing: Placing, fixed: set[int]
) -> dict[int, StoryPaper | None]:
    """By sentence id, where unchanged sentences stay, unless the story has dropped that paper.

    A reviewer's placing holds. One that people only worked on yields to another paper, but not to
    none, or an objection could be lost.
    """
    earlier, kept, by_reviewer = earlier_placings(article), {}, []
    written = Citation.objects.written().filter(sentence__article=article).exclude(MOVABLE)
    taken = fixed | set(written.values_list("sentence", flat=True)) if earlier else fixed
    for sentence, found in placing.reported:
        if sentence.pk in taken or sentence.pk not in earlier:
            continue
        was, is_reviewers = earlier[sentence.pk]
        paper = next((it for it in placing.papers if was and it.is_that_of(was)), None)
        if (paper or not was) and (is_reviewers or not found):
            kept[sentence.pk] = paper
            if is_reviewers:
                sentence.is_placed_by_reviewer = True
                by_reviewer.append(sentence)
    Sentence.objects.bulk_update(by_reviewer, ["is_placed_by_reviewer"], batch_size=100)
    return kept


def _claimed_by_links(article: Article) -> set[int]:
    cited = Citation.objects.filter(sentence__article=article).exclude(MOVABLE)
    verdicts = Verdict.objects.filter(citation__in=cited, is_current=True)
    return set(verdicts.values_list("sentence", flat=True))


def _state(papers: Sequence[StoryPaper]) -> list[object]:
    return [(it.pk, it.state, it.paper_id, it.abstract_id) for p in papers for it in p.citations]


def _lines(
    sentences: Sequence[Sentence], headline: Sentence | None, papers: Sequence[StoryPaper]
) -> list[Line]:
    cites = defaultdict(list)
    for number, paper in enumerate(papers):
        for citation in paper.citations:
            if citation.origin != Citation.Origin.ABOUT:
                cites[citation.sentence_id].append(number)
    return [
        Line(
            each.text,
            -1 if each.kind == Sentence.Kind.TITLE else each.paragraph,
            is_headline=each is headline,
            is_heading=each.kind == Sentence.Kind.HEADING,
            cites=tuple(cites[each.pk]),
            linked_share=sum(end - start for start, end, _ in each.other_links) / len(each.text),
        )
        for each in sentences
    ]


def _sources(papers: Sequence[StoryPaper]) -> list[Source]:
    passages = Passage.objects.filter(abstract__in=[it.citation.abstract_id for it in papers])
    abstracts: dict[int | None, list[str]] = defaultdict(list)
    for abstract_id, text in passages.values_list("abstract", "text"):
        abstracts[abstract_id].append(text)
    return [
        Source(
            paper.citation.paper.title if paper.citation.paper else "",
            " ".join(abstracts[paper.citation.abstract_id]),
            paper.is_subject,
            paper.is_known,
        )
        for paper in papers
    ]

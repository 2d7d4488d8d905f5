"""The claims of sentences that report a paper without citing it, and reviewers' word on them."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from annotations.answers.content import SpanContent
from annotations.errors import UnavailableError
from annotations.items.claims import whole_sentence
from annotations.items.suggestions import record_suggestions
from annotations.items.sync import sync_citations
from annotations.models import Answer, Item, Verdict
from corpus.bulk import batches
from corpus.models import WITH_CITED, Article, Citation, Sentence
from corpus.staleness import check_unchanged
from corpus.story import MOVABLE, StoryPaper, known_papers, tie
from jobs.errors import UserError

# Stands where a model's version would. The judge sets an attribution aside by itself.
WHOLE_SENTENCE = "whole sentence"


def claim_whole_sentences(citation_ids: Sequence[int]) -> None:
    """Suggest the claims of those that are story citations. No model is needed for that."""
    for batch in batches(citation_ids):
        unread = Item.objects.filter(
            citation__in=batch,
            citation__origin=Citation.Origin.STORY,
            kind=Item.Kind.SPANS,
            needs_suggestion=True,
        )
        items = unread.select_related("sentence")
        record_suggestions(WHOLE_SENTENCE, [(it, whole_claim(it.sentence), 1) for it in items])


def whole_claim(sentence: Sentence) -> SpanContent:
    return {"claims": [whole_sentence(sentence)], "no_paper": False}


def settled_sentences(article: Article) -> set[int]:
    """Those that stay with their papers: a reviewer placed them, or people have worked on them."""
    answers = Answer.objects.filter(item__citation=OuterRef("pk"))
    rulings = Verdict.objects.filter(citation=OuterRef("pk"), is_ruling=True)
    worked_on = Citation.objects.filter(
        Q(Exists(answers)) | Q(Exists(rulings)),
        sentence__article=article,
        origin=Citation.Origin.STORY,
        is_withdrawn=False,
    )
    placed = article.sentences.filter(is_placed_by_reviewer=True)
    return {*worked_on.values_list("sentence", flat=True), *placed.values_list("pk", flat=True)}


def story_citation(sentence: Sentence) -> Citation | None:
    return sentence.citations.filter(origin=Citation.Origin.STORY, is_withdrawn=False).first()


@transaction.atomic
def place_sentence(
    sentence: Sentence, citation_id: int | None, user: User, *, seen: object = None
) -> None:
    """Say that a sentence reports the paper of that citation of its story or, with None, no paper.

    `seen` is the id of the `story_citation` that the reviewer had in view, or 0 for none.
    """
    article = Article.objects.select_for_update(no_key=True).get(pk=sentence.article_id)
    _check_movable(article, sentence)
    paper = _paper_cited_by(article, citation_id) if citation_id else None
    current = story_citation(sentence)
    stays = paper.is_that_of(current) if paper and current else not (paper or current)
    if not stays:
        check_unchanged(seen, current.pk if current else 0, "The sentence's paper")
        if current and current.items.filter(is_gold=True).exists():
            raise UnavailableError("This would retire a gold item. Remove it from gold first.")
    sentence.is_placed_by_reviewer = True
    sentence.save(update_fields=["is_placed_by_reviewer"])
    changed = tie(article, [(sentence, paper)])
    sync_citations(changed, user)
    claim_whole_sentences(changed)


def _paper_cited_by(article: Article, citation_id: int) -> StoryPaper:
    citation = Citation.objects.filter(sentence__article=article, pk=citation_id).first()
    for paper in known_papers(article):
        if citation and paper.is_that_of(citation):
            return paper
    raise UserError("That is not one of this story's papers. Choose one that it cites.")


def _check_movable(article: Article, sentence: Sentence) -> None:
    if article.replaced_by_id:
        raise UnavailableError("This story has changed since. Choose in its newer version.")
    if article.claims not in WITH_CITED:
        raise UnavailableError("This story's links are not checked. Check them first.")
    if sentence.kind == Sentence.Kind.REFERENCE:
        raise UnavailableError("This is a line of a reference list. Choose a sentence of the text.")
    if sentence.citations.written().exclude(MOVABLE).exists():
        raise UnavailableError(
            "This sentence cites a paper itself, and is checked against that. If it reports "
            "nothing, choose “Change the claim” on its card."
        )

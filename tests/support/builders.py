"""Projects with articles, abstracts, suggestions and answers, made without any model."""

import re
from uuid import uuid4

from annotations.answers.annotating import submit
from annotations.items.suggestions import record_suggestions
from annotations.items.sync import sync_citations
from annotations.models import Item
from corpus.models import Abstract, Article, Citation, Paper, Passage, Sentence

SENTENCES = (
    "Many people start the day with a hot drink.",
    "Coffee lowers the risk of gout, [a study] found.",
    "Tea was not examined.",
)
CLAIM = "Coffee lowers the risk of gout"
PASSAGES = (
    "We followed 4,000 adults for ten years.",
    "Coffee drinkers had a lower risk of gout.",
    "More trials are needed.",
)


def configure(project, **settings):
    for name, value in settings.items():
        setattr(project, name, value)
    project.save()


def make_abstract(project, passages=PASSAGES, title="Coffee and gout"):
    paper = Paper.objects.create(project=project, title=title)
    abstract = Abstract.objects.create(paper=paper, source="user")
    Passage.objects.bulk_create(
        Passage(abstract=abstract, position=position, text=text)
        for position, text in enumerate(passages)
    )
    return abstract


def make_article(project, sentences=SENTENCES, *, passages=PASSAGES, title="Morning habits"):
    """An article with its span items. Each `[anchor]` cites one abstract, or none is found."""
    article = Article.objects.create(project=project, title=title, digest=uuid4().hex)
    found = {"state": Citation.State.NOT_FOUND}
    if passages:
        abstract = make_abstract(project, passages)
        found = {"state": Citation.State.RESOLVED, "paper": abstract.paper, "abstract": abstract}
    rows = Sentence.objects.bulk_create(
        Sentence(article=article, position=position, text=re.sub(r"[\[\]]", "", text))
        for position, text in enumerate(sentences)
    )
    citations = Citation.objects.bulk_create(
        Citation(
            sentence=row,
            start=link.start() - 2 * earlier,
            end=link.end() - 2 * earlier - 2,
            url=f"https://journal.example/{row.pk}/{earlier}",
            **found,
        )
        for row, text in zip(rows, sentences, strict=True)
        for earlier, link in enumerate(re.finditer(r"\[.*?\]", text))
    )
    sync_citations(citation.pk for citation in citations)
    return article


def span_items(article):
    items = Item.objects.filter(kind=Item.Kind.SPANS, sentence__article=article)
    return list(items.order_by("pk"))


def make_span_item(project, sentences=SENTENCES, *, suggested=None, **article):
    """The item of a new article's first link, with the words `suggested` as the model's claim."""
    item = span_items(make_article(project, sentences, **article))[0]
    return suggest(item, spans(item, suggested)) if suggested else item


def make_span_items(project, count):
    sentences = [f"Coffee lowers risk number {number}, [a study] found." for number in range(count)]
    return span_items(make_article(project, sentences))


def make_rating_item(project, marked_by, *, suggested=None, **article):
    """An open rating item, whose span enough people settled: one user, or a list of them."""
    item = make_span_item(project, **article)
    for user in marked_by if isinstance(marked_by, list) else [marked_by]:
        answer(item, user, spans(item, CLAIM))
    rating = rating_item(item)
    return suggest(rating, ratings(*suggested)) if suggested else rating


def rating_item(span_item):
    """The live rating item of a link that has one claim."""
    items = Item.objects.filter(kind=Item.Kind.RATING, citation=span_item.citation_id)
    return items.exclude(state=Item.State.RETIRED).get()


def spans(item, *claims, no_paper=False):
    """Span content from words in the item's article. " … " separates a claim's fragments."""
    sentences = [item.sentence, *item.sentence.article.sentences.all()]
    marked = []
    for claim in claims:
        parts = claim.split(" … ")
        sentence = next(each for each in sentences if all(part in each.text for part in parts))
        starts = [sentence.text.index(part) for part in parts]
        fragments = [[start, start + len(part)] for start, part in zip(starts, parts, strict=True)]
        marked.append({"sentence": sentence.pk, "fragments": fragments})
    return {"claims": marked, "no_paper": no_paper}


def ratings(*scores):
    """Rating content from scores. "x" is a passage that contradicts the claim."""
    return {
        "ratings": [
            {"score": 2 if score == "x" else score, "contradicts": score == "x"} for score in scores
        ]
    }


def flagged(content, *kinds):
    """A model's content with a flag of each kind."""
    flags = [
        {
            "kind": kind,
            "detail": f"Flagged as {kind}.",
            "claim_words": "lowers",
            "evidence_words": "had",
        }
        for kind in kinds
    ]
    return content | {"flags": flags}


def suggest(item, content, *, model="test-model 1", confidence=0.9):
    record_suggestions(model, [(item, content, confidence)])
    item.refresh_from_db()
    return item


def answer(item, user, content, **options):
    """Lease the item and answer it, as an annotator would."""
    stored = submit(item, user, content, **options)
    item.refresh_from_db()
    return stored

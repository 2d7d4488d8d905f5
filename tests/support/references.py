"""A made-up paper, and stories that cite it with no link."""

from corpus.articles import store_article
from corpus.drafts import PaperDraft
from corpus.library import add_papers
from corpus.models import Article, Citation
from corpus.reading import abstract_passages, read_article
from corpus.resolution import resolve_citations
from tests.support.records import Record

TEA = Record(
    pmid="11",
    doi="10.1000/tea",
    title="Green tea and sleep in older adults: a randomised trial",
    abstract="We followed 200 older adults. Green tea lengthened their sleep.",
    authors=("Lee", "Park", "Müller"),
    journal="Sleep",
    year=2020,
)
MILK = Record(
    pmid="12",
    doi="10.1000/milk",
    title="Milk intake and hip fracture in women",
    abstract="We followed 900 women. Milk did not prevent hip fracture.",
    authors=("Wu",),
    journal="The Lancet",
    year=2019,
)
ENTRY = f"Lee J, Park M, Müller A. {TEA.title}. Sleep. 2020;43(2):11-19."
INVENTED = "Lee J, Park M. Green tea and memory in older adults. Sleep. 2020;43(2):20-29."
CLAIM = "Green tea lengthens sleep"


def numbered(entry):
    return f"{CLAIM} [1].\n\nReferences\n1. {entry}"


def draft_of(record, **changes):
    names = ("title", "doi", "pmid", "authors", "journal", "year")
    known = {name: getattr(record, name) for name in names}
    return PaperDraft(**known | {"passages": abstract_passages(record.abstract)} | changes)


def shelve(project, record, **changes):
    return add_papers(project, [draft_of(record, **changes)])[0]


def look_up(project, story, *, is_confidential=False):
    """Store a story, look for its papers, and return its citations."""
    article, _ = store_article(project, read_article(story))
    Article.objects.filter(pk=article.pk).update(is_confidential=is_confidential)
    citations = Citation.objects.filter(sentence__article=article)
    resolve_citations(citations.all())
    return list(citations)

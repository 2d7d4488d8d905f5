"""A fictional story that cites two papers, checked as a whole with no model."""

from annotations.models import Item
from corpus.articles import store_article
from corpus.drafts import PaperDraft
from corpus.library import add_papers
from corpus.models import Scope
from corpus.reading import abstract_passages, read_article
from tests.support.builders import ratings, spans, suggest
from verification.pipeline.story import place_sentences, record_placing, unplaced_articles

NAPS, TEA = "https://doi.org/10.5555/naps", "https://doi.org/10.5555/tea"
PAPERS = [
    PaperDraft(
        "Daytime napping and recall",
        abstract_passages("We assigned 412 adults to a daily nap. Nappers recalled 18% more."),
        url=NAPS,
    ),
    PaperDraft(
        "Green tea and blood pressure",
        abstract_passages("We followed 9,300 nurses. Tea drinkers had lower blood pressure."),
        url=TEA,
    ),
]
HEADLINE = "A daily nap sharpens memory in old age"
LEAD = "A short daily nap can sharpen the memory of older people."
NAP_RESULT = "After eight weeks, the nappers recalled 18% more words."
TEA_RESULT = "Those who drank it daily had lower blood pressure."
ADVICE = "If you feel drowsy all day, talk to your doctor."
BODY = [
    LEAD,
    f'The <a href="{NAPS}">new study</a>, published in Sleep Notes, followed 412 people.',
    NAP_RESULT,
    f'A <a href="{TEA}">separate study</a> of 9,300 nurses looked at green tea.',
    TEA_RESULT,
    ADVICE,
]
_PARAGRAPHS = "".join(f"<p>{each}</p>" for each in BODY)
STORY = f"<h1>{HEADLINE}</h1>{_PARAGRAPHS}"
# Only its title has the headline.
TITLED_STORY = f"<html><head><title>{HEADLINE}</title></head><body>{_PARAGRAPHS}</body></html>"


def store_story(project, html=STORY, *, claims=Scope.STORY, papers=PAPERS):
    add_papers(project, papers)
    return store_article(project, read_article(html), claims=claims)[0]


def work_through(project):
    """As the workers would, with each link's sentence as its claim, and every claim supported."""
    waiting = project.items.filter(needs_suggestion=True)
    for item in waiting.filter(kind=Item.Kind.SPANS):
        suggest(item, spans(item, item.sentence.text))
    for article in unplaced_articles(project):
        record_placing(place_sentences(article))
    for item in waiting.filter(kind=Item.Kind.RATING):
        suggest(item, ratings(1, 5))


def checked_story(project, html=STORY, **options):
    article = store_story(project, html, **options)
    work_through(project)
    return article


def placings(project):
    """The link against which each sentence that has none is checked."""
    verdicts = project.verdicts.filter(is_current=True, citation__origin="story")
    return dict(verdicts.values_list("sentence__text", "citation__url"))


def citation_of(article, url):
    return article.sentences.get(citations__url=url, citations__origin="link").citations.get()

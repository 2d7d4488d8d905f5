"""A story's papers, its headline, and the citations that tie its other sentences to them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from django.db.models import Q

from corpus.bulk import insert
from corpus.citations import OUTCOME
from corpus.limits import MAX_SENTENCE_CHARACTERS
from corpus.models import WITH_STORY, Article, Citation, Sentence
from corpus.scopes import want_placing

Origin = Citation.Origin

# A page may put a section's name, a date or a caption above its headline.
HEADLINE_WITHIN = 4
# What ties a sentence to a paper, or to none, without the author's having named the paper.
MOVABLE = Q(origin=Origin.STORY) | Q(origin=Origin.MENTION, paper=None)


@dataclass(frozen=True)
class StoryPaper:
    """A paper that the story cites or is about, with the citations that say so."""

    citations: tuple[Citation, ...]

    @property
    def citation(self) -> Citation:
        """The one whose link and abstract the story's other sentences take."""
        return min(self.citations, key=lambda each: (not each.abstract_id, not each.url))

    @property
    def is_subject(self) -> bool:
        return any(each.origin == Origin.ABOUT for each in self.citations)

    @property
    def is_known(self) -> bool:
        """A reference that matched nothing leaves nothing to check against, or to look up."""
        first = self.citation
        return bool(first.paper_id or (first.url and first.origin != Origin.REFERENCE))

    @property
    def name(self) -> str:
        return str(self.citation.paper or self.citation.url)

    def is_that_of(self, other: Citation) -> bool:
        if other.paper_id and self.citation.paper_id:
            return other.paper_id == self.citation.paper_id
        return any(other.key and other.key == each.key for each in self.citations)


def papers_of(article: Article) -> list[StoryPaper]:
    """In the order in which the story first cites them."""
    cited = Citation.objects.filter(sentence__article=article, is_withdrawn=False).exclude(MOVABLE)
    same: dict[object, list[Citation]] = defaultdict(list)
    in_order = cited.order_by("sentence__position", "start", "pk")
    for each in in_order.select_related("paper", "sentence"):
        same[each.paper or each.key or each].append(each)
    return [StoryPaper(tuple(citations)) for citations in same.values()]


def known_papers(article: Article) -> list[StoryPaper]:
    return [paper for paper in papers_of(article) if paper.is_known]


def headline_of(article: Article, sentences: Sequence[Sentence]) -> Sentence | None:
    """One of the sentences or, if the text lacks the title, an unsaved sentence that has it."""
    title, opening = _plain(article.title), sentences[:HEADLINE_WITHIN]
    for sentence in opening:
        if _plain(sentence.text) == title:
            # A text with no title goes by its first sentence, which may be a lead.
            is_lead = sentence.kind == Sentence.Kind.BODY and sentence.text.endswith(".")
            return None if is_lead else sentence
    for sentence in opening:
        text = _plain(sentence.text)
        # A title may add the site's name to the headline, or be its first words.
        is_alike = text in title or text.startswith(title) or sentence is opening[0]
        if sentence.kind == Sentence.Kind.HEADING and is_alike and 2 * len(text) > len(title):
            return sentence
    is_opening = any(_plain(sentence.text).startswith(title) for sentence in sentences[:1])
    if not title or is_opening or len(article.title) > MAX_SENTENCE_CHARACTERS:
        return None
    position, kind = Sentence.TITLE_POSITION, Sentence.Kind.TITLE
    return Sentence(article=article, position=position, kind=kind, text=article.title)


def tie(article: Article, wanted: Sequence[tuple[Sentence, StoryPaper | None]]) -> list[int]:
    """Tie each sentence to that paper or to none. Returns the ids of the citations to sync.

    A citation never changes its paper, or a verdict on one paper would stand for another. It is
    withdrawn, and comes back with its answers if the sentence does. A mention of "a study" gives
    way while its sentence has a paper, or a reviewer's word.
    """
    stored = defaultdict(list)
    for citation in Citation.objects.filter(MOVABLE, sentence__article=article):
        stored[citation.sentence_id].append(citation)
    new, changed = [], []
    for sentence, paper in wanted:
        own = stored[sentence.pk]
        fitting = (it for it in own if it.origin == Origin.STORY and paper and paper.is_that_of(it))
        kept = min(fitting, key=lambda citation: citation.is_withdrawn, default=None)
        if paper and kept is None:
            new.append(_story_citation(sentence, paper.citation))
        for citation in own:
            before = _standing(citation)
            if citation.origin == Origin.MENTION:
                citation.is_withdrawn = bool(paper) or sentence.is_placed_by_reviewer
            else:
                citation.is_withdrawn = citation is not kept
            if paper and citation is kept and not citation.abstract_id:
                _take_outcome(citation, paper.citation)
            if _standing(citation) != before:
                changed.append(citation)
    Citation.objects.bulk_update(changed, ["is_withdrawn", *OUTCOME], batch_size=100)
    return [citation.pk for citation in [*insert(new), *changed]]


def follow_citations(citation_ids: Iterable[int]) -> None:
    """Have the stories placed again whose papers these changed citations name."""
    sources = Citation.objects.filter(pk__in=citation_ids).exclude(origin=Origin.STORY)
    stories = Article.objects.filter(
        pk__in=sources.values("sentence__article"), claims__in=WITH_STORY
    ).order_by("project")
    for project_id, own in groupby(stories, attrgetter("project_id")):
        want_placing(project_id, list(own))


def _story_citation(sentence: Sentence, source: Citation) -> Citation:
    citation = Citation(
        sentence=sentence,
        origin=Origin.STORY,
        start=0,
        end=len(sentence.text),
        url=source.url,
        key=source.key,
        # If the paper is not the one that the reference describes, this sentence is in doubt too.
        reference="" if source.chosen_by else source.reference,
    )
    _take_outcome(citation, source)
    return citation


def _take_outcome(citation: Citation, source: Citation) -> None:
    for field in Citation._meta.concrete_fields:
        if field.name in OUTCOME:
            setattr(citation, field.attname, getattr(source, field.attname))


def _standing(citation: Citation) -> tuple[object, ...]:
    return citation.is_withdrawn, citation.state, citation.paper_id, citation.abstract_id


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))

"""“Find the paper”: the candidates for a citation that has no link."""

import heapq
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.conf import settings

from corpus.confidential import asking_about, confidential_among
from corpus.fulltext.showing import papers_of
from corpus.http import FetchError
from corpus.matching.choosing import check_unlinked
from corpus.matching.closeness import YEARS_APART
from corpus.matching.mentions import find_mention
from corpus.matching.searches import HITS, keywords, search_europe_pmc
from corpus.models import Citation, Paper, Passage, Sentence
from corpus.papers import current_abstracts
from corpus.reading.names import family_name, name_parts
from corpus.reading.works import read_work
from ml.stems import stems

LONGEST_FIELD = 500
MOST_WORDS = 12
OPENING_SENTENCES = 2

# These tell that there is a study, and not what it is about.
_FRAMING = re.compile(
    r"according|found|finds?|shows?|show(?:ed|n)|suggest(?:s|ed)?|report(?:s|ed)|says?|said|new"
    r"|stud(?:y|ies)|research(?:ers)?|scientists|published|journal|people|recent(?:ly)?|likely"
)


@dataclass(frozen=True)
class Query:
    words: str = ""
    author: str = ""
    journal: str = ""
    year: int | None = None


@dataclass(frozen=True)
class Candidate:
    title: str
    authors: tuple[str, ...]
    journal: str
    year: int | None
    url: str
    notice: str
    # The first sentences of its abstract.
    opening: str
    # Its id, if the project has it.
    paper: int | None = None


@dataclass
class Candidates:
    query: Query
    in_project: list[Candidate]
    in_europe_pmc: list[Candidate] = field(default_factory=list)
    # Why Europe PMC was not asked, or did not answer.
    problem: str = ""


def query_for(citation: Citation) -> Query:
    """What the story itself says of the paper."""
    text, work = citation.sentence.text, read_work(citation.reference)
    said = f"{text[: citation.start]} {text[citation.end :]}"
    if citation.reference:
        topic = work.title or (said if work.is_bare or work.place else work.words)
        author = work.first_author if work.is_bare else family_name(work.first_author)
        journal = work.place.journal if work.place else ""
        return Query(_topic(topic), "" if work.is_by_organisation else author, journal, work.year)
    # The next sentence may be the one that says where it was published.
    after = citation.sentence.article.sentences.filter(position=citation.sentence.position + 1)
    texts = [text, *after.filter(kind=Sentence.Kind.BODY).values_list("text", flat=True)]
    own, *others = (find_mention(each) for each in texts)
    mentions = [each for each in (own, *(it for it in others if it and it.goes_on)) if each]
    return Query(
        _topic(said) or _topic(" ".join(texts[1:])),
        journal=next((each.journal for each in mentions if each.journal), ""),
        year=next((each.year for each in mentions if each.year), None),
    )


def find_candidates(citation: Citation, query: Query) -> Candidates:
    check_unlinked(citation)
    found = Candidates(query, list(_in_project(citation, query)))
    if confidential_among([citation]):
        found.problem = "This check is confidential, so Europe PMC is not asked."
    elif settings.OFFLINE:
        found.problem = "Factcheck is working offline, so Europe PMC is not asked."
    else:
        try:
            found.in_europe_pmc = list(_in_europe_pmc(citation, query, found.in_project))
        except FetchError as error:
            found.problem = f"{error} Search again in a minute."
    return found


def _topic(text: str) -> str:
    return " ".join([word for word in keywords(text) if not _FRAMING.fullmatch(word)][:MOST_WORDS])


def _in_project(citation: Citation, query: Query) -> Iterator[Candidate]:
    """Those that share most with the query. The story's own papers are always among them."""
    words, author = stems(query.words), set(name_parts(query.author))
    journal = stems(query.journal)
    cited = Citation.objects.filter(sentence__article=citation.sentence.article_id)
    own = set(cited.values_list("paper", flat=True))

    def fit(paper: Paper) -> float:
        shared = len(words & stems(paper.title))
        shared += 2 * bool(author.intersection(name_parts(" ".join(paper.authors))))
        shared += 2 * bool(journal and journal <= stems(paper.journal))
        is_then = query.year and paper.year and abs(paper.year - query.year) <= YEARS_APART
        return shared + (bool(is_then) + (paper.pk in own)) / 2

    papers = papers_of(citation.sentence.article.project_id).order_by("-pk")
    best = [paper for paper in heapq.nlargest(HITS, papers.iterator(), fit) if fit(paper)]
    abstracts = current_abstracts(best)
    first = Passage.objects.filter(abstract__in=abstracts.values(), position__lt=OPENING_SENTENCES)
    passages = list(first.values_list("abstract__paper", "text"))
    for paper in best:
        yield _candidate(paper, [text for pk, text in passages if pk == paper.pk])


def _in_europe_pmc(citation: Citation, query: Query, known: list[Candidate]) -> Iterator[Candidate]:
    words = keywords(query.words)[:MOST_WORDS]
    with asking_about(citation):
        records = search_europe_pmc(words, query.author, query.journal, query.year)
    shown = {each.url for each in known}
    for record in records:
        details = ("title", "authors", "journal", "year", "pmid", "pmcid", "notice")
        paper = Paper(doi=record.doi.lower(), **{name: getattr(record, name) for name in details})
        if paper.url and paper.url not in shown:
            yield _candidate(paper, [each.text for each in record.passages[:OPENING_SENTENCES]])


def _candidate(paper: Paper, opening: list[str]) -> Candidate:
    return Candidate(
        str(paper),
        tuple(paper.authors),
        paper.journal,
        paper.year,
        paper.url,
        paper.notice,
        " ".join(opening),
        paper.pk,
    )

"""From a reference's words to its paper, or to the reason why there is none."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.conf import settings
from django.db.models import prefetch_related_objects

from corpus.citations import postpone, save_outcomes
from corpus.confidential import asking_about, confidential_among
from corpus.drafts import PaperDraft
from corpus.matching.closeness import described
from corpus.matching.searches import Finding, search_for
from corpus.matching.stored import lead_to, match_in_project
from corpus.models import Citation, Paper
from corpus.reading.works import Work, read_work
from ml.stems import stems

Origin, State = Citation.Origin, Citation.State

MENTIONED = "The story mentions a study here, but has no link or reference to it."
NO_ENTRY = "The story’s list of references has no entry with this number."
SEVERAL = "Several papers fit this reference, so a person must choose."
OFF_TOPIC = "Author and year alone do not show which paper this is, so a person must choose."
NOTHING = "The project’s papers, Crossref and PubMed have no close match for this reference."
NO_PAPER = "This reference matches no paper. It may be to a report, a book or a web page."
NO_HITS = "No record in Crossref or PubMed."


def match_references(citations: Sequence[Citation]) -> Iterator[list[Citation]]:
    """Settle citations that have no link. Yields, after each step, those given one to look up."""
    if not citations:
        return
    prefetch_related_objects(citations, "sentence__article")
    for origin, problem in ((Origin.MENTION, MENTIONED), (Origin.REFERENCE, NO_ENTRY)):
        wordless = [each for each in citations if each.origin == origin and not each.reference]
        _leave(wordless, State.NOT_FOUND, problem)
    by_project = defaultdict(list)
    for citation in citations:
        by_project[citation.sentence.article.project_id].append(citation)
    alike = defaultdict(list)
    for project_id, own in by_project.items():
        for citation, fitting in match_in_project(project_id, own).items():
            if fitting:
                _leave([citation], State.NOT_FOUND, SEVERAL)
            else:
                alike[citation.sentence.article_id, citation.reference].append(citation)
    yield [each for each in citations if each.state == State.PENDING and each.url]
    for (_, reference), same in alike.items():
        _seek(read_work(reference), same)
        yield [each for each in same if each.url]


def _seek(work: Work, citations: list[Citation]) -> None:
    lacking = "None of the project’s papers matches this reference, and"
    if work.is_by_organisation:
        _leave(citations, State.NOT_FOUND, NO_PAPER)
    elif confidential_among(citations):
        _leave(citations, State.OFFLINE, f"{lacking} a confidential check looks nothing up.")
    elif settings.OFFLINE:
        _leave(citations, State.OFFLINE, f"{lacking} Factcheck is working offline.")
    else:
        with asking_about(*citations):
            finding = search_for(work)
        _conclude(work, finding, citations)


def _conclude(work: Work, finding: Finding, citations: list[Citation]) -> None:
    paper = next(iter(finding.fitting), None)
    if finding.has_several:
        _leave(citations, State.NOT_FOUND, SEVERAL)
    # The service that is down may hold the paper, or a second by that author in that year.
    elif finding.outages and (work.is_bare or not paper):
        for citation in citations:
            citation.doubt = ""
            postpone(citation, finding.outages)
        save_outcomes(citations)
    elif paper and work.is_bare and not any(_is_about(paper, each) for each in citations):
        _leave(citations, State.NOT_FOUND, OFF_TOPIC)
    elif paper:
        lead_to(Paper(doi=paper.doi.lower(), pmid=paper.pmid).url, citations)
    elif re.search(r"https?://|www\.", work.text) or not (work.is_bare or work.is_full):
        _leave(citations, State.NOT_FOUND, NO_PAPER)
    else:
        nearest = finding.top_hit and f"Nearest record: {described(finding.top_hit)}"
        _leave(citations, State.NOT_FOUND, NOTHING, doubt=nearest or NO_HITS)


def _is_about(paper: PaperDraft, citation: Citation) -> bool:
    """An author's only paper in the services may still be a namesake's."""
    said = stems(citation.sentence.text) - stems(citation.reference)
    in_abstract = stems(" ".join(passage.text for passage in paper.passages))
    in_title = said & stems(paper.title)
    return bool(in_title) and len(in_title | (said & in_abstract)) >= 2


def _leave(citations: Sequence[Citation], state: str, problem: str, doubt: str = "") -> None:
    for citation in citations:
        citation.state, citation.problem, citation.doubt = state, problem, doubt
        citation.retry_at = None
    save_outcomes(citations)

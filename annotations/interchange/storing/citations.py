"""Citations, and the abstracts that a file gives with them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from django.db.models import Max

from annotations.interchange.records import LinkRecord
from annotations.interchange.storing.texts import StoredText
from corpus.articles import add_citations, new_citation
from corpus.citations import give_paper, save_outcomes
from corpus.drafts import Link, PaperDraft, PassageDraft
from corpus.library import add_papers
from corpus.models import Abstract, Citation, Paper, Passage, Project
from corpus.papers import current_abstracts, save_papers
from corpus.text import storable

NO_URL = "The imported file gives no URL for this link. Paste the abstract to check its claim."

Words = tuple[str, ...]


@dataclass(frozen=True)
class StoredLink:
    text: StoredText
    record: LinkRecord
    citation: Citation
    is_new: bool


def store_citations(
    project: Project, texts: Sequence[StoredText], added: Counter[str]
) -> list[StoredLink]:
    old = [text for text in texts if not text.is_new]
    cited = {text.sentence_id(link.sentence) for text in old for link in text.document.links}
    known: dict[tuple[int, int, int, str, str], list[Citation]] = defaultdict(list)
    for each in Citation.objects.filter(sentence__in=cited):
        known[each.sentence_id, each.start, each.end, each.url, each.origin].append(each)
    words = abstract_words({c.abstract_id for same in known.values() for c in same})

    links, taken = [], set()
    for text in texts:
        for record in text.document.links:
            place = (
                text.sentence_id(record.sentence),
                record.start,
                record.end,
                storable(record.url),
                record.origin,
            )
            free = [each for each in known[place] if record.url or id(each) not in taken]
            same_link = _same_link(record, free, words)
            citation = same_link or _new_citation(place[0], record)
            if not same_link:
                known[place].append(citation)
            taken.add(id(citation))
            links.append(StoredLink(text, record, citation, is_new=not same_link))

    changed = _give_papers(project, [link for link in links if _has_news(link, words)], added)
    save_outcomes([citation for citation in changed if citation.pk], overwrite=True)
    new = [citation for same in known.values() for citation in same if not citation.pk]
    added["link"] += len(add_citations(project.pk, new))
    return links


def words_of(passages: Iterable[PassageDraft]) -> Words:
    return tuple(storable(passage.text) for passage in passages)


def abstract_words(abstract_ids: Collection[int | None]) -> dict[int | None, Words]:
    """The sentences of each abstract, by which a file's copy of it is known."""
    words: dict[int | None, Words] = defaultdict(tuple)
    rows = Passage.objects.filter(abstract__in=[pk for pk in abstract_ids if pk])
    for abstract_id, text in rows.order_by("position").values_list("abstract", "text"):
        words[abstract_id] += (text,)
    return words


def store_loose_abstracts(project: Project, drafts: Sequence[PaperDraft]) -> list[int]:
    """The ids of abstracts that no link leads to any longer, but that were rated."""
    papers = save_papers(project.pk, drafts) if drafts else []
    abstracts = current_abstracts(papers)
    return [abstracts[paper.pk].pk for paper in papers]


def _same_link(
    record: LinkRecord, stored: list[Citation], words: dict[int | None, Words]
) -> Citation | None:
    if record.url:
        return next(iter(stored), None)
    # One marker, such as “[2-4]”, can stand for several references.
    stored = [each for each in stored if each.reference == storable(record.reference)]
    # With no URL the abstract tells them apart, and one that has none yet takes the file's.
    wanted = words_of(record.paper.passages) if record.paper else ()
    same = [each for each in stored if words[each.abstract_id] == wanted]
    open_to_it = [each for each in stored if not (wanted and each.abstract_id)]
    return next(iter(same + open_to_it), None)


def _new_citation(sentence_id: int, record: LinkRecord) -> Citation:
    citation = new_citation(sentence_id, Link(record.start, record.end, record.url))
    citation.origin = record.origin
    citation.reference, citation.chosen_by = storable(record.reference), storable(record.chosen_by)
    if not (record.url or citation.is_unmatched):
        citation.state, citation.problem = Citation.State.NOT_FOUND, NO_URL
    return citation


def _has_news(link: StoredLink, words: dict[int | None, Words]) -> bool:
    paper = link.record.paper
    if paper is None or not paper.passages:
        return paper is not None and link.citation.paper_id is None
    return words[link.citation.abstract_id] != words_of(paper.passages)


def _give_papers(project: Project, links: list[StoredLink], added: Counter[str]) -> list[Citation]:
    if not links:
        return []
    drafts = [
        replace(each.record.paper, url=each.record.url) for each in links if each.record.paper
    ]
    with counting_papers(project, added):
        papers = add_papers(project, drafts)
    abstracts = current_abstracts(papers)
    for link, paper in zip(links, papers, strict=True):
        give_paper(link.citation, paper, abstracts.get(paper.pk))
    return [link.citation for link in links]


@contextmanager
def counting_papers(project: Project, added: Counter[str]) -> Iterator[None]:
    """Count the papers and abstracts that the block adds to the project's library."""
    last_paper = Paper.objects.aggregate(last=Max("pk", default=0))["last"]
    last_abstract = Abstract.objects.aggregate(last=Max("pk", default=0))["last"]
    yield
    added["paper"] += project.papers.filter(pk__gt=last_paper).count()
    added["abstract"] += Abstract.objects.filter(
        pk__gt=last_abstract, paper__project=project
    ).count()

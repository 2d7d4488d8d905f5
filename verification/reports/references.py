"""What became of the references that a story lists and none of its sentences points at."""

from dataclasses import dataclass
from typing import TypedDict

from corpus.matching.closeness import described
from corpus.models import Article, Citation
from ml.flags.publication import doubtful_reference


class ListedRecord(TypedDict):
    citation: int
    text: str
    url: str | None
    state: str
    doubtful: bool
    explanation: str


@dataclass(frozen=True)
class Listed:
    citation: Citation

    @property
    def heading(self) -> str:
        if self.citation.doubt:
            return "May be invented"
        if self.citation.state == Citation.State.PENDING:
            return "Being looked for"
        return "On record" if self.citation.paper else "Not found"

    @property
    def explanation(self) -> str:
        citation, paper = self.citation, self.citation.paper
        if citation.doubt:
            flag = doubtful_reference(citation.reference, citation.doubt, bool(paper))
            return f"{flag.detail} {citation.doubt}"
        return described(paper) if paper else citation.problem

    def as_record(self) -> ListedRecord:
        return {
            "citation": self.citation.pk,
            "text": self.citation.reference,
            "url": self.citation.url or None,
            "state": self.citation.state,
            "doubtful": bool(self.citation.doubt),
            "explanation": self.explanation,
        }


def listed_references(article: Article) -> list[Listed]:
    """In the list's order. An entry that has several links is given once, by its worst."""
    citations = Citation.objects.listed_only().filter(sentence__article=article)
    by_text: dict[str, Citation] = {}
    for citation in citations.select_related("paper"):
        if citation.doubt or citation.reference not in by_text:
            by_text[citation.reference] = citation
    return [Listed(citation) for citation in by_text.values()]

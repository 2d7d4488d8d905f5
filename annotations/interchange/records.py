"""A project's content as plain data. Every format is read into these, and written from them.

As JSON they are the project's own lossless format, so a field is never renamed or removed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from corpus.drafts import Link, PaperDraft, PassageDraft, SentenceDraft
from corpus.text import digest_of
from ml.judging.records import Flag

Span = tuple[int, int]


@dataclass(frozen=True, order=True)
class ClaimRecord:
    sentence: int  # Its position in the document.
    fragments: tuple[Span, ...]


@dataclass(frozen=True)
class RatingRecord:
    score: float
    contradicts: bool = False


@dataclass(frozen=True)
class Judgement:
    """What an answer or a suggestion says: the claims of a text, or ratings for a claim."""

    claims: tuple[ClaimRecord, ...] = ()
    no_paper: bool = False
    ratings: tuple[RatingRecord, ...] = ()
    verdict: str | None = None
    reason: str | None = None
    deciding: int | None = None
    stances: tuple[str, ...] = ()
    flags: tuple[Flag, ...] | None = None
    contribution: float | None = None
    is_unproven: bool = False


@dataclass(frozen=True)
class RevisionRecord:
    content: Judgement
    written_at: datetime
    comment: str = ""


@dataclass(frozen=True)
class AnswerRecord:
    author: str
    content: Judgement
    kind: str = "annotation"
    comment: str = ""
    seconds: float | None = None
    suggestion: int | None = None  # Its position among the task's suggestions.
    outcome: str = ""
    created_at: datetime | None = None
    updated_at: datetime | None = None
    history: tuple[RevisionRecord, ...] = ()


@dataclass(frozen=True)
class SuggestionRecord:
    model_version: str
    content: Judgement
    confidence: float
    created_at: datetime | None = None


@dataclass
class Task:
    """An item with all that was said about it."""

    answers: list[AnswerRecord] = field(default_factory=list)
    suggestions: list[SuggestionRecord] = field(default_factory=list)
    is_blind: bool | None = None  # None leaves it to the project's share of blind items.
    is_gold: bool = False
    # These follow from the answers, so an import works them out again.
    state: str = ""
    settled: Judgement | None = None


@dataclass(frozen=True)
class EvidenceRecord:
    text: str
    source_title: str = ""
    source_url: str = ""
    retrieved_at: datetime | None = None
    # Of a passage from the body of a cited paper.
    section: str = ""
    page: int | None = None
    cites_others: bool = False


@dataclass
class RatedClaim:
    """A claim with what it is rated against: a paper's abstract, other evidence, or both."""

    claim: ClaimRecord
    task: Task
    abstract: tuple[PassageDraft, ...] = ()
    evidence: tuple[EvidenceRecord, ...] = ()

    @property
    def passages(self) -> list[str]:
        return [each.text for each in self.abstract] + [each.text for each in self.evidence]


@dataclass
class LinkRecord:
    """A citation. With no URL and the whole sentence as its anchor, it stands in for a link."""

    sentence: int
    start: int
    end: int
    url: str
    paper: PaperDraft | None = None
    spans: Task | None = None
    rated: list[RatedClaim] = field(default_factory=list)
    origin: str = "link"
    is_withdrawn: bool = False
    reference: str = ""
    chosen_by: str = ""

    @property
    def key(self) -> object:
        """With no URL, only the abstracts tell two links on the same words apart."""
        leads_to = self.url or self.reference or (self.paper and self.paper.passages)
        return self.sentence, self.start, self.end, self.origin, leads_to


@dataclass
class DetectionRecord:
    """Whether a sentence that cites nothing makes a claim worth checking."""

    sentence: int
    task: Task


@dataclass(frozen=True)
class RulingRecord:
    """A reviewer's word on a claim's verdict as a whole."""

    claim: ClaimRecord
    link: Span | None  # The sentence and the start of the link that it is cited by.
    verdict: str
    reason: str
    author: str
    decided_at: datetime
    note: str = ""
    passage: str = ""
    is_sent_back: bool = False
    rested_on: str = ""


@dataclass
class Document:
    """An article, or a text from a data file. Its sentences hold only links that cite nothing."""

    sentences: tuple[SentenceDraft, ...]
    title: str = ""
    url: str = ""
    publisher: str = ""
    published_on: date | None = None
    # Identifies a stored article. A text from a data file gets one from its words.
    digest: str = ""
    story: str = ""  # What its versions have in common.
    version: int = 1
    replaces: str = ""  # The digest of the version before it.
    links: list[LinkRecord] = field(default_factory=list)
    uncited: list[RatedClaim] = field(default_factory=list)
    detections: list[DetectionRecord] = field(default_factory=list)
    claims: str = "cited"  # Which of a stored article's claims are checked.
    rulings: list[RulingRecord] = field(default_factory=list)
    # The sentences of which a reviewer has said which paper they report, or that they report none.
    placed: tuple[int, ...] = ()
    is_confidential: bool = False

    def digest_of_words(self) -> str:
        """Links do not count, so that a later file can add some to a text that is stored."""
        words = [[each.text for each in self.sentences], [each.passages for each in self.uncited]]
        return digest_of(words)

    def text_of(self, claim: ClaimRecord) -> str:
        return joined(self.sentences[claim.sentence].text, claim.fragments)

    def rated_claims(self) -> Iterator[RatedClaim]:
        for link in self.links:
            yield from link.rated
        yield from self.uncited

    def tasks(self) -> Iterator[Task]:
        yield from (link.spans for link in self.links if link.spans)
        yield from (each.task for each in self.detections)
        yield from (rated.task for rated in self.rated_claims())


def joined(text: str, fragments: Sequence[Span]) -> str:
    return " ".join(text[start:end] for start, end in fragments)


def stands_in(link: Link | LinkRecord, sentence: str) -> bool:
    return not link.url and (link.start, link.end) == (0, len(sentence))


def span_task(author: str, claims: Sequence[ClaimRecord]) -> Task:
    return Task([AnswerRecord(author, Judgement(claims=tuple(sorted(set(claims)))))])

"""What an import would make of the start of a file, so that a misreading is seen beforehand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from annotations.interchange.detection import FORMATS, Source, open_source
from annotations.interchange.formats import label_studio
from annotations.interchange.reading import ImportOptions
from annotations.interchange.records import ClaimRecord, Document, LinkRecord, Span, stands_in
from annotations.interchange.unpacking import Contents, read_contents
from corpus.files.archives import Member
from corpus.files.notes import reading_files
from corpus.files.problems import Problem, counted, rows_and_files
from corpus.files.tables import Fields
from corpus.text import storable
from jobs.errors import UserError

ROWS_READ = 200
ROWS_SHOWN = 8
CELL_LENGTH = 400


@dataclass(frozen=True)
class Piece:
    text: str
    is_link: bool = False
    is_claim: bool = False


@dataclass(frozen=True)
class Example:
    pieces: list[Piece]
    details: list[str]


@dataclass
class Preview:
    formats: list[str] = field(default_factory=list)
    # For a table: its columns, the fields to map them to, and its first rows as they stand.
    columns: list[str] = field(default_factory=list)
    fields: Fields = field(default_factory=dict)
    rows: list[list[str]] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Why the file cannot be read at all with these options.
    error: str = ""
    encoding: str = ""

    @property
    def unreadable(self) -> str:
        return rows_and_files(self.problems)

    @property
    def label(self) -> str:
        return " and ".join(FORMATS[name].label for name in self.formats)


def preview(members: Sequence[Member], name: str, options: ImportOptions) -> Preview:
    shown = Preview()
    try:
        if [member.name for member in members] == [name] and options.format != "brat":
            with reading_files(options.encoding):
                _describe_table(shown, open_source(members[0], options))
        contents = read_contents(members, name, options, row_limit=ROWS_READ)
    except UserError as error:
        shown.error = str(error)
        return shown
    shown.formats, shown.problems = contents.formats, contents.problems
    shown.examples = list(islice(_examples(contents), ROWS_SHOWN))
    shown.notes, shown.encoding = contents.notes.lines(), " and ".join(contents.encodings)
    return shown


def _describe_table(shown: Preview, source: Source) -> None:
    if not source.table:
        return
    shown.formats = [source.format]
    rows = [row.values for row in source.table.sample(ROWS_SHOWN)]
    if source.format == "label-studio":
        rows = [data for row in rows if isinstance(data := row.get("data"), dict)]
        shown.fields = label_studio.FIELDS
        shown.columns = list(dict.fromkeys(key for row in rows for key in row))
    elif fields := FORMATS[source.format].fields:
        shown.fields, shown.columns = fields, source.table.columns
    shown.columns = [column for column in shown.columns if column == storable(column)]
    shown.rows = [[_cell(row.get(column)) for column in shown.columns] for row in rows[:3]]


def _cell(value: object) -> str:
    text = "" if value is None else storable(str(value))
    return text if len(text) <= 120 else f"{text[:120]}…"


def _examples(contents: Contents) -> Iterator[Example]:
    for document in contents.documents:
        for link in document.links:
            yield _link_example(document, link)
        for rated in document.uncited:
            text = document.sentences[rated.claim.sentence].text
            evidence = f"{counted(len(rated.evidence), 'passage')} of evidence"
            yield Example(_pieces(text, [], rated.claim.fragments), [evidence])
        if not (document.links or document.uncited):
            yield Example(_pieces(document.sentences[0].text, [], []), ["No link"])
    for article in contents.articles:
        links = sum(len(sentence.links) for sentence in article.sentences)
        details = [counted(len(article.sentences), "sentence"), counted(links, "link"), article.url]
        yield Example([Piece(article.title)], list(filter(None, details)))
    for paper in contents.papers:
        name = paper.url or paper.doi or paper.pmcid or f"PMID {paper.pmid}"
        abstract = f"Abstract of {counted(len(paper.passages), 'sentence')}"
        details = [name, abstract if paper.passages else "No abstract yet"]
        yield Example([Piece(paper.title or "Untitled paper")], details)


def _link_example(document: Document, link: LinkRecord) -> Example:
    text = document.sentences[link.sentence].text
    answers = link.spans.answers if link.spans else []
    claims: Sequence[ClaimRecord] = answers[0].content.claims if answers else ()
    marked = [
        span for claim in claims if claim.sentence == link.sentence for span in claim.fragments
    ]
    details = [link.url or "No URL"]
    if link.paper and link.paper.passages:
        details.append(f"Abstract of {counted(len(link.paper.passages), 'sentence')}")
    if count := len(answers) + sum(len(rated.task.answers) for rated in link.rated):
        details.append(counted(count, "answer"))
    anchor = [] if stands_in(link, text) else [(link.start, link.end)]
    return Example(_pieces(text, anchor, marked), details)


def _pieces(text: str, links: Sequence[Span], claims: Sequence[Span]) -> list[Piece]:
    def within(spans: Sequence[Span], position: int) -> bool:
        return any(start <= position < end for start, end in spans)

    end = min(len(text), CELL_LENGTH)
    edges = sorted({0, end, *(edge for span in (*links, *claims) for edge in span if edge < end)})
    pieces = [Piece(text[a:b], within(links, a), within(claims, a)) for a, b in pairwise(edges)]
    return [*pieces, Piece("…")] if end < len(text) else pieces

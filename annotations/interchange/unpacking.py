"""Reading all the files of one import into plain records. Nothing here touches the database."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from annotations.interchange.detection import (
    FORMATS,
    PAGE_SUFFIXES,
    SUFFIXES,
    TABLE_SUFFIXES,
    open_source,
)
from annotations.interchange.formats import brat
from annotations.interchange.merging import merge
from annotations.interchange.reading import Entry, ImportOptions, Notes, Reading
from annotations.interchange.records import Document
from corpus.drafts import ArticleDraft, PaperDraft
from corpus.files import limits
from corpus.files.archives import Member
from corpus.files.notes import reading_files
from corpus.files.problems import Place, Problem, quoted
from corpus.files.shelves import Shelf
from corpus.limits import MAX_ZIP_PAGES
from jobs.errors import UserError

# Done, total (0 if unknown), and a message.
Progress = Callable[[int, int, str], None]


def silent(done: int, total: int, message: str) -> None: ...


@dataclass
class Contents:
    formats: list[str] = field(default_factory=list)
    documents: Shelf[Document] = field(default_factory=Shelf)
    articles: Shelf[ArticleDraft] = field(default_factory=Shelf)
    papers: Shelf[PaperDraft] = field(default_factory=Shelf)
    problems: list[Problem] = field(default_factory=list)
    notes: Notes = field(default_factory=Notes)
    encodings: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.documents) + len(self.articles) + len(self.papers)

    def add(self, entry: Entry) -> None:
        match entry:
            case Document():
                merge(entry, self.documents, self.notes)
            case ArticleDraft():
                self.articles.put(entry)
            case PaperDraft():
                self.papers.put(entry)
            case Problem():
                self.problems.append(entry)


def read_contents(
    members: Sequence[Member],
    name: str,
    options: ImportOptions,
    *,
    progress: Progress = silent,
    row_limit: int | None = None,
) -> Contents:
    """`row_limit` reads only the start of each file, for a preview."""
    if options.format and options.format not in FORMATS:
        raise UserError(f"{quoted(options.format)} is no format. Choose from {', '.join(FORMATS)}.")
    contents = Contents()
    reading = Reading(options, contents.notes)
    entries = _entries(members, name, reading, contents.formats, row_limit)
    with reading_files(options.encoding) as files:
        for count, entry in enumerate(entries):
            limits.check_rows(count, name)
            contents.add(entry)
            if count and count % 100 == 0:
                progress(count, 0, f"Reading: {count:,} so far")
    for line in files.lines:
        contents.notes.say(line)
    contents.encodings = sorted(files.encodings)
    contents.formats = list(dict.fromkeys(contents.formats))
    return contents


def _entries(
    members: Sequence[Member], name: str, reading: Reading, formats: list[str], limit: int | None
) -> Iterator[Entry]:
    is_brat = reading.options.format in ("", "brat")
    pairs = brat.pairs_among(members) if is_brat else []
    if pairs:
        formats.append("brat")
        yield from brat.read(pairs[:limit], reading)
    elif reading.options.format == "brat":
        raise UserError(f"“{name}” has no .ann file. Give each .txt with its .ann, in one zip.")

    paired = {member.name for pair in pairs for member in pair if member}
    others = [member for member in members if member.name not in paired]
    if [member.name for member in members] == [name] and others:
        source = open_source(others[0], reading.options)
        formats.append(source.format)
        yield from source.entries(reading, limit)
        return

    readable = _readable(others, name, reading)
    for member in readable[: limit and 10]:
        try:
            source = open_source(member, reading.options)
            formats.append(source.format)
            yield from source.entries(_for_file(reading, source.format, member), limit)
        except UserError as error:
            yield Problem(Place(member.name), "", str(error))


def _readable(members: Sequence[Member], name: str, reading: Reading) -> list[Member]:
    # Beside pages or tables, a PDF is more often a report or a printed page than a paper.
    has_others = any(member.suffix in (*PAGE_SUFFIXES, *TABLE_SUFFIXES) for member in members)
    wanted = SUFFIXES if has_others else (*SUFFIXES, ".pdf")
    readable = []
    for member in members:
        # A browser keeps a saved page's frames and images in a folder with this ending.
        is_part_of_page = any(p.endswith("_files") for p in PurePosixPath(member.name).parts[:-1])
        if member.suffix in wanted and not is_part_of_page and reading.options.format != "brat":
            readable.append(member)
        else:
            reading.notes.count("Files of other kinds, left out", Place(member.name))
    suffixes = Counter(member.suffix for member in readable)
    if sum(suffixes[suffix] for suffix in (*PAGE_SUFFIXES, ".txt")) > MAX_ZIP_PAGES:
        raise UserError(f"“{name}” holds more than the limit of {MAX_ZIP_PAGES:,} pages. Split it.")
    return readable


def _for_file(reading: Reading, form: str, member: Member) -> Reading:
    """doccano's zip has a file for each annotator, or one for all."""
    stem = PurePosixPath(member.name).stem
    return replace(reading, file_author=stem) if form == "doccano" and stem != "all" else reading

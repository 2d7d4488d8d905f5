"""brat's standoff format: `name.txt` holds a text, and `name.ann` the marks on it."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from annotations.interchange.formats import marked
from annotations.interchange.formats.marked import Excerpt, Mark, MarkedText, Marking
from annotations.interchange.offsets import verified
from annotations.interchange.reading import Entry, Reading
from annotations.interchange.records import AnswerRecord, Document, Judgement, Span, joined
from corpus.decoding import decode_text
from corpus.files import values
from corpus.files.archives import Member
from corpus.files.problems import FieldError, Place, Problem
from corpus.files.writing import zip_chunks
from jobs.errors import UserError

NO_PAPER = "NoPaper"
CONFIGURATION = f"""[entities]
{marked.CLAIM}
{marked.LINK}
[relations]
Cites\tArg1:{marked.CLAIM}, Arg2:{marked.LINK}
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>
[events]
[attributes]
{NO_PAPER}\tArg:{marked.LINK}
"""

_SPAN = re.compile(r"(T\S*)\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)\s(.*)")
_RELATION = re.compile(r"R\S*\s+\S+ \w+:(\S+) \w+:(\S+)\s*")
_URL_NOTE = re.compile(r"#\S*\s+\S+ (\S+)\s+(https?://\S+)\s*")
_NO_PAPER = re.compile(rf"A\S*\s+{NO_PAPER} \S+\s*")
_BOM_AND_SPACE = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"


def pairs_among(members: Sequence[Member]) -> list[tuple[Member | None, Member]]:
    """Each `.ann` file, with its `.txt` file if that is there."""
    texts = {member.name[:-4]: member for member in members if member.suffix == ".txt"}
    return [(texts.get(each.name[:-4]), each) for each in members if each.suffix == ".ann"]


def read(pairs: Sequence[tuple[Member | None, Member]], reading: Reading) -> Iterator[Entry]:
    """Folders that hold files of the same name are taken for annotators' copies."""
    paths = [PurePosixPath(ann.name) for _, ann in pairs]
    are_copies = len({path.name for path in paths}) < len(paths)

    def texts() -> Iterator[MarkedText | Problem]:
        for (source, ann), path in zip(pairs, paths, strict=True):
            author = (are_copies and path.parent.name) or reading.file_author
            yield from _pair(source, ann, replace(reading, file_author=author))

    return marked.documents_from(texts(), reading)


def _pair(source: Member | None, ann: Member, reading: Reading) -> Sequence[MarkedText | Problem]:
    """The marked text, or else every line that spoils it."""
    if source is None:
        return [Problem(Place(ann.name), "", "Its .txt file is missing. Give both, in one zip.")]
    try:
        text = values.required_text(decode_text(source.read(), source.name), "text")
        content = data if (data := ann.read()).strip(_BOM_AND_SPACE) else None
        lines = io.StringIO(decode_text(content, ann.name) if content else "", newline=None)
    except UserError as error:
        return [Problem(Place(source.name), "", str(error))]
    except FieldError as error:
        return [error.at(Place(source.name))]

    marks: dict[str, Mark] = {}
    problems, others = [], []
    for number, line in enumerate((line.rstrip("\n") for line in lines), start=1):
        place = Place(ann.name, number)
        if line.startswith("T"):
            try:
                marks.update([_mark(text, line)])
            except FieldError as error:
                problems.append(error.at(place))
        elif line.startswith(tuple("RAMEN#*")):
            others.append((place, line))
        elif line.strip():
            problems.append(Problem(place, "", "It is not a line of brat's standoff format."))
    no_paper = any(_NO_PAPER.fullmatch(line) for _, line in others)
    for place, line in others:
        if not (_apply(line, marks) or _NO_PAPER.fullmatch(line)):
            reading.notes.count("Events, attributes, notes and other relations, left out", place)
    answer = AnswerRecord(reading.author, Judgement(no_paper=no_paper))
    return problems or [MarkedText(Place(source.name), text, [Marking(answer, [*marks.values()])])]


def _mark(text: str, line: str) -> tuple[str, Mark]:
    if not (found := _SPAN.fullmatch(line)):
        raise FieldError("", "Write a span as “T1<tab>Claim 0 4<tab>Heat”.")
    name, label, offsets, words = found.groups()
    spans = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
    fragments: list[Span] = []
    for start, end in verified(text, spans, words, name):
        between = text[fragments[-1][1] : start] if fragments else ""
        if between.isspace() and re.search(r"[\r\n]", between):  # brat cuts a span at line ends.
            start = fragments.pop()[0]
        fragments.append((start, end))
    return name, Mark(label, tuple(fragments))


def _apply(line: str, marks: dict[str, Mark]) -> bool:
    """Take a link's URL from a note on it, or a claim's link from a relation between them."""
    if (note := _URL_NOTE.fullmatch(line)) and note[1] in marks and marks[note[1]].is_link:
        marks[note[1]] = replace(marks[note[1]], url=note[2])
        return True
    if (relation := _RELATION.fullmatch(line)) and set(relation.groups()) <= set(marks):
        claim, link = sorted(relation.groups(), key=lambda name: marks[name].is_link)
        if marks[link].is_link and not marks[claim].is_link:
            cites = (*marks[claim].cites, marks[link].extent)
            marks[claim] = replace(marks[claim], cites=cites)
            return True
    return False


def write(documents: Iterable[Document]) -> Iterator[bytes]:
    def members() -> Iterator[tuple[str, str]]:
        yield "annotation.conf", CONFIGURATION
        for number, (excerpt, settled) in enumerate(marked.settled_excerpts(documents), start=1):
            yield f"{number:06}.txt", excerpt.text
            yield f"{number:06}.ann", "".join(f"{line}\n" for line in _lines(excerpt, settled))

    return zip_chunks(members())


def _lines(excerpt: Excerpt, settled: Judgement) -> Iterator[str]:
    anchor = excerpt.anchor_for(settled)
    if anchor:
        yield _span_line("T1", marked.LINK, excerpt.text, [anchor])
        if excerpt.url:
            yield f"#1\tAnnotatorNotes T1\t{''.join(excerpt.url.split())}"
        if settled.no_paper:
            yield f"A1\t{NO_PAPER} T1"
    for number, claim in enumerate(settled.claims, start=2):
        yield _span_line(f"T{number}", marked.CLAIM, excerpt.text, excerpt.fragments(claim))
        if anchor:
            yield f"R{number - 1}\tCites Arg1:T{number} Arg2:T1"


def _span_line(name: str, label: str, text: str, fragments: list[Span]) -> str:
    one_line = re.compile(r"[^\r\n]+")
    parts = [m.span() for span in fragments for m in one_line.finditer(text, *span) if m[0].strip()]
    offsets = ";".join(f"{start} {end}" for start, end in parts)
    return f"{name}\t{label} {offsets}\t{joined(text, parts)}"

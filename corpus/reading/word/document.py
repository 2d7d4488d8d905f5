"""A Word file to blocks: its body, then its notes."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from corpus import limits
from corpus.drafts import Link
from corpus.reading.blocks import Block
from corpus.reading.metadata import Metadata
from corpus.reading.word.comments import commented_links, sources_in_comments
from corpus.reading.word.contents import Contents, Note, Paragraph
from corpus.reading.word.layout import Line, lines_of
from corpus.reading.word.package import Package, W
from corpus.reading.word.sources import CitedWorks, link_fields, sources_of_note
from corpus.reading.word.styles import Numbering
from corpus.text import superscript

LONGEST_HEADLINE = 200


def word_blocks(content: bytes, name: str, url: str) -> tuple[list[Block], Metadata]:
    contents = Contents(Package(content, name))
    of_comments = sources_in_comments(contents)
    _check_count(len(of_comments), contents)
    contents.read_story(of_comments)
    if not any(piece.text.strip() for piece in contents.pieces()):
        raise contents.package.refusal("has no text to read. Choose a file that has the story.")

    works, body = CitedWorks(), list(_body(contents))
    notes = {note: _lines(note.paragraphs) for note in contents.notes.values()}
    lines = [*body, *chain.from_iterable(notes.values())]
    _check_count(sum(len(each.targets) for line in lines for each in line.fields), contents)
    for line in lines:
        link_fields(line, works)
    _link_notes(body, notes, contents)
    commented = ((line, link) for line in body for link in commented_links(line, of_comments))
    # One more than the limit is enough to have the article refused.
    for line, link in islice(commented, limits.MAX_LINKS + 1):
        line.block.commented.append(link)

    blocks = [line.block for line in lines]
    works.place_among(blocks)
    return blocks, Metadata(title=_title(blocks), url=url)


def _body(contents: Contents) -> Iterator[Line]:
    numbering, is_first = Numbering(contents.package), True
    for paragraph in contents.body:
        number = numbering.next_in(contents.styles.list_of(paragraph.element))
        if not (lines := list(lines_of(paragraph.pieces))):
            continue
        lines[0].block.number, lines[0].block.places = number, paragraph.bookmarks
        kind = contents.styles.kind(paragraph.element)
        if kind == "body" and paragraph.is_bibliography:
            kind = "reference"
        elif is_first and _looks_like_headline(paragraph):
            kind = "heading"
        for line in lines:
            line.block.kind = kind
        is_first = False
        yield from lines


def _looks_like_headline(paragraph: Paragraph) -> bool:
    """Many writers make it bold, and give it no style."""
    text = "".join(piece.text for piece in paragraph.pieces).strip()
    is_bold = all(piece.is_bold for piece in paragraph.pieces if piece.text.strip())
    is_in_table = any(True for _ in paragraph.element.iterancestors(f"{W}tc"))
    return is_bold and len(text) <= LONGEST_HEADLINE and not (text.endswith(".") or is_in_table)


def _title(blocks: Sequence[Block]) -> str:
    """It may follow a few lines for the desk: a slug, a byline, a date."""
    for block in blocks[:6]:
        if block.kind == "heading":
            return block.text
        if len(block.text) > 80 or block.text.endswith("."):
            break
    return ""


def _lines(paragraphs: Sequence[Paragraph]) -> list[Line]:
    lines = [line for paragraph in paragraphs for line in lines_of(paragraph.pieces)]
    for line in lines:
        line.block.kind = "reference"
    return lines


def _link_notes(body: Sequence[Line], notes: dict[Note, list[Line]], contents: Contents) -> None:
    """Link each note's mark, and each cross-reference to it, to the note's sources."""
    sources: dict[int, list[str]] = {}
    numbers = {f"#{name}": note.number for note in notes for name in note.bookmarks}
    for note, lines in notes.items():
        blocks, earlier = [line.block for line in lines], sources.get(note.number - 1, [])
        sources[note.number] = sources_of_note(blocks, f"note {note.number}", earlier)
        if blocks:
            _put_before(blocks[0], f"{superscript(str(note.number))} ")
    count = 0
    for line in body:
        links = line.block.links
        marks = [(numbers[it.url], (it.start, it.end)) for it in links if it.url in numbers]
        links[:] = [link for link in links if link.url not in numbers]
        for number, span in (*line.notes, *marks):
            links += [Link(*span, url) for url in sources[number]]
            _check_count(count := count + len(sources[number]), contents)


def _put_before(block: Block, label: str) -> None:
    block.text = label + block.text
    block.links = [Link(it.start + len(label), it.end + len(label), it.url) for it in block.links]


def _check_count(links: int, contents: Contents) -> None:
    if links > limits.MAX_LINKS:
        raise contents.package.refusal(
            f"is past the limit of {limits.MAX_LINKS:,} links for one article. Split it into parts."
        )

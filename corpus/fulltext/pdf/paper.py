"""A PDF as a paper, or the reason why it cannot be read as one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from corpus.fulltext.drafts import WholePaper
from corpus.fulltext.identity import doi_in, licence_in
from corpus.fulltext.outline import REFERENCES, is_usual_heading, outlined
from corpus.fulltext.passages import heading_words
from corpus.fulltext.pdf.columns import in_reading_order
from corpus.fulltext.pdf.extraction import extract
from corpus.fulltext.pdf.furniture import without_furniture
from corpus.fulltext.pdf.geometry import Line, Sheet, commonest_type, same_size
from corpus.fulltext.pdf.grids import with_grids
from corpus.fulltext.pdf.paragraphs import Paragraph, Speller, paragraphs_of
from corpus.fulltext.pdf.pieces import sheets_of
from corpus.fulltext.pdf.roles import Part, Typesetting
from jobs.errors import UserError

FEWEST_LETTERS_ON_A_PAGE = 100
_REMEDY = "Give a PDF whose text can be selected and copied, or paste the text."


def read_pdf(name: str, content: bytes) -> WholePaper:
    pdf = extract(name, content)
    printed = list(sheets_of(pdf.pages))
    sheets = without_furniture(printed)
    lines = [line for sheet in sheets for line in in_reading_order(sheet.pieces, sheet.page)]
    _check_legible(name, lines, len(pdf.pages))
    # A long list of references may have more letters than the body.
    main = list(takewhile(lambda it: not REFERENCES.fullmatch(heading_words(it.text)), lines))
    size, font = commonest_type(cell for line in main or lines for cell in line.cells)
    speller = Speller(lines)
    parts = list(paragraphs_of(list(with_grids(lines))))
    title = _title(parts, size, pdf.metadata["Title"])
    blocks = Typesetting(size, font, speller).blocks(
        parts[parts.index(title) + 1 :] if title else parts
    )
    small_print = _small_print(printed[0], lines[len(main) :], size)
    return replace(
        outlined(speller.joined(title.lines) if title else "", blocks),
        doi=doi_in([pdf.metadata["Subject"], *small_print, *_how_to_cite(lines)]),
        licence=licence_in("".join(small_print)),
        pages=len(pdf.pages),
    )


def _check_legible(name: str, lines: Sequence[Line], pages: int) -> None:
    """A scan may have a cover page, or a library's stamp, in real text."""
    letters = [0] * pages
    for line in lines:
        letters[line.page - 1] += len(line.text)
    if sum(count >= FEWEST_LETTERS_ON_A_PAGE for count in letters) <= pages / 4:
        raise UserError(
            f"“{name}” has little or no text: it seems to be a scan, with pictures of its pages. "
            f"{_REMEDY}"
        )
    if sum(len(word) for it in lines for word in re.findall(r"\w+", it.text)) < 0.4 * sum(letters):
        raise UserError(f"The fonts of “{name}” do not say which letters they draw. {_REMEDY}")


def _title(parts: Sequence[Part], body_size: float, declared: str) -> Paragraph | None:
    """What the file declares, if that is printed. Else the longest of what is printed largest."""
    first_page = parts[0].lines[0].page
    opening = takewhile(lambda part: part.lines[0].page == first_page, parts)
    paragraphs = [part for part in opening if isinstance(part, Paragraph)]
    fitting = [
        it for it in paragraphs if 1 <= it.text.count(" ") < 50 and not is_usual_heading(it.text)
    ]
    large = [it for it in fitting if it.size > 1.1 * body_size and it.text.count(" ") >= 2]
    for paragraph in fitting:
        if paragraph.size >= body_size and _letters(paragraph.text) == _letters(declared) != "":
            return paragraph
    if not large:
        return next((it for it in paragraphs[:2] if it in fitting and it.text[-1] != "."), None)
    largest = max(it.size for it in large)
    return max((it for it in large if it.size > 0.9 * largest), key=lambda it: len(it.text))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _small_print(first: Sheet, references: Sequence[Line], body_size: float) -> list[str]:
    """The first page with its head and foot, less the prose and references that name other DOIs."""
    cited = {cell for line in references if line.page == first.page for cell in line.cells}
    return [
        piece.text
        for piece in first.pieces
        if piece not in cited
        and not (same_size(piece.size, body_size) and len(re.findall(r" [a-z]+\b", piece.text)) > 3)
    ]


def _how_to_cite(lines: Sequence[Line]) -> list[str]:
    """Some journals print the DOI only at the end, above the way to cite the paper."""
    return [it.text for it, below in pairwise(lines) if below.text.startswith("Cite this article")]

"""All that is asked of PDFium: each page's text, with its place and its type."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as api

from corpus import limits
from corpus.fulltext.passages import check_length
from corpus.fulltext.pdf.geometry import WIDE_GAP, Word
from jobs.errors import UserError

# PDFium may not be entered by two threads at once, even for different files.
_PDFIUM = threading.Lock()
_LOCKED = (api.FPDF_ERR_PASSWORD, api.FPDF_ERR_SECURITY)
_HYPHEN_AT_LINE_END = 2


@dataclass(frozen=True)
class Extract:
    pages: list[list[Word]]
    metadata: dict[str, str]


def extract(name: str, content: bytes) -> Extract:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(content)) as document:
            _check_pages(name, document)
            pages = [_page_words(document, index) for index in range(len(document))]
            metadata = {key: document.get_metadata_value(key) for key in ("Title", "Subject")}
            return Extract(pages, metadata)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise UserError(
                f"“{name}” is encrypted. Open it with its password, save or print it as a PDF "
                "with none, and give that copy."
            ) from error
        raise UserError(
            f"“{name}” is a damaged or incomplete PDF. Download or save it again."
        ) from error


def _check_pages(name: str, document: pdfium.PdfDocument) -> None:
    if len(document) > limits.MAX_PAPER_PAGES:
        raise UserError(
            f"“{name}” has {len(document):,} pages, more than the limit of "
            f"{limits.MAX_PAPER_PAGES}. Give the paper without its supplements."
        )
    characters = 0
    for index in range(len(document)):
        with closing(document[index]) as page:
            characters += page.get_textpage().count_chars()
        check_length(characters, name)


def _page_words(document: pdfium.PdfDocument, index: int) -> list[Word]:
    with closing(document[index]) as page:
        return list(_words(page.get_textpage()))


def _words(page: pdfium.PdfTextPage) -> Iterator[Word]:
    """A word also ends where its font changes or its baseline moves, as at a superscript."""
    handle, box, x, y = page.raw, api.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    word, after_space = None, False
    for index in range(page.count_chars()):
        letter = _letter(api.FPDFText_GetUnicode(handle, index))
        if letter.isspace():
            after_space = True
            continue
        api.FPDFText_GetCharOrigin(handle, index, x, y)
        api.FPDFText_GetLooseCharBox(handle, index, box)
        if word and not after_space and _keeps_font(page, index, word, letter):
            left, right, baseline = _upright(word.direction, box, x.value, y.value)
            is_level = abs(baseline - word.baseline) < 0.1 * word.size
            if is_level and word.left - word.size < left < word.right + WIDE_GAP * word.size:
                word.text += letter
                word.right = max(word.right, right)
                continue
        if word:
            yield word
        size, font, direction = _type_of(page, index)
        place = _upright(direction, box, x.value, y.value)
        word, after_space = Word(letter, *place, size, font, direction, after_space), False
    if word:
        yield word


def _keeps_font(page: pdfium.PdfTextPage, index: int, word: Word, letter: str) -> bool:
    """Between two letters it does not matter, which saves most of the asking."""
    return (letter.isalpha() and word.text[-1].isalpha()) or _font_of(page, index) == word.font


def _font_of(page: pdfium.PdfTextPage, index: int) -> str:
    name = ctypes.create_string_buffer(128)
    api.FPDFText_GetFontInfo(page.raw, index, name, len(name), None)
    # Before a plus stands the tag of a subset, which may differ from page to page.
    return re.sub(r"^[A-Z]{6}\+", "", name.value.decode("latin-1")) or "unnamed"


def _letter(code: int) -> str:
    """A sign that the font does not name stays visible, since it may be a minus."""
    if code in (_HYPHEN_AT_LINE_END, 0xAD):
        return "-"
    is_named = 32 <= code < 0xD800 or 0xF900 <= code <= 0x10FFFF or code in (9, 10, 13)
    return chr(code) if is_named else "\ufffd"


def _type_of(page: pdfium.PdfTextPage, index: int) -> tuple[float, str, int | None]:
    matrix = api.FS_MATRIX()
    api.FPDFText_GetMatrix(page.raw, index, matrix)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = max(round(abs(api.FPDFText_GetFontSize(page.raw, index)) * scale, 1), 1.0)
    turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    direction = round(turns) % 4 if abs(turns - round(turns)) < 0.05 else None
    return size, _font_of(page, index), direction


def _upright(
    direction: int | None, box: api.FS_RECTF, x: float, y: float
) -> tuple[float, float, float]:
    """A letter's left, right and baseline, with the page turned so that it stands upright."""
    if direction == 1:
        return box.bottom, box.top, x
    if direction == 2:
        return -box.right, -box.left, y
    if direction == 3:
        return -box.top, -box.bottom, -x
    return box.left, box.right, -y

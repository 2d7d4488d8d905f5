"""All that is asked of PDFium: each page's text, with its place and its type."""

import ctypes
import math
import re
import threading
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as api

from corpus import limits
from corpus.fulltext.markers import raised
from corpus.fulltext.passages import check_length
from corpus.fulltext.pdf.geometry import Piece, Sheet
from jobs.errors import UserError

# PDFium may not be entered by two threads at once, even for different files.
_PDFIUM = threading.Lock()
_LOCKED = (api.FPDF_ERR_PASSWORD, api.FPDF_ERR_SECURITY)
_HYPHEN_AT_LINE_END = 2
# In type sizes. The spaces of a line are narrower, and those between columns are wider.
WIDE_GAP = 0.8

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_ACCENTS = dict(zip("´¨ˆ˜ˇ˚", "\u0301\u0308\u0302\u0303\u030c\u030a", strict=True))
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-z])")
# The Advent typesetting system, which many journals use, files its signs under other letters.
_ADVENT_SIGNS = str.maketrans("¼þðÞ\\", "=+()<")


@dataclass(frozen=True)
class Extract:
    sheets: list[Sheet]
    pages: int
    metadata: dict[str, str]


@dataclass(slots=True)
class _Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: str
    # In quarter turns. None for a slant, as of a watermark.
    direction: int | None
    after_space: bool


def extract(name: str, content: bytes) -> Extract:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(content)) as document:
            _check_pages(name, document)
            sheets = [
                sheet
                for index in range(len(document))
                for sheet in _sheets(index + 1, _page_words(document, index))
            ]
            metadata = {key: document.get_metadata_value(key) for key in ("Title", "Subject")}
            return Extract(sheets, len(document), metadata)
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


def _page_words(document: pdfium.PdfDocument, index: int) -> list[_Word]:
    with closing(document[index]) as page:
        text = page.get_textpage()
        return list(_words(text))


def _words(page: pdfium.PdfTextPage) -> Iterator[_Word]:
    """A word also ends where its baseline moves, as at a superscript."""
    handle, box, x, y = page.raw, api.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    word, after_space = None, False
    for index in range(page.count_chars()):
        letter = _letter(api.FPDFText_GetUnicode(handle, index))
        if letter.isspace():
            after_space = True
            continue
        api.FPDFText_GetCharOrigin(handle, index, x, y)
        api.FPDFText_GetLooseCharBox(handle, index, box)
        if word and not after_space:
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
        word, after_space = _Word(letter, *place, size, font, direction, after_space), False
    if word:
        yield word


def _letter(code: int) -> str:
    """A sign that the font does not name stays visible, since it may be a minus."""
    if code in (_HYPHEN_AT_LINE_END, 0xAD):
        return "-"
    is_named = 32 <= code < 0xD800 or 0xF900 <= code <= 0x10FFFF or code in (9, 10, 13)
    return chr(code) if is_named else "\ufffd"


def _type_of(page: pdfium.PdfTextPage, index: int) -> tuple[float, str, int | None]:
    matrix, font = api.FS_MATRIX(), ctypes.create_string_buffer(128)
    api.FPDFText_GetMatrix(page.raw, index, matrix)
    api.FPDFText_GetFontInfo(page.raw, index, font, len(font), None)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = max(round(abs(api.FPDFText_GetFontSize(page.raw, index)) * scale, 1), 1.0)
    turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    direction = round(turns) % 4 if abs(turns - round(turns)) < 0.05 else None
    # Before the plus stands the tag of a subset, which may differ from page to page.
    return size, re.sub(r"^[A-Z]{6}\+", "", font.value.decode("latin-1")) or "?", direction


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


def _sheets(page: int, words: Sequence[_Word]) -> Iterator[Sheet]:
    """The main direction, and any other with much prose or many figures. Stamps have neither."""
    by_direction = defaultdict(list)
    for word in words:
        if word.direction is not None:
            by_direction[word.direction].append(word)
    for rank, turned in enumerate(sorted(by_direction.values(), key=len, reverse=True)):
        pieces = [_piece(run, turn) for turn, run in enumerate(_runs(turned))]
        if not rank or (len(turned) > 60 and len(pieces) > 10):
            yield Sheet(page, pieces)


def _runs(words: Sequence[_Word]) -> Iterator[list[_Word]]:
    run = [words[0]]
    for word in words[1:]:
        last = run[-1]
        gap, smaller = word.left - last.right, min(word.size, last.size)
        is_level = abs(word.baseline - last.baseline) < 0.7 * max(word.size, last.size)
        is_initial = len(run) == len(last.text) == 1 and last.size > 2 * word.size
        if is_initial and last.text.isupper() and abs(gap) < word.size:
            word.text, word.left = last.text + word.text, last.left
            run = [word]
        elif is_level and -smaller < gap < WIDE_GAP * smaller:
            run.append(word)
        else:
            yield run
            run = [word]
    yield run


def _piece(words: Sequence[_Word], turn: int) -> Piece:
    sizes: Counter[float] = Counter()
    fonts: Counter[str] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
        fonts[word.font] += len(word.text)
    size = max(size for size, letters in sizes.items() if letters >= 0.25 * max(sizes.values()))
    baseline = next(word.baseline for word in words if word.size == size)
    [(font, letters)] = fonts.most_common(1)

    def is_raised(word: _Word) -> bool:
        return word.size < 0.9 * size and baseline - word.baseline > 0.15 * size

    parts = [(up, "".join(map(_spelt, run))) for up, run in groupby(words, is_raised)]
    text = ""
    for (up, part), (_, after) in zip(parts, [*parts[1:], (False, "")], strict=True):
        text += raised(part.replace(" ", ""), text, after) if up else part
    font = font if letters > 0.8 * fonts.total() else ""
    return Piece(text.strip(), words[0].left, words[-1].right, baseline, size, font, turn)


def _spelt(word: _Word) -> str:
    text = word.text.translate(_ADVENT_SIGNS) if word.font.startswith("Adv") else word.text
    if not text.isascii():
        text = _LOOSE_ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], text)
        text = unicodedata.normalize("NFC", text.translate(_LIGATURES))
    return " " * word.after_space + text

"""Reading one cell or JSON value as text, a number or an address."""

import math
import re
import unicodedata
from typing import Self
from urllib.parse import quote, urlsplit

from corpus.files import limits
from corpus.files.notes import note_controls
from corpus.files.problems import FieldError, quoted
from jobs.text import NOT_TEXT

_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)")
_MISSING = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "-"}
_NUMBER = re.compile(r"[+-]?\d{1,18}([.,]\d{1,18})?([eE][+-]?\d{1,2})?", re.ASCII)
_DOI = re.compile(r"(?:doi:\s*)?(10\.\d{4,9}/\S+)", re.IGNORECASE)
_PMID = re.compile(r"pmid:?\s*(\d{1,9})", re.IGNORECASE)
_WITHOUT_SCHEME = re.compile(r"([a-z0-9-]+\.)+[a-z]{2,}(/\S*)?", re.IGNORECASE)


class LinkedText(str):
    """A workbook's cell with a hyperlink behind its text."""

    url: str

    def __new__(cls, shown: str, url: str) -> Self:
        cell = super().__new__(cls, shown)
        cell.url = url
        return cell


def hyperlink(*cells: object) -> str:
    """The first web address behind any of these cells."""
    urls = (cell.url for cell in cells if isinstance(cell, LinkedText))
    return next(filter(_is_one_web_address, urls), "")


def exact_text(value: object, field: str) -> str:
    """The value as it stands, to the last space. A missing one is empty."""
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise FieldError(field, f"{quoted(value)} is not text.")
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    if len(text) > limits.MAX_TEXT_LENGTH:
        raise FieldError(field, f"It is over the limit of {limits.MAX_TEXT_LENGTH:,} characters.")
    if found := NOT_TEXT.search(text):
        raise FieldError(field, f"It holds U+{ord(found[0]):04X}, which is not text. Remove it.")
    return note_controls(text)


def text(value: object, field: str) -> str:
    trimmed = exact_text(value, field).strip()
    if _SPREADSHEET_ERROR.fullmatch(trimmed):
        raise FieldError(field, f"{trimmed} is a spreadsheet's error. Mend the formula.")
    return trimmed


def optional_text(value: object, field: str) -> str:
    """As `text`, but the words by which programs mark a missing value are empty too."""
    trimmed = text(value, field)
    return "" if trimmed in _MISSING else trimmed


def required_text(value: object, field: str) -> str:
    """The exact text, which must not be blank."""
    if not text(value, field):
        raise FieldError(field, "It is missing or empty. Fill it in.")
    return exact_text(value, field)


def number(value: object, field: str) -> float | None:
    """A number with a decimal point or a decimal comma."""
    written = unicodedata.normalize("NFKC", optional_text(value, field))
    if not written:
        return None
    if not _NUMBER.fullmatch(written):
        raise FieldError(field, f"{quoted(written)} is not a number.")
    return float(written.replace(",", "."))


def whole_number(value: object, field: str) -> int | None:
    found = number(value, field)
    # "1,000" and "1.000" could each be one or a thousand.
    if isinstance(value, str) and re.fullmatch(r"\d{1,3}[.,]000", value.strip()):
        raise FieldError(field, f"{quoted(value)} is ambiguous. Write it with no separator.")
    if found is not None and (found < 0 or found != math.floor(found)):
        raise FieldError(field, f"{quoted(value)} is not a whole number of zero or more.")
    return None if found is None else int(found)


def address(value: object, field: str) -> str:
    """A web address. A bare DOI, “PMID 123” or an address without its scheme is completed."""
    written = optional_text(value, field)
    if not written:
        return ""
    if doi := _DOI.fullmatch(written):
        return f"https://doi.org/{quote(doi[1], safe='/():;')}"
    if pmid := _PMID.fullmatch(written):
        return f"https://pubmed.ncbi.nlm.nih.gov/{pmid[1]}/"
    # Typing a new address into a cell leaves its old hyperlink behind, so a whole address wins.
    is_whole = _is_one_web_address(written) and not written.endswith(("…", "..."))
    if not is_whole and (behind := hyperlink(value)):
        return behind
    if re.search(r"[,;|\s]https?://", written) and re.match("https?://", written):
        raise FieldError(field, f"{quoted(written)} is not one web address. Give each its own row.")
    if _WITHOUT_SCHEME.fullmatch(written):
        return f"https://{written}"
    if not _is_one_web_address(written):
        raise FieldError(
            field, f"{quoted(written)} is not one web address. Give an https:// link or a DOI."
        )
    return written


def addresses(value: object, field: str) -> list[str]:
    """A cell that may list several addresses of one thing."""
    parts = re.split(r"(?<![,;|\s])[,;|\s]++(?=https?://)", optional_text(value, field))
    if len(parts) == 1 or not re.match("https?://", parts[0]):
        return list(filter(None, [address(value, field)]))
    return [address(part.rstrip(",;|"), field) for part in parts]


def _is_one_web_address(written: str) -> bool:
    try:
        parts = urlsplit(written)
    except ValueError:
        return False
    is_web = parts.scheme in ("http", "https") and bool(parts.hostname)
    return is_web and written.isprintable() and not re.search(r"\s", written)

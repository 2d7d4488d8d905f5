"""Pages that a browser saved as one file: Chrome's and Edge's MHTML, and Safari's web archive."""

import codecs
import email
import plistlib
import re
from dataclasses import dataclass

from jobs.errors import UserError

SAVED_SUFFIXES = (".mhtml", ".mht", ".webarchive")

_MHTML = re.compile(rb"([\w-]+:.*\n|[ \t].*\n){0,30}Content-Type: multipart/related", re.IGNORECASE)


@dataclass(frozen=True)
class SavedPage:
    html: bytes
    url: str
    charset: str


def saved_page(data: bytes, subject: str) -> SavedPage | None:
    """The page without its images and frames, if the file is such an archive."""
    is_safari = data.startswith(b"bplist00")
    if not (is_safari or _MHTML.match(_as_mail(data[:8192]))):
        return None
    try:
        page = _from_web_archive(data) if is_safari else _from_mhtml(data)
    except (ValueError, LookupError, TypeError, RecursionError):
        page = None
    if page is None:
        raise UserError(f"{subject} holds no page that can be read. Save the page as HTML.")
    return page


def _as_mail(data: bytes) -> bytes:
    """Undo an editor's byte-order mark and CR line ends. A binary part needs its own CRs kept."""
    data = data.removeprefix(codecs.BOM_UTF8)
    return re.sub(rb"\r\n?", b"\n", data) if re.match(rb"[^\r\n]*\r(?!\n)", data) else data


def _from_mhtml(data: bytes) -> SavedPage | None:
    for part in email.message_from_bytes(_as_mail(data)).walk():
        html = part.get_payload(decode=True) if part.get_content_type() == "text/html" else None
        if isinstance(html, bytes):
            return SavedPage(
                html, str(part["Content-Location"] or ""), part.get_content_charset("")
            )
    return None


def _from_web_archive(data: bytes) -> SavedPage | None:
    page = plistlib.loads(data)["WebMainResource"]
    if not isinstance(html := page["WebResourceData"], bytes):
        return None
    charset = page.get("WebResourceTextEncodingName", "")
    return SavedPage(html, str(page["WebResourceURL"]), str(charset))

"""Word files. This module only recognises them, so that python-docx loads when one is read."""

import io
import zipfile

from corpus.files.archives import ZIP_ERRORS, is_word_document, is_zip

WORD_SUFFIXES = (".docx", ".doc")
# The container of Word 97-2003, and of any Office file that has a password.
OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def is_word(content: bytes, suffix: str = "") -> bool:
    """Also true of one that cannot be read, so that its refusal can say why."""
    if content.startswith(OLD_OFFICE):
        return suffix in WORD_SUFFIXES or "WordDocument".encode("utf-16-le") in content
    return suffix == ".docx" or (is_zip(content) and _has_word_parts(content))


def _has_word_parts(content: bytes) -> bool:
    try:
        return is_word_document(zipfile.ZipFile(io.BytesIO(content)))
    except ZIP_ERRORS:
        return False

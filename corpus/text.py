"""Small repairs that all text gets on its way in, and the digest by which it is known again."""

import hashlib
import json
import re

from jobs.text import storable as storable

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")

_SUPERSCRIPTS = str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")


def uncoloured(text: str) -> str:
    """Drop a terminal's colour codes whole, or `[32m` would be left as a word."""
    return _COLOUR_CODE.sub("", text)


def visible(text: str) -> str:
    """Drop soft hyphens and zero-width characters, which would cut words in two for the models."""
    return _INVISIBLE.sub("", storable(uncoloured(text)))


def plain_line_ends(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def superscript(text: str) -> str:
    """Write raised text so that ten to the fifth never reads as 105."""
    if re.fullmatch(r"[0-9+\-−–=()]+", text):
        return text.translate(_SUPERSCRIPTS)
    if text in {"st", "nd", "rd", "th", "TM"} or not re.search(r"\w", text):
        return text
    return f"^{text}" if text.isalnum() else f"^({text})"


def digest_of(content: object) -> str:
    """The SHA-256 of a JSON value. These are stored, so the way it is written must never change."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()

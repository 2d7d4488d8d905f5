"""Signs that a font files under other characters. Left so, “n=30” would be read as “n530”."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from corpus.fulltext.pdf.geometry import Word

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_ACCENTS = dict(zip("´¨ˆ˜ˇ˚", "\u0301\u0308\u0302\u0303\u030c\u030a", strict=True))
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-z])")
# The fonts of the Advent typesetting system, which many journals use.
_ADVENT = str.maketrans("¼þðÞ\\", "=+()<")
# Mathematical Pi and its copies, which go by many names.
_PI = str.maketrans("123456789,.#$", "+−×÷=±∓°′<>≤≥")


def pi_fonts(pages: Iterable[Sequence[Word]]) -> set[str]:
    """Fonts whose digits stand singly, within numbers that are set in another font."""
    within: Counter[str] = Counter()
    real = set()
    for words in pages:
        real |= {word.font for word in words if re.search(r"\d\d|[A-Za-z]{3}", word.text)}
        for word, after in pairwise(words):
            is_level = abs(word.baseline - after.baseline) < 0.1 * word.size
            if is_level and word.text.isdigit() and after.text[0].isdigit():
                within[word.font] += word.font != after.font
    return {font for font, count in within.items() if count > 1} - real


def spelt(word: Word, pi: set[str]) -> str:
    text = word.text.translate(_PI) if word.font in pi else word.text
    text = text.translate(_ADVENT) if "Adv" in word.font else text
    if text.isascii():
        return text
    text = _LOOSE_ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", text.translate(_LIGATURES))

"""The Symbol font draws other signs in the place of letters, so that its “mg” is “μg”."""

from string import ascii_letters

from corpus.reading.word.package import Element, W

_SIGNS = str.maketrans(
    ascii_letters + "-" + "".join(map(chr, range(0xA1, 0xE0))),
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−"
    "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
)
# Word may store any picture font's characters here.
_FROM_PRIVATE_USE = {0xF000 + code: code for code in range(0x20, 0x100)}


def from_symbol_font(text: str) -> str:
    return text.translate(_FROM_PRIVATE_USE).translate(_SIGNS)


def symbol_of(element: Element) -> str:
    """What a `w:sym` shows, or nothing if it is a picture, such as one of Wingdings."""
    try:
        character = chr(int(element.get(f"{W}char", ""), 16))
    except (ValueError, OverflowError):
        return ""
    if element.get(f"{W}font") == "Symbol":
        return from_symbol_font(character)
    return "" if ord(character) in _FROM_PRIVATE_USE else character

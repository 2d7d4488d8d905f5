"""Finding, in code points, the words that a file means by its offsets or its quotations."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from annotations.interchange.records import Span, joined
from corpus.files.problems import FieldError, quoted

_ALIKE = ["'‘’ʼ", '"“”', "-‐‑–—"]
_ELLIPSIS = re.compile(r"\s*(?:\[…\]|\[\.\.\.\]|…|\.\.\.)\s*")


def checked_span(text: str, start: object, end: object, field: str) -> Span:
    if start is None or end is None:
        raise FieldError(field, "An offset is missing. Give both the start and the end.")
    if type(start) is not int or type(end) is not int:
        raise FieldError(
            field, f"The offsets {quoted(start)}, {quoted(end)} are not whole numbers."
        )
    if not 0 <= start < end <= len(text):
        raise FieldError(
            field, f"The offsets {start}-{end} are not a span of the text's {len(text)} characters."
        )
    if text[start:end].isspace():
        raise FieldError(field, f"The offsets {start}-{end} cover only white space.")
    return start, end


def checked_fragments(text: str, fragments: Sequence[Span], field: str) -> tuple[Span, ...]:
    ordered = sorted(checked_span(text, *fragment, field) for fragment in fragments)
    if not ordered or any(left[1] > right[0] for left, right in pairwise(ordered)):
        raise FieldError(field, "A claim needs one or more fragments that do not overlap.")
    return tuple(ordered)


def verified(text: str, spans: Sequence[Span], words: str, field: str) -> tuple[Span, ...]:
    """The spans that hold `words`, whichever way of counting their writer used."""
    # Label Studio writes a line break inside a span as a backslash and an n.
    wanted = (words, words.replace("\\n", "\n"))
    for compared in (str, _plain_words):  # Exactly if possible.
        for convert in _countings(text):
            converted = [(convert(start), convert(end)) for start, end in spans]
            is_inside = all(0 <= start < end <= len(text) for start, end in converted)
            if is_inside and compared(joined(text, converted)) in map(compared, wanted):
                return checked_fragments(text, converted, field)
    covered = joined(text, spans)
    found = quoted(covered) if covered.strip() else "no words"
    raise FieldError(
        field,
        f"The offsets cover {found}, and not {quoted(words)}. "
        "Was the text changed after it was marked?",
    )


def _plain_words(text: str) -> list[str]:
    """The words with white space and the encoding of accents normalised."""
    return unicodedata.normalize("NFC", text).split()


def _countings(text: str) -> Iterator[Callable[[int], int]]:
    """Code points; UTF-16 units; each with CRLF as one; and a byte-order mark as a character."""
    yield lambda offset: offset
    for is_utf16, is_crlf_one in ((True, False), (False, True), (True, True)):
        widths = (
            0 if is_crlf_one and before + char == "\r\n" else 1 + (is_utf16 and char > "\uffff")
            for before, char in pairwise(" " + text)
        )
        yield _converter(text, [0, *accumulate(widths)])
    yield lambda offset: offset - 1


def _converter(text: str, counted: list[int]) -> Callable[[int], int]:
    def convert(offset: int) -> int:
        index = bisect_left(counted, offset)
        if index > len(text) or counted[index] != offset:
            return -1
        return index + (index < len(text) and counted[index + 1] == offset)

    return convert


def occurrences(text: str, words: str) -> list[Span]:
    """Where the words are: exactly and as whole words if possible, or else as retyped."""
    exact = [(start, start + len(words)) for start in _starts_of(text, words)]
    if whole := [span for span in exact if _is_whole(text, span)]:
        return whole
    forms = dict.fromkeys(unicodedata.normalize(form, words) for form in ("NFC", "NFD"))
    retyped = [m.span() for m in re.finditer("|".join(map(_loose, forms)), text, re.IGNORECASE)]
    return [span for span in retyped if _is_whole(text, span)] or exact or retyped


def fragments_of(text: str, claim: str, field: str) -> tuple[tuple[Span, ...], bool]:
    """A quoted claim's fragments, which “…” separates, and whether it could lie elsewhere too."""
    if found := occurrences(text, claim):
        return (found[0],), len(found) > 1
    fragments: list[Span] = []
    for part in list(filter(None, _ELLIPSIS.split(claim))) or [claim]:
        after = fragments[-1][1] if fragments else 0
        later = [span for span in occurrences(text, part) if span[0] >= after]
        if not later:
            raise FieldError(
                field,
                f"{quoted(part)} is not in the text. Copy its words exactly, "
                "with “…” between separate parts.",
            )
        fragments.append(later[0])
    return tuple(fragments), False


def _starts_of(text: str, words: str) -> Iterator[int]:
    start = text.find(words)
    while start >= 0:
        yield start
        start = text.find(words, start + 1)


def _is_whole(text: str, span: Span) -> bool:
    return not any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in span)


def _loose(words: str) -> str:
    def pattern(char: str) -> str:
        alike = next((group for group in _ALIKE if char in group), char)
        return f"[{re.escape(alike)}]"

    return r"\s+".join("".join(map(pattern, word)) for word in words.split())

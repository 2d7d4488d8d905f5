"""From words to pieces: neighbours on one baseline, with superscripts read for what they are."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from corpus.fulltext.markers import raised
from corpus.fulltext.pdf.geometry import WIDE_GAP, Piece, Sheet, Word
from corpus.fulltext.pdf.signs import pi_fonts, spelt


def sheets_of(pages: Sequence[Sequence[Word]]) -> Iterator[Sheet]:
    pi = pi_fonts(pages)
    for page, words in enumerate(pages, 1):
        for word in words:
            word.text = spelt(word, pi)
        yield from _sheets(page, words)


def _sheets(page: int, words: Sequence[Word]) -> Iterator[Sheet]:
    """The main direction, and any other with much prose or many figures. Stamps have neither."""
    by_direction = defaultdict(list)
    for word in words:
        if word.direction is not None:
            by_direction[word.direction].append(word)
    for rank, turned in enumerate(sorted(by_direction.values(), key=len, reverse=True)):
        pieces = [_piece(run, turn) for turn, run in enumerate(_runs(turned))]
        if not rank or (len(turned) > 60 and len(pieces) > 10):
            yield Sheet(page, pieces)


def _runs(words: Sequence[Word]) -> Iterator[list[Word]]:
    for row in _rows(words):
        run, is_whole = row[:1], _is_stretched(row)
        for last, word in pairwise(row):
            if not is_whole and word.left - last.right > WIDE_GAP * min(word.size, last.size):
                yield run
                run = []
            run.append(word)
        yield run


def _rows(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Words that were drawn one after another, from left to right."""
    row = [words[0]]
    for word in words[1:]:
        last = row[-1]
        gap = word.left - last.right
        is_level = abs(word.baseline - last.baseline) < 0.7 * max(word.size, last.size)
        is_initial = len(row) == len(last.text) == 1 and last.size > 2 * word.size
        if is_initial and last.text.isupper() and abs(gap) < word.size:
            word.text, word.left = last.text + word.text, last.left
            row = [word]
        elif is_level and gap > -min(word.size, last.size):
            row.append(word)
        else:
            yield row
            row = [word]
    yield row


def _is_stretched(row: Sequence[Word]) -> bool:
    """A justified line may have wide spaces too, but they are all alike."""
    gaps = [word.left - last.right for last, word in pairwise(row) if word.after_space]
    size = row[0].size
    return (
        len(gaps) > 1
        and max(gaps) < min(min(gaps) + 0.25 * size, 5 * size)
        and any(word.text.isalpha() and word.text.islower() for word in row[1:])
    )


def _piece(words: Sequence[Word], turn: int) -> Piece:
    sizes: Counter[float] = Counter()
    fonts: Counter[str] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
        fonts[word.font] += len(word.text)
    size = max(size for size, letters in sizes.items() if letters >= 0.25 * max(sizes.values()))
    baseline = next(word.baseline for word in words if word.size == size)
    [(font, letters)] = fonts.most_common(1)

    def is_raised(word: Word) -> bool:
        return word.size < 0.9 * size and baseline - word.baseline > 0.15 * size

    parts = [
        (up, "".join(" " * it.after_space + it.text for it in run))
        for up, run in groupby(words, is_raised)
    ]
    text = ""
    for (up, part), (_, after) in zip(parts, [*parts[1:], (False, "")], strict=True):
        text += raised(part.replace(" ", ""), text, after) if up else part
    font = font if letters > 0.8 * fonts.total() else ""
    return Piece(text.strip(), words[0].left, words[-1].right, baseline, size, font, turn)

"""What each paragraph is: a heading, a caption, the text, or small print that is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from corpus.fulltext.drafts import Block, Kind
from corpus.fulltext.outline import FEWEST_ABSTRACT_WORDS, is_usual_heading
from corpus.fulltext.passages import HEADING_NUMBER
from corpus.fulltext.pdf.geometry import Line, same_size
from corpus.fulltext.pdf.grids import Grid
from corpus.fulltext.pdf.paragraphs import Paragraph, Speller, ends_sentence
from corpus.fulltext.tables import split_caption

Part = Paragraph | Grid

_FLOAT_DOI = re.compile(r"\s*(?:doi:\s?|https?://(?:dx\.)?doi\.org/)10\.\S+$")
MOST_HEADING_WORDS = 22


@dataclass
class _Text:
    """A paragraph that may go on in the next column, after a picture or a footnote."""

    lines: list[Line]
    size: float


@dataclass
class Typesetting:
    """The type of the paper's body, against which all else is judged."""

    size: float
    font: str
    speller: Speller
    _found: list[Block | _Text] = field(default_factory=list)
    _open: _Text | None = None
    # A whole section may be in small type. None until the section has some text.
    _section_size: float | None = None

    def blocks(self, parts: Sequence[Part]) -> list[Block]:
        headings, labels = self._headings(parts), self._labels(parts)
        for index, part in enumerate(parts):
            if isinstance(part, Grid):
                self._add_grid(part, labels.get(index, ""))
            elif index in labels:
                words = _FLOAT_DOI.sub("", split_caption(self.speller.joined(part.lines))[1])
                self._found.append(Block(words, Kind.CAPTION, part.page, label=labels[index]))
            elif index in headings:
                words, look = self.speller.joined(part.lines), f"{part.font} {part.size:.0f}"
                look += " capitals" * words.isupper()
                self._found.append(Block(words, Kind.HEADING, part.page, look=look))
                self._open = self._section_size = None
            elif not _FLOAT_DOI.fullmatch(part.text):
                self._add_text(part)
        return [
            Block(self.speller.joined(it.lines), page=it.lines[0].page)
            if isinstance(it, _Text)
            else it
            for it in self._found
        ]

    def _add_grid(self, grid: Grid, label: str) -> None:
        if label or grid.has_figures:
            page = grid.lines[0].page
            self._found += (Block(row, Kind.TABLE_ROW, page, label=label) for row in grid.rows())
        else:
            self._add_text(Paragraph(grid.lines))

    def _add_text(self, paragraph: Paragraph) -> None:
        usual = min(self._section_size or 0, self.size)
        if paragraph.size < 0.94 * usual:
            # Small print on the first page is about the authors and the journal.
            if paragraph.page > 1 and paragraph.is_prose and ends_sentence(paragraph.text):
                self._found.append(_Text(list(paragraph.lines), paragraph.size))
            return
        is_like_body = same_size(paragraph.size, self.size) and paragraph.font in (self.font, "")
        is_label = not (paragraph.is_prose or is_like_body or ends_sentence(paragraph.text))
        if self._open and _goes_on(self._open, paragraph):
            self._open.lines += paragraph.lines
        elif not (is_label and self._section_size and paragraph.page > 1):
            self._open = _Text(list(paragraph.lines), paragraph.size)
            self._found.append(self._open)
        if paragraph.is_prose and (
            is_like_body or paragraph.text.count(" ") > FEWEST_ABSTRACT_WORDS
        ):
            self._section_size = max(self._section_size or 0, paragraph.size)

    def _headings(self, parts: Sequence[Part]) -> set[int]:
        """A heading has text or another heading below it, which a label in a picture has not."""
        found: set[int] = set()
        for index in reversed(range(len(parts))):
            part, below = parts[index], parts[min(index + 1, len(parts) - 1)]
            if not isinstance(part, Paragraph):
                continue
            is_near = part is not below and below.lines[0].drop_from(part.lines[-1]) < 5
            heads_text = isinstance(below, Paragraph) and (
                index + 1 in found
                or same_size(below.size, self.size)
                or (below.is_prose and not split_caption(below.text)[0])
            )
            is_usual = is_usual_heading(part.text) and part.size > 0.7 * self.size
            is_placed = is_near and heads_text and not _is_in_list(part, [parts[index - 1], below])
            if is_usual or (is_placed and self._looks_like_heading(part)):
                found.add(index)
        return found

    def _looks_like_heading(self, paragraph: Paragraph) -> bool:
        text = paragraph.text
        is_numbered = bool(HEADING_NUMBER.match(text))
        stands_out = (
            paragraph.size > 1.08 * self.size
            or paragraph.font not in (self.font, "")
            or text.isupper()
            or (len(paragraph.lines) == 1 and text[-1] not in ".:?!" and not paragraph.is_prose)
        )
        is_sentence = text.endswith(".") and text.count(" ") > 6
        return (
            stands_out
            and paragraph.size > 0.85 * self.size
            and text.count(" ") < MOST_HEADING_WORDS
            and (is_numbered or text[:1].isupper())
            and bool(re.search(r"[^\W\d]{3}", text))
            and not (is_sentence or re.search(r"[=@]|[,;]$", text) or split_caption(text)[0])
        )

    def _labels(self, parts: Sequence[Part]) -> dict[int, str]:
        """The table or figure of each caption, grid and note, by the part's index."""
        labels = {
            index: label
            for index, part in enumerate(parts)
            if isinstance(part, Paragraph) and (label := split_caption(part.text)[0])
        }
        captions = {index for index, label in labels.items() if "Table" in label}
        for index in sorted(captions):
            owned = list(self._below_caption(parts, index, labels))
            if not any(isinstance(parts[each], Grid) for each in owned):
                is_below_grid = index and isinstance(parts[index - 1], Grid)
                owned += [index - 1] if is_below_grid and index - 1 not in labels else []
            labels |= dict.fromkeys(owned, labels[index])
        return labels

    def _below_caption(
        self, parts: Sequence[Part], caption: int, labels: dict[int, str]
    ) -> Iterator[int]:
        """A table's grids, also on the next pages, and its notes in small type."""
        for index in range(caption + 1, len(parts)):
            part, above = parts[index], parts[index - 1]
            if index in labels:
                return
            if isinstance(part, Paragraph):
                is_near = 0 < part.lines[0].drop_from(above.lines[-1]) < 4
                is_title = index == caption + 1 and len(above.lines[0].text) < 12
                is_small = part.size < 0.96 * self.size and not is_usual_heading(part.text)
                if not (is_near and (is_small or is_title)):
                    return
            yield index


def _is_in_list(paragraph: Paragraph, neighbours: Sequence[Part]) -> bool:
    """Item 4 follows item 3 at once, while section 4 follows the text of section 3."""
    if not (number := re.match(r"(\d{1,2})\.? ", paragraph.text)):
        return False
    adjacent = re.compile(rf"(?:{int(number[1]) - 1}|{int(number[1]) + 1})\.? [A-Z]")
    return any(adjacent.match(part.lines[0].text) for part in neighbours)


def _goes_on(text: _Text, paragraph: Paragraph) -> bool:
    last, first = text.lines[-1], paragraph.lines[0]
    if not same_size(text.size, paragraph.size):
        return False
    if ends_sentence(last.text):
        return first.text[:1].islower() and not re.match(r"\w{1,3}[.)]", first.text)
    is_next_column = first.drop_from(last) <= 0 or first.left > last.right
    return first.text[:1].islower() or (
        len(last.text) > 20 and (is_next_column or len(text.lines) > 2)
    )

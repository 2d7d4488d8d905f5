"""A paper as plain text: pasted, in Markdown, or with its parts labelled as in `BODY.RESULTS:`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby, pairwise
from statistics import median

from corpus.fulltext.drafts import Block, Kind, WholePaper
from corpus.fulltext.identity import doi_in
from corpus.fulltext.outline import is_usual_heading, outlined, whole_paper, with_marks
from corpus.fulltext.passages import LONGEST_HEADING, abstract_of, check_length, plain
from corpus.fulltext.tables import labels_in, row_texts, split_caption
from corpus.text import plain_line_ends, visible

# A figure's label and DOI, or a section's number, may be run into the label of the part.
_PART = re.compile(r"(?P<before>.{0,120}?)(?P<part>TITLE|ABSTRACT|BODY)(?:\.(?P<name>.*))?:\s*")
_MARKDOWN_HEADING = re.compile(r"#{1,6}(?= )")
_ENDS_SENTENCE = re.compile(r"[.!?][\"”’)\]\d,–-]*$")
# What a journal prints above the title: its citation, the page, and the kind of article.
_PAGE_HEAD = re.compile(
    r"""(?:19|20)\d\d(?:\)\ |(?:\ \w{3}(?:\ \d\d?)?)?[;,]\ ?)\d+\ ?(?:\(\d+\))?[:,]\ ?e?\d
    | \b\d+\ \((?:19|20)\d\d\)\ \d | \bvol\.\ ?\d | \bvolume\ \d+\W+(?:issue|number)
    | \bpage\ \d+\ of\ \d
    | ^(?:\d+\ +)?(?:\S+\ ){1,3}et\ al\b(?!\.?,?\ (?:\(\d+\)\ )?(?-i:[a-z]))
    | ^(?:running\ (?:head|title)|doi:|https?://|www\.|©|downloaded\ from) | \|\ www\.
    | ^(?:\W*(?:original|research|article|paper|investigation|review|open\ access|\d+)\b)+$""",
    re.IGNORECASE | re.VERBOSE,
)
LONGEST_WRAPPED_LINE = 130
LONGEST_ABSTRACT_ALONE = 4_500


def read_plain(name: str, text: str) -> WholePaper:
    check_length(len(text), name)
    lines = [line.rstrip() for line in plain_line_ends(visible(text)).strip().split("\n")]
    if lines[0] == "TITLE:":
        return _by_labels(lines)
    blocks = list(_blocks(_unwrapped(list(dropwhile(_is_page_head, lines)) or lines)))
    title = ""
    if len(blocks) > 1 and _is_title(blocks[0].text):
        title = blocks.pop(0).text.removeprefix("Title:")
    paper = outlined(title, blocks)
    doi = doi_in(line for line in lines[:30] if len(line) < LONGEST_HEADING)
    if len(text) <= LONGEST_ABSTRACT_ALONE and not (paper.passages and _has_sections(paper)):
        whole = abstract_of(with_marks([it for it in blocks if not doi_in([it.text])]))
        return WholePaper(title=plain(title), passages=whole, doi=doi)
    return replace(paper, doi=doi)


def _has_sections(paper: WholePaper) -> bool:
    return any(passage.section for passage in paper.body)


def _is_page_head(line: str) -> bool:
    return not line or (len(line) <= LONGEST_WRAPPED_LINE and bool(_PAGE_HEAD.search(line)))


def _is_title(text: str) -> bool:
    return len(text) < 300 and not (text.endswith(".") or is_usual_heading(text))


def _by_labels(lines: Sequence[str]) -> WholePaper:
    parts: dict[str, list[Block]] = {"TITLE": [], "ABSTRACT": [], "BODY": []}
    part, label = "TITLE", ""
    for line in filter(str.strip, lines):
        if not (found := _PART.fullmatch(line)):
            kind = Kind.CAPTION if label else Kind.TEXT
            # Only the short line that follows a label is surely still its caption.
            is_caption = label.startswith("Figure") and not labels_in(line)
            parts[part].append(Block(line, kind, label=label) if is_caption else Block(line))
            label = ""
            continue
        name, number = found["name"] or "", re.fullmatch(r"\d[\d.]*", found["before"])
        # Some label every part as the abstract's. Its own parts have no numbers.
        is_past_abstract = parts["BODY"] or number or (
            name.startswith("INTRODUCTION") and len(parts["ABSTRACT"]) > 4
        )  # fmt: skip
        part = "BODY" if is_past_abstract else found["part"]
        if label := next(iter(labels_in(found["before"])), ""):
            parts[part].append(Block(name.capitalize(), Kind.CAPTION, label=label))
        elif name:
            parts[part].append(Block(f"{number[0]} {name}" if number else name, Kind.HEADING))
    title = " ".join(block.text for block in parts["TITLE"][:1])
    body = parts["TITLE"][1:] + parts["BODY"]
    return whole_paper(title, with_marks(parts["ABSTRACT"]), with_marks(body))


def _unwrapped(lines: Sequence[str]) -> Iterator[str]:
    """One line for each paragraph, where the text was wrapped at a fixed width."""
    lengths = sorted(len(line) for line in lines if line)
    full = lengths[len(lengths) * 9 // 10] if lengths else 0
    long = [line for line in lines if len(line) > 0.7 * full]
    is_wrapped = (
        full <= LONGEST_WRAPPED_LINE
        and len(long) > 1
        and median(not _ENDS_SENTENCE.search(line) for line in long) > 0.5
    )
    held: list[str] = []
    width = full
    for line, following in pairwise([*lines, ""]):
        stands_alone = not line or _cells(line) or line[0] == "#" or is_usual_heading(line)
        if held and stands_alone:
            yield " ".join(held)
            held = []
        if not held:
            # Text copied from a PDF mixes widths, as of a wide abstract and narrow columns.
            width = min(len(line), full) if _breaks_off(line, following) else full
        if held and re.search(r"[a-z]-$", held[-1][-2:]):
            held[-1] += line.strip()
        else:
            held.append(line)
        is_short = len(line) < 0.7 * width and not _breaks_off(line, following)
        if stands_alone or not is_wrapped or is_short:
            yield " ".join(held)
            held = []
    yield " ".join(held)


def _breaks_off(line: str, following: str) -> bool:
    """Whether a sentence goes on in the next line. A word such as “mRNA” may begin a new one."""
    return bool(re.match(r"[a-z]+\b", following)) and not _ENDS_SENTENCE.search(line)


def _cells(line: str) -> list[str]:
    """Empty unless the line is a row, with tabs or bars between its cells."""
    if line.startswith("|"):
        return [cell.strip() for cell in line.strip("|").split("|")]
    cells = line.split("\t")
    return cells if sum(bool(cell.strip()) for cell in cells[1:]) > 1 else []


def _blocks(lines: Iterator[str]) -> Iterator[Block]:
    table = ""
    for is_table, run in groupby(filter(str.strip, lines), lambda line: bool(_cells(line))):
        if is_table:
            rows = [_cells(line) for line in run if re.search(r"\w", line)]
            heads = int(len(rows) > 1)
            for text in row_texts(rows[:heads], rows[heads:]):
                yield Block(text, Kind.TABLE_ROW, label=table)
            continue
        for line in run:
            block = _block(line.strip())
            table = block.label
            yield block


def _block(line: str) -> Block:
    if hashes := _MARKDOWN_HEADING.match(line):
        return Block(line[hashes.end() :].strip(" #"), Kind.HEADING, look=hashes[0])
    label, words = split_caption(line)
    if label:
        return Block(words, Kind.CAPTION, label=label)
    is_short = len(line.split()) <= 10 and re.fullmatch(r"[\d. ]*[A-Z][^:=@]*[\w)?]:?", line)
    is_heading = is_usual_heading(line) or (is_short and not _ENDS_SENTENCE.search(line))
    return Block(line, Kind.HEADING if is_heading else Kind.TEXT)

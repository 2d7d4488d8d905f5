"""Plain text and Markdown to blocks."""

import re
from collections.abc import Iterator

from corpus import limits
from corpus.reading.blocks import Block
from corpus.reading.markup import html_blocks, parse_html
from corpus.reading.metadata import Metadata, parse_date
from corpus.reading.references import is_reference_label
from corpus.text import one_line
from jobs.errors import UserError

_LIST_ITEM = re.compile(r"[-*•] |\[\d{1,3}\]|\d{1,3}[.)] ")
_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n|[ -] .*\n){1,100})---\n")
_FINISHED = re.compile(r"[.!?:][\"'”’)]?$")
# Lines of wrapped text are about this long; a shorter line was ended on purpose.
_WRAP_WIDTHS = range(55, 121)


def text_blocks(text: str) -> list[Block]:
    return [
        Block(paragraph)
        for chunk in re.split(r"\n[^\S\n]*\n", text)
        for paragraph in _unwrapped([line for line in map(one_line, chunk.split("\n")) if line])
    ]


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """Join lines that were only wrapped. Others are paragraphs, headings or list items."""
    paragraph: list[str] = []
    for line in lines:
        if paragraph and not _runs_on(paragraph[-1], line):
            yield " ".join(paragraph)
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield " ".join(paragraph)


def _runs_on(previous: str, line: str) -> bool:
    if _LIST_ITEM.match(line) or is_reference_label(previous) or is_reference_label(line):
        return False
    if line.startswith("http") and re.search(r"https?://\S+$", previous[-500:]):
        return False
    if line[0].islower() or line[0] == "(":
        return True
    is_abbreviated = re.search(r"\b([A-Z][a-z]{0,3}|al|vs)\.$", previous[-10:])
    is_unfinished = bool(is_abbreviated) or not _FINISHED.search(previous[-3:])
    return is_unfinished and len(previous) in _WRAP_WIDTHS


def markdown_blocks(text: str, url: str) -> tuple[list[Block], Metadata]:
    fields = {}
    if front := _FRONT_MATTER.match(text):
        pairs = (line.partition(":") for line in front[1].splitlines())
        fields = {name.lower(): one_line(value).strip("\"'") for name, _, value in pairs}
        text = text[front.end() :]

    if text.count("[") > limits.MAX_MARKDOWN_BRACKETS:
        raise UserError(
            f"The Markdown has more than the limit of {limits.MAX_MARKDOWN_BRACKETS:,} square "
            "brackets. Give the article alone, or split it into parts."
        )
    # Strictly, a link's definition needs a blank line above it. People leave that out.
    text = re.sub(r"^(?=\[[^\]^\n]{1,99}\]: +<?http)", "\n", text, flags=re.MULTILINE)

    from markdown_it import MarkdownIt  # Slow to load, and most articles are HTML.

    # An indented paragraph in an article is prose, not code.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.MAX_MARKDOWN_DEPTH + 2})
    parser.enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse(_with_numbered_footnotes(text))
    if any(token.level > limits.MAX_MARKDOWN_DEPTH for token in tokens):
        raise UserError(
            f"The Markdown is nested deeper than the limit of {limits.MAX_MARKDOWN_DEPTH} levels. "
            "Flatten its lists and quotations."
        )
    root = parse_html(f"<body>{parser.renderer.render(tokens, parser.options, {})}")
    metadata = Metadata(
        title=fields.get("title", ""), url=url, published_on=parse_date(fields.get("date", ""))
    )
    return html_blocks(root, url), metadata


def _with_numbered_footnotes(text: str) -> str:
    """Turn `[^name]` footnotes into `[1]` markers and a numbered list, as plain text has them."""
    names = dict.fromkeys(re.findall(r"^\[\^([\w-]{1,50})\]:", text, re.MULTILINE))
    numbers = {name: number for number, name in enumerate(names, 1)}

    def numbered(found: re.Match[str]) -> str:
        if found[1] not in numbers:
            return found[0]
        marker = f"\\[{numbers[found[1]]}\\]"
        opens_line = found.start() == 0 or text[found.start() - 1] == "\n"
        return f"\n{marker} " if found[2] and opens_line else marker + found[2]

    return re.sub(r"\[\^([\w-]{1,50})\](:?)", numbered, text)

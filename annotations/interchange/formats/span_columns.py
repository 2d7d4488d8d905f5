"""The span files of Zuo et al. (2022): a token, a link flag and a BIO tag on each line."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, islice, pairwise

from annotations.interchange.reading import Entry, Reading, checked_sentence
from annotations.interchange.records import (
    ClaimRecord,
    Document,
    LinkRecord,
    Span,
    span_task,
)
from corpus.drafts import SentenceDraft
from corpus.files import limits, values
from corpus.files.problems import FieldError, Place, Problem, quoted
from corpus.files.writing import encoded
from ml.spans.words import from_tags, to_tags

TAG_TYPE = "CHE"

_TAG = re.compile(r"O|[BI](-\S+)?", re.IGNORECASE)
_FLAG_AND_TAG = re.compile(
    r"""(?<![^\s,;"]) (?: [IO] ["\s,;]+ (?:O|[BI]-\w+) | [BI]-\w+ ["\s,;]+ [IO] | O ["\s,;]+ I )
    (?![^\s,;"])""",
    re.VERBOSE,
)
_EDGES = re.compile(r'([(\[“"]*)(.*?)([)\]”",;:!?]*)', re.DOTALL)

_Line = tuple[int, list[str]]


def looks_like_columns(text: str) -> bool:
    """Lenient, so that a damaged file is refused line by line and not taken for an article."""
    lines = list(islice(filter(str.strip, io.StringIO(text[:20_000], newline=None)), 40))
    return sum(bool(_FLAG_AND_TAG.search(line)) for line in lines) > len(lines) / 2


def read(text: str, name: str, reading: Reading) -> Iterator[Entry]:
    """A sentence's text is its tokens joined by spaces, and its spans are one claim."""
    lines = _below_title(text, name, reading)
    blocks = (list(block) for filled, block in groupby(lines, lambda line: bool(line[1])) if filled)
    for count, block in enumerate(blocks, start=1):
        limits.check_rows(count, name)
        yield _sentence(block, name, reading)


def _below_title(text: str, name: str, reading: Reading) -> Iterator[_Line]:
    is_title = True
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        cells = line.split()
        has_flag = {"I", "O"} & set(line.upper().split()[-2:]) or _FLAG_AND_TAG.search(line)
        is_title = is_title and not has_flag
        if is_title and cells:
            reading.notes.count("Lines passed over above the first token", Place(name, number))
        elif cells != ["```"]:
            yield number, cells


def _sentence(lines: list[_Line], name: str, reading: Reading) -> Document | Problem:
    place = Place(name, lines[0][0])
    try:
        for number, cells in lines:
            place = Place(name, number)
            _check_line(cells)
        place = Place(name, lines[0][0])
        tokens = [" ".join(cells[:-2]) for _, cells in lines]
        text = checked_sentence(" ".join(tokens), "token")
    except FieldError as error:
        return error.at(place)

    starts = [0, *accumulate(len(token) + 1 for token in tokens)]

    def spans(column: int) -> list[Span]:
        runs = from_tags([cells[column][0].upper() for _, cells in lines])
        return [(starts[first], starts[last + 1] - 1) for first, last in runs]

    anchor, fragments = spans(-2) or [(0, len(text))], tuple(spans(-1))
    if len(anchor) > 1:
        reading.notes.count("Links flagged in parts, each read as one link over them all", place)
    task = span_task(reading.author, [ClaimRecord(0, fragments)] if fragments else [])
    link = LinkRecord(0, anchor[0][0], anchor[-1][1], "", spans=task)
    return Document((SentenceDraft(text),), links=[link])


def _check_line(cells: list[str]) -> None:
    if len(cells) < 3:
        raise FieldError("", "Give a token, a link flag and a tag, with tabs between them.")
    if cells[-2].upper() not in ("B", "I", "O"):
        raise FieldError("link flag", f"{quoted(cells[-2])} is neither I nor O.")
    if not _TAG.fullmatch(cells[-1]):
        raise FieldError("tag", f"{quoted(cells[-1])} is not O, B-{TAG_TYPE} or I-{TAG_TYPE}.")
    values.exact_text("".join(cells), "token")


def write(documents: Iterable[Document]) -> Iterator[bytes]:
    return encoded(
        _block(document.sentences[link.sentence].text, link, link.spans.settled.claims)
        for document in documents
        for link in document.links
        if link.spans and link.spans.settled
    )


def _block(text: str, link: LinkRecord, claims: Iterable[ClaimRecord]) -> str:
    fragments = sorted(fragment for claim in claims for fragment in claim.fragments)
    tokens = tokenize(
        text, [edge for span in (*fragments, (link.start, link.end)) for edge in span]
    )

    def inside(span: Span) -> list[int]:
        return [n for n, (start, end) in enumerate(tokens) if span[0] <= start and end <= span[1]]

    linked = set(inside((link.start, link.end)))
    tags = to_tags(len(tokens), [(run[0], run[-1]) for run in map(inside, fragments) if run])
    lines = (
        f"{text[slice(*token)]}\t{'I' if n in linked else 'O'}\t"
        f"{tag if tag == 'O' else f'{tag}-{TAG_TYPE}'}\n"
        for n, (token, tag) in enumerate(zip(tokens, tags, strict=True))
    )
    return "".join(lines) + "\n"


def tokenize(text: str, cuts: Iterable[int]) -> list[Span]:
    """Words with their outer punctuation split off, and none that runs across one of `cuts`."""
    edges = {0, len(text), *cuts}
    if final_stop := re.search(r'(?<=[^\s.])\.(?=[”")\]]*\s*\Z)', text):
        edges.update(final_stop.span())
    tokens: list[Span] = []
    for start, end in pairwise(sorted(edges)):
        for word in re.compile(r"\S+").finditer(text, start, end):
            if parts := _EDGES.fullmatch(text, *word.span()):
                marks = [*range(*parts.span(1)), *parts.span(2), *range(*parts.span(3)), word.end()]
                tokens += pairwise(sorted(set(marks)))
    return tokens

"""What the paper services have in common."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import unescape
from typing import Any, ClassVar, TypeVar

from corpus import limits
from corpus.drafts import PaperDraft, PassageDraft
from corpus.http import BadReplyError, Client, FetchError
from corpus.reading.abstracts import section_passages
from corpus.text import one_line, superscript

T = TypeVar("T")
Record = dict[str, Any]

# Abstracts hold a bare `<` (P<0.05) beside their tags, so only known tags are taken for tags.
_INLINE_TAG = re.compile(
    r"</?(?:\w+:[\w-]+|i|b|u|a|em|strong|italic|bold|sub|sup|sc|scp|span|xref|ext-link)"
    r"(?:\s+[\w:-]+=(?:\"[^\"]*\"|'[^']*'))*\s*/?>",
    re.IGNORECASE,
)
_BLOCK_TAG = re.compile(
    r"</?(?:jats:)?(?:p|sec|br|div|li|list-item|ul|ol)(?:\s[^<>]*=[^<>]*)? ?/?>"
)
_HEADING = re.compile(r"<(?:jats:)?(?:title|h\d)>(.{0,200}?)</(?:jats:)?(?:title|h\d)>", re.DOTALL)
_RAISED = re.compile(r"\s*\n\s*(?=<jats:su[bp]>)|<(?:jats:)?sup>(.{0,100}?)</(?:jats:)?sup>")


class Service(ABC):
    name: ClassVar[str]
    # The kinds of identifier that it can look up, the best first.
    schemes: ClassVar[tuple[str, ...]]
    batch_size: ClassVar[int]
    key_variable: ClassVar[str] = ""

    @property
    @abstractmethod
    def base_url(self) -> str: ...

    @property
    @abstractmethod
    def per_second(self) -> float: ...

    @property
    def credentials(self) -> dict[str, str]:
        return {}

    @abstractmethod
    def fetch(self, scheme: str, values: Sequence[str]) -> list[PaperDraft]:
        """The records for one batch, in any order, perhaps among others. Raises FetchError."""

    def get(self, path: str, parse: Callable[[bytes], T], params: Mapping[str, str]) -> T:
        client = Client(
            self.name, self.base_url, self.per_second, limits.MAX_REPLY_BYTES, rests=True
        )
        # A blank key is refused where no key is accepted.
        credentials = {name: value for name, value in self.credentials.items() if value}
        url = f"{self.base_url.rstrip('/')}/{path}"
        try:
            return client.get(
                url, lambda reply: parsed(reply.body, parse), {**params, **credentials}
            )
        except FetchError as error:
            if self.key_variable and error.status in (400, 401, 403):
                raise FetchError(f"{error} Check {self.key_variable}.", error.status) from None
            raise

    def get_one(self, path: str, parse: Callable[[bytes], list[PaperDraft]]) -> list[PaperDraft]:
        """Fetch the address of a single record, where 404 means that there is none."""
        try:
            return self.get(path, parse, {})
        except FetchError as error:
            if error.status == 404:
                return []
            raise


def parsed(body: bytes, parse: Callable[[bytes], T]) -> T:
    """Parsers may take a reply's shape for granted: any other shape is a fault of the service."""
    if not body.strip():
        raise BadReplyError("an empty reply")
    try:
        return parse(body)
    except (AttributeError, LookupError, TypeError) as error:
        raise BadReplyError("a reply of an unknown shape") from error


def load_json(body: bytes) -> Record:
    try:
        # PubMed puts raw line breaks inside its error strings.
        record = json.loads(body, strict=False)
    except (ValueError, RecursionError) as error:
        raise BadReplyError("a reply that is not JSON") from error
    if not isinstance(record, dict):
        raise BadReplyError("a reply of an unknown shape")
    if "error" in record or "errCode" in record:
        raise BadReplyError("an error in place of an answer")
    return record


def plain_text(markup: str | None) -> str:
    return one_line(_without_tags(markup or ""))


def markup_passages(markup: str | None) -> tuple[PassageDraft, ...]:
    """The sentences of an abstract in HTML or JATS, with its headings as their sections."""
    first, *rest = _HEADING.split(markup or "")
    sections = [("", first), *zip(rest[::2], rest[1::2], strict=True)]
    return section_passages(
        (plain_text(label).rstrip(":."), _without_tags(text)) for label, text in sections
    )


def year_in(value: object) -> int | None:
    found = re.search(r"(?<!\d)(1[6-9]|20)\d\d(?!\d)", str(value), re.ASCII)
    return int(found[0]) if found else None


def species_among(mesh_terms: Iterable[str]) -> tuple[str, ...]:
    """The MeSH headings that tell what was studied. `Mice, Obese` counts as `Mice`."""
    names = (term.partition(",")[0] for term in mesh_terms)
    return tuple(dict.fromkeys(name for name in names if name in _SPECIES))


_SPECIES = {
    *("Humans", "Animals", "Mice", "Rats", "Rabbits", "Dogs", "Cats", "Swine", "Cattle", "Sheep"),
    *("Horses", "Goats", "Chickens", "Guinea Pigs", "Cricetinae", "Ferrets", "Zebrafish"),
    *("Macaca", "Macaca mulatta", "Macaca fascicularis", "Drosophila", "Drosophila melanogaster"),
    "Caenorhabditis elegans",
}


def _without_tags(markup: str) -> str:
    # Some publishers escape their tags once more.
    markup = re.sub(r"&lt;(/?(?:i|b|p|em|strong|su[bp]))&gt;", r"<\1>", markup)
    text = _RAISED.sub(
        lambda raised: superscript(unescape(_INLINE_TAG.sub("", raised[1] or "")).strip()), markup
    )
    return unescape(_INLINE_TAG.sub("", _BLOCK_TAG.sub("\n\n", re.sub(r"\s+", " ", text))))

"""What the paper services have in common."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from corpus import limits
from corpus.drafts import PaperDraft
from corpus.http import BadReplyError, Client, FetchError
from corpus.reading.tagged import markup_passages, plain_text

T = TypeVar("T")
Record = dict[str, Any]

__all__ = [
    "Record",
    "Service",
    "author_name",
    "load_json",
    "markup_passages",
    "parsed",
    "plain_text",
    "species_among",
    "year_in",
]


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

    @property
    def client(self) -> Client:
        return Client(self.name, self.base_url, self.per_second, limits.MAX_REPLY_BYTES, rests=True)

    def get(self, path: str, parse: Callable[[bytes], T], params: Mapping[str, str]) -> T:
        # A blank key is refused where no key is accepted.
        credentials = {name: value for name, value in self.credentials.items() if value}
        url = f"{self.base_url.rstrip('/')}/{path}"
        try:
            return self.client.get(
                url, lambda reply: parsed(reply.body, parse), {**params, **credentials}
            )
        except FetchError as error:
            if "api_key" in credentials and error.status in (400, 401, 403):
                raise FetchError(f"{error} Check {self.key_variable}.", error.status) from None
            if self.key_variable and error.status in (401, 403):
                remedy = f"It may want a key, in {self.key_variable}."
                raise FetchError(f"{error} {remedy}", error.status) from None
            raise

    def get_one(self, path: str, parse: Callable[[bytes], list[T]]) -> list[T]:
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


def author_name(family: str | None, given: str | None = "") -> str:
    return ", ".join(filter(None, [plain_text(family), plain_text(given)]))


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

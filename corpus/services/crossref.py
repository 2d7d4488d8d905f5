import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import TypeVar
from urllib.parse import quote

from django.conf import settings

from corpus.drafts import PaperDraft
from corpus.http import Client, FetchError
from corpus.links import clean_ids, id_keys
from corpus.models import JournalNotice
from corpus.notices.standing import Kind, notice_keys, standing
from corpus.services.base import (
    Record,
    Service,
    author_name,
    load_json,
    markup_passages,
    plain_text,
    year_in,
)

T = TypeVar("T")

_FILTERS = {"doi": "doi", "pii": "alternative-id"}
_NOTICES = {
    **dict.fromkeys(("retraction", "withdrawal", "removal"), Kind.RETRACTED),
    **dict.fromkeys(("expression_of_concern", "partial_retraction"), Kind.CONCERN),
    **dict.fromkeys(("correction", "corrigendum", "erratum"), Kind.CORRECTED),
    "reinstatement": Kind.REINSTATED,
}


class Crossref(Service):
    name = "Crossref"
    schemes = tuple(_FILTERS)
    batch_size = 20

    @property
    def base_url(self) -> str:
        return str(settings.CROSSREF_URL)

    @property
    def per_second(self) -> float:
        # The limits for lists, which are lower than those for single records.
        return 3 if settings.CONTACT_EMAIL else 1

    @property
    def credentials(self) -> dict[str, str]:
        return {"mailto": settings.CONTACT_EMAIL}

    def fetch(self, scheme: str, values: Sequence[str]) -> list[PaperDraft]:
        return self._works(scheme, values, parse_works)

    def _works(
        self, scheme: str, values: Sequence[str], parse: Callable[[bytes], list[T]]
    ) -> list[T]:
        # A comma would end the filter.
        if scheme == "doi" and (len(values) == 1 or any("," in doi for doi in values)):
            return self._one_by_one(values, parse)
        wanted = ",".join(f"{_FILTERS[scheme]}:{value}" for value in values)
        try:
            return self.get("works", parse, {"filter": wanted, "rows": "100"})
        except FetchError as error:
            if error.status not in (400, 404):
                raise
        # One odd value makes Crossref refuse the whole list.
        return self._one_by_one(values, parse) if scheme == "doi" else []

    def _one_by_one(self, dois: Sequence[str], parse: Callable[[bytes], list[T]]) -> list[T]:
        paths = (f"works/{quote(doi, safe='/')}" for doi in dois)
        return [found for path in paths for found in self.get_one(path, parse)]


class CrossrefNotices(Crossref):
    """Tries only once: its caller asks again later, and should hold up no look-up meanwhile."""

    def __init__(self, timeout: float | None = None) -> None:
        self.timeout = timeout

    @property
    def client(self) -> Client:
        return replace(super().client, retries=False, timeout=self.timeout)

    def notices(self, dois: Sequence[str]) -> list[JournalNotice]:
        """Unsaved, for one batch. Raises FetchError."""
        return self._works("doi", dois, parse_notices)


def parse_works(body: bytes) -> list[PaperDraft]:
    return [draft_of(work) for work in _works_in(body)]


def parse_notices(body: bytes) -> list[JournalNotice]:
    return [notice for work in _works_in(body) for notice in _notices(work)]


def _works_in(body: bytes) -> list[Record]:
    message = load_json(body)["message"]
    return list(message.get("items", [message]))


def _notices(work: Record) -> list[JournalNotice]:
    # `update-to` is on the notice; the paper that it is about has `updated-by`.
    return [
        JournalNotice(
            key=key,
            kind=kind,
            issued_on=_date(update.get("updated") or {}),
            doi=clean_ids({"doi": update.get("DOI")}).get("doi", ""),
            source=Crossref.name,
        )
        for key in notice_keys(work["DOI"])
        for update in work.get("updated-by") or []
        if (kind := _NOTICES.get(re.sub(r"\W", "_", str(update.get("type")).lower())))
    ]


def _date(written: Record) -> date | None:
    """A date may lack its day or its month. A notice with no date at all still counts."""
    try:
        return date(*[*written["date-parts"][0], 1, 1][:3])
    except (LookupError, TypeError, ValueError, OverflowError):
        return None


def draft_of(work: Record) -> PaperDraft:
    piis = (clean_ids({"pii": each}) for each in work.get("alternative-id", []))
    return PaperDraft(
        title=plain_text(next(iter(work.get("title") or []), "")),
        passages=markup_passages(work.get("abstract")),
        doi=clean_ids({"doi": work["DOI"]}).get("doi", ""),
        journal=plain_text(next(iter(work.get("container-title") or []), "")),
        year=year_in(work.get("issued", {}).get("date-parts")),
        publication_types=tuple(filter(None, [plain_text(work.get("type"))])),
        notice=standing(_notices(work)).notice,
        is_preprint=work.get("subtype") == "preprint",
        authors=tuple(
            author_name(each.get("family") or each.get("name"), each.get("given"))
            for each in work.get("author", [])
        ),
        source="crossref",
        aliases=tuple(key for pii in piis for key in id_keys(pii)),
    )

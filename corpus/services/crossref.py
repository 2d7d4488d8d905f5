from collections.abc import Sequence
from urllib.parse import quote

from django.conf import settings

from corpus.drafts import PaperDraft
from corpus.http import FetchError
from corpus.links import clean_ids, id_keys
from corpus.models import Paper
from corpus.papers import gravest_notice
from corpus.services.base import (
    Record,
    Service,
    author_name,
    load_json,
    markup_passages,
    plain_text,
    year_in,
)

_FILTERS = {"doi": "doi", "pii": "alternative-id"}
_NOTICES = {
    **dict.fromkeys(("retraction", "withdrawal", "removal"), Paper.Notice.RETRACTED),
    **dict.fromkeys(("expression_of_concern", "partial_retraction"), Paper.Notice.CONCERN),
    **dict.fromkeys(("correction", "corrigendum", "erratum"), Paper.Notice.CORRECTED),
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
        # A comma would end the filter.
        if scheme == "doi" and (len(values) == 1 or any("," in doi for doi in values)):
            return self._one_by_one(values)
        wanted = ",".join(f"{_FILTERS[scheme]}:{value}" for value in values)
        try:
            return self.get("works", parse_works, {"filter": wanted, "rows": "100"})
        except FetchError as error:
            if error.status not in (400, 404):
                raise
        # One odd value makes Crossref refuse the whole list.
        return self._one_by_one(values) if scheme == "doi" else []

    def _one_by_one(self, dois: Sequence[str]) -> list[PaperDraft]:
        paths = (f"works/{quote(doi, safe='/')}" for doi in dois)
        return [draft for path in paths for draft in self.get_one(path, parse_works)]


def parse_works(body: bytes) -> list[PaperDraft]:
    message = load_json(body)["message"]
    return [draft_of(work) for work in message.get("items", [message])]


def draft_of(work: Record) -> PaperDraft:
    piis = (clean_ids({"pii": each}) for each in work.get("alternative-id", []))
    # `update-to` is on the notice; the paper that it is about has `updated-by`.
    updates = (update.get("type") for update in work.get("updated-by", []))
    return PaperDraft(
        title=plain_text(next(iter(work.get("title") or []), "")),
        passages=markup_passages(work.get("abstract")),
        doi=clean_ids({"doi": work["DOI"]}).get("doi", ""),
        journal=plain_text(next(iter(work.get("container-title") or []), "")),
        year=year_in(work.get("issued", {}).get("date-parts")),
        publication_types=tuple(filter(None, [plain_text(work.get("type"))])),
        notice=gravest_notice(_NOTICES.get(kind, "") for kind in updates),
        is_preprint=work.get("subtype") == "preprint",
        authors=tuple(
            author_name(each.get("family") or each.get("name"), each.get("given"))
            for each in work.get("author", [])
        ),
        source="crossref",
        aliases=tuple(key for pii in piis for key in id_keys(pii)),
    )

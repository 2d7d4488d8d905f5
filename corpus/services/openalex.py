import re
from collections.abc import Sequence
from urllib.parse import quote

from django.conf import settings

from corpus.drafts import PaperDraft
from corpus.http import BadReplyError
from corpus.links import clean_ids, identifiers_in
from corpus.models import Paper
from corpus.services.base import (
    Service,
    load_json,
    markup_passages,
    plain_text,
    species_among,
    year_in,
)

_PATHS = {"doi": "works/https://doi.org/{}", "pmid": "works/pmid:{}"}


class OpenAlex(Service):
    name = "OpenAlex"
    schemes = tuple(_PATHS)
    # Single records are free, while lists use up a small daily allowance.
    batch_size = 1
    key_variable = "FACTCHECK_OPENALEX_API_KEY"

    @property
    def base_url(self) -> str:
        return str(settings.OPENALEX_URL)

    @property
    def per_second(self) -> float:
        return 10

    @property
    def credentials(self) -> dict[str, str]:
        return {"api_key": settings.OPENALEX_API_KEY}

    def fetch(self, scheme: str, values: Sequence[str]) -> list[PaperDraft]:
        paths = (_PATHS[scheme].format(quote(value, safe="/")) for value in values)
        return [draft for path in paths for draft in self.get_one(path, parse_work)]


def parse_work(body: bytes) -> list[PaperDraft]:
    work = load_json(body)
    if "id" not in work and "doi" not in work:
        raise BadReplyError("a reply of an unknown shape")
    ids = clean_ids({"doi": work.get("doi")})
    for scheme in ("pmid", "pmcid"):
        ids = identifiers_in((work.get("ids") or {}).get(scheme) or "") | ids
    index = work.get("abstract_inverted_index") or {}
    words = sorted((position, word) for word, positions in index.items() for position in positions)
    abstract = " ".join(word for _, word in words)
    source = (work.get("primary_location") or {}).get("source") or {}
    kind = plain_text(work.get("type"))
    # A retraction notice is marked as retracted too.
    is_retracted = work.get("is_retracted") and kind != "retraction"
    return [
        PaperDraft(
            title=plain_text(work.get("title") or work.get("display_name")),
            passages=markup_passages(re.sub(r"^Abstract (?=[A-Z])", "", abstract)),
            pmid=ids.get("pmid", ""),
            doi=ids.get("doi", ""),
            pmcid=ids.get("pmcid", ""),
            journal=plain_text(source.get("display_name")),
            year=year_in(work.get("publication_year")),
            publication_types=(kind,) if kind else (),
            species=species_among(term["descriptor_name"] for term in work.get("mesh") or []),
            notice=Paper.Notice.RETRACTED if is_retracted else "",
            is_preprint=kind == "preprint",
            authors=tuple(
                plain_text((each.get("author") or {}).get("display_name"))
                for each in work.get("authorships") or []
            ),
            source="openalex",
        )
    ]

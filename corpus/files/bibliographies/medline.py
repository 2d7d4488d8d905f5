"""PubMed's own format, which it saves as .nbib or .txt."""

import re
from collections.abc import Iterator
from typing import Any

from corpus.drafts import PaperDraft
from corpus.files.bibliographies.references import Reference
from corpus.files.problems import Place, Problem
from corpus.links import clean_ids, id_keys
from corpus.models import Paper
from corpus.papers import gravest_notice
from corpus.services.base import species_among

_NOTICES = {
    **dict.fromkeys(("RIN", "RPI", "Retracted Publication"), Paper.Notice.RETRACTED),
    "ECI": Paper.Notice.CONCERN,
    **dict.fromkeys(("EIN", "CRI"), Paper.Notice.CORRECTED),
}
# Joined files have no blank line between their records. PMC puts its own number first.
_START = re.compile(r"^(?:PMC - .*\s+(?=PMID-)|(?<=\n\n)PMC - .*\s+)?PMID-", re.MULTILINE)
_TAG = re.compile(r"[A-Z][A-Z0-9 ]{3}-( |$)")


def read(text: str, name: str) -> Iterator[Reference | Problem]:
    from Bio import Medline

    starts = [found.start() for found in _START.finditer(text)]
    for item, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=False), 1):
        # The parser would take a blank line for the record's end, and lose a line with no indent.
        lines = filter(str.strip, text[start:end].split("\n"))
        record = Medline.read(  # type: ignore[no-untyped-call]
            line if _TAG.match(line) else f"      {line.strip()}" for line in lines
        )
        yield _reference(record, Place(name, item=item))


def _reference(record: dict[str, Any], place: Place) -> Reference:
    listed = " ".join([*record.get("AID", []), record.get("LID", "")])
    ids = {kind: value for value, kind in re.findall(r"(\S+) \[(doi|pii|bookaccession)\]", listed)}
    types = record.get("PT", [])
    others = clean_ids({"pii": ids.get("pii"), "book": ids.get("bookaccession")})
    return Reference(
        place,
        PaperDraft(
            publication_types=tuple(types),
            species=species_among(term.strip("*").split("/")[0] for term in record.get("MH", [])),
            notice=gravest_notice(_NOTICES.get(mark, "") for mark in [*record, *types]),
            is_preprint="Preprint" in types,
            aliases=tuple(id_keys(others)),
        ),
        title=record.get("TI") or " ".join(record.get("BTI", [])),
        abstract=record.get("AB"),
        journal=record.get("JT") or record.get("TA", ""),
        date=record.get("DP"),
        doi=ids.get("doi", ""),
        pmid=record.get("PMID", ""),
        pmcid=record.get("PMC", ""),
        authors=record.get("FAU") or record.get("AU") or record.get("CN"),
    )

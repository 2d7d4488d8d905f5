"""RIS, as Zotero, EndNote, RefWorks, Embase, Scopus and Cochrane each write it."""

import re
from collections.abc import Iterator

from corpus.files.bibliographies.references import Reference
from corpus.files.problems import Place, Problem

_TAGS = [
    *("TY", "TI", "T1", "AB", "N2", "JF", "T2", "JO", "JA", "PY", "Y1", "DA", "DO", "UR", "L2"),
    *("L3", "M3", "N1", "AN", "ID", "PM", "C2", "C3", "C5", "U2", "DB", "DP", "AU", "A1"),
]
# RIS has no tag for a PMID. A bare number is one only where that database is known to put it.
_PMID_TAGS = {"scopus": "C2", "embase": "C5", "ovid medline": "ID", "pubmed|medline|nlm": "AN"}
_START = re.compile(r"^[ \t]*(?=TY {1,2}- )", re.MULTILINE)


def read(text: str, name: str) -> Iterator[Reference | Problem]:
    import rispy

    options = {"mapping": {tag: tag for tag in _TAGS}, "list_tags": _TAGS}
    # One at a time, because the parser drops a record with no end or joins it to the next.
    for item, entry in enumerate(_START.split(text)[1:], 1):
        if entry.startswith("TY - "):  # A web page shows two spaces as one.
            entry = re.sub(r"(?m)^([A-Z][A-Z0-9]) -", r"\1  -", entry)
        place = Place(name, item=item)
        records = rispy.loads(entry, delimiter_tags_mapping={}, skip_unknown_tags=True, **options)
        if records:
            yield _reference(records[0], place)
        else:
            yield Problem(place, "", "It is cut off before its “ER” line. Export the file again.")


def _reference(record: dict[str, list[str]], place: Place) -> Reference:
    def lines(*tags: str) -> list[str]:
        return [line for tag in tags for line in record.get(tag, []) if line]

    def first(*tags: str) -> str:
        return next(filter(None, ("\n".join(lines(tag)) for tag in tags)), "")

    database = " ".join(lines("DB", "DP")).lower()
    pmid_tags = [tag for source, tag in _PMID_TAGS.items() if re.search(source, database)][:1]
    return Reference(
        place,
        title=first("TI", "T1"),
        abstract=first("AB", "N2"),
        journal=first("JF", "T2", "JO", "JA"),
        date=first("PY", "Y1", "DA"),
        doi=" ".join(lines("DO", "L3", "M3")),
        pmid=first("PM", *pmid_tags),
        urls=lines("UR", "L2"),
        notes=lines("AN", "C2", "C3", "U2", "N1"),
        authors=lines("AU") or lines("A1"),
    )

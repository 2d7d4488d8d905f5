"""A report as a spreadsheet: a row for each claim."""

from collections.abc import Iterable, Iterator

from corpus.files.writing import csv_chunks
from verification.reports.article_verdict import contribution_of
from verification.reports.findings import Finding
from verification.reports.report import Report

NARROW, WIDE = 14, 50
COLUMNS = {
    **dict.fromkeys(["verdict", "reason"], NARROW),
    **dict.fromkeys(["claim", "sentence", "meaning", "deciding_passage"], WIDE),
    **dict.fromkeys(["score", "confirmed_by_a_person", "flags"], NARROW),
    **dict.fromkeys(["flag_details", "url", "paper"], WIDE),
    **dict.fromkeys(["paper_notice", "study_type"], NARROW),
    "passage_source": WIDE,
    **dict.fromkeys(["basis", "decided_by", "decided_at"], NARROW),
    "note": WIDE,
    **dict.fromkeys(["needs_review", "confidence", "contribution"], NARROW),
    **dict.fromkeys(["model", "article", "article_url"], WIDE),
    **dict.fromkeys(["publisher", "published_on", "read"], NARROW),
    "passage_place": WIDE,
    "origin": NARROW,
}


def as_csv(report: Report, *, bom: bool = True) -> Iterable[bytes]:
    return csv_chunks(list(_columns(report)), _rows(report), bom=bom)


def as_xlsx(report: Report) -> Iterator[bytes]:
    from verification.reports.workbook import workbook_chunks  # openpyxl is slow to load.

    return workbook_chunks(report, _columns(report), _rows(report))


def _columns(report: Report) -> dict[str, int]:
    return COLUMNS | {"source": WIDE} if report.stories else COLUMNS


def _rows(report: Report) -> Iterator[list[object]]:
    if not report.stories:
        yield from map(_row, report.findings())
    for story in report.stories:
        if story.report:
            yield from ([*row, story.source] for row in _rows(story.report))


def _row(found: Finding) -> list[object]:
    record = found.as_record()
    paper, article = record["paper"] or {}, record["article"]
    passage = found.deciding.passage if found.deciding else None
    row = record | {
        "claim": record["text"],
        "meaning": record["explanation"],
        "deciding_passage": passage and passage.text,
        "score": found.score,
        "passage_source": passage and (passage.source_url or passage.source_title or record["url"]),
        "passage_place": found.deciding and found.deciding.place,
        "confirmed_by_a_person": "yes" if record["confirmed"] else "no",
        "flags": "; ".join(flag["kind"] for flag in record["flags"]),
        "flag_details": " ".join(flag["detail"] for flag in record["flags"]),
        "contribution": contribution_of(found.verdict),
        "paper": paper.get("title"),
        "paper_notice": paper.get("notice"),
        "study_type": paper.get("study_type"),
        "article": article["title"],
        "article_url": article["url"],
        "publisher": article["publisher"],
        "published_on": article["published_on"],
    }
    return [row[name] for name in COLUMNS]

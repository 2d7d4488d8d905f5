"""Loading Retraction Watch's file, for a site that cannot ask Crossref."""

import codecs
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from django.core.files import File
from django.db import transaction

from corpus.bulk import batches, let_writers_in
from corpus.files.archives import Member, is_zip, members_of
from corpus.files.columns import known_keys, match_columns, rows_by_field
from corpus.files.problems import (
    PROBLEMS_LISTED,
    FieldError,
    Problem,
    Row,
    counted,
    quoted,
    read_each,
)
from corpus.files.tables import Fields, column_key, table_in
from corpus.links import clean_ids
from corpus.models import Citation, JournalNotice, NoticeFile, Paper
from corpus.notices.sources import name_stored
from corpus.notices.standing import add_notices, notice_keys
from corpus.papers import update_notices
from corpus.text import one_line
from jobs.errors import UserError
from jobs.kinds import job
from jobs.models import Job, Queue
from jobs.running import Attempt
from ml.progress import OnProgress, Progress, ignore_progress

SOURCE = "Retraction Watch"
FIELDS: Fields = {
    "doi": ("originalpaperdoi",),
    "pmid": ("originalpaperpubmedid",),
    "nature": ("retractionnature",),
    "date": ("retractiondate",),
    "notice": ("retractiondoi",),
    "reason": ("reason",),
}
KINDS = {column_key(str(kind.label)): kind for kind in JournalNotice.Kind}
_DATE = re.compile(r"(\d{1,4})[/.-](\d\d?)[/.-](\d{1,4})\b", re.ASCII)


@dataclass
class Loaded:
    notices: int = 0
    changed_papers: int = 0
    # The rows that have neither a DOI nor a PMID.
    nameless: int = 0
    skipped: list[Problem] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [
            f"Loaded {counted(self.notices, 'notice')}.",
            f"They changed {counted(self.changed_papers, 'stored paper')}.",
            self.nameless and f"Left out {counted(self.nameless, 'row')} with no DOI or PMID.",
            self.skipped and f"Skipped {counted(len(self.skipped), 'row')} that cannot be read.",
        ]
        return " ".join(part for part in parts if isinstance(part, str))


class _Entry(NamedTuple):
    keys: list[str]
    kind: str
    # As written. Which is the month shows only from the whole file.
    date: tuple[int, ...]
    doi: str
    reason: str


def load(members: Sequence[Member], on_progress: OnProgress = ignore_progress) -> Loaded:
    """Store the file's notices, and put the stored papers under them. Safe to repeat."""
    loaded = Loaded()
    entries = _read(_the_table(members), loaded, on_progress)
    # The month comes first, unless a spreadsheet has saved the file again.
    is_day_first = any(12 < entry.date[0] <= 31 for entry in entries if entry.date)
    by_key = defaultdict(list)
    for entry in entries:
        for key in entry.keys:
            by_key[key].append(entry)
    # A retraction and its reinstatement are stored together, so that no paper sees only the first.
    for number, keys in enumerate(batches(by_key, 2000)):
        on_progress(Progress("storing", number * 2000, len(by_key), message="Storing notices…"))
        name_stored(list(Citation.objects.filter(key__in=keys, paper=None)))
        add_notices([_notice(key, each, is_day_first) for key in keys for each in by_key[key]])
        let_writers_in()
    for ids in batches(_papers_among(by_key)):
        loaded.changed_papers += len(update_notices(list(Paper.objects.filter(pk__in=ids))))
    return loaded


@transaction.atomic
def receive(upload: NoticeFile, file: "File[Any]") -> None:
    """Store a file that was sent to admin, for a worker to load."""
    upload.name, upload.content = one_line(file.name or "")[-255:] or "upload", file.read()
    upload.save()
    upload.job = load_upload.enqueue(upload_id=upload.pk)
    upload.save(update_fields=["job"])


@job(Queue.INTAKE, name="corpus.notices.retraction_watch.load_upload")
def load_upload(attempt: Attempt, *, upload_id: int) -> dict[str, Any] | None:
    row = NoticeFile.objects.filter(pk=upload_id)
    upload = row.first()
    if upload is None:
        return None
    try:
        loaded = load(members_of(bytes(upload.content), upload.name), attempt.on_progress)
    except UserError:
        row.update(content=b"")
        raise
    result = {"headline": str(loaded), "skipped": [*map(str, loaded.skipped[:PROBLEMS_LISTED])]}
    # Together, so that a crash in between cannot leave a job to be run again with no file.
    with transaction.atomic():
        row.update(content=b"")
        attempt.finish(Job.State.SUCCEEDED, result=result)
    return result


def _the_table(members: Sequence[Member]) -> Member:
    """The file itself, or the one CSV in a download of Retraction Watch's repository."""
    tables = members if len(members) == 1 else [each for each in members if each.suffix == ".csv"]
    if len(tables) != 1:
        raise UserError(
            f"This holds {counted(len(tables), 'CSV file')}. Give retraction_watch.csv."
        )
    [table] = tables
    if is_zip(start := table.start()) or b"\0" in start:
        return table
    # Its titles and names have stray bytes, but the columns that are read are ASCII.
    return Member(
        table.name, lambda: map(str.encode, codecs.iterdecode(table.chunks(), "utf-8", "replace"))
    )


def _read(member: Member, loaded: Loaded, on_progress: OnProgress) -> list[_Entry]:
    on_progress(Progress("reading", 0, 0, message="Reading the file…"))
    table = table_in(member, known_keys(FIELDS))
    columns = match_columns(table.columns, FIELDS)
    if "nature" not in columns or not columns.keys() & {"doi", "pmid"}:
        raise UserError(
            f"“{member.name}” is not Retraction Watch's file: it needs the column "
            "RetractionNature, and OriginalPaperDOI or OriginalPaperPubMedID."
        )
    entries = []
    for entry in read_each(rows_by_field(table, FIELDS, {}), _entry):
        if isinstance(entry, Problem):
            loaded.skipped.append(entry)
        elif entry.keys:
            entries.append(entry)
        else:
            loaded.nameless += 1
    if not entries:
        causes = loaded.skipped[:PROBLEMS_LISTED]
        said = f"“{member.name}” has no notice with a DOI or a PMID. Download it again."
        raise UserError("\n".join([said, *map(str, causes)]))
    loaded.notices = len(entries)
    return entries


def _entry(row: Row) -> _Entry:
    cells = {name: one_line(str(row.values.get(name) or "")) for name in FIELDS}
    kind = KINDS.get(column_key(cells["nature"]))
    if kind is None:
        natures = ", ".join(map(str, JournalNotice.Kind.labels))
        raise FieldError("RetractionNature", f"{quoted(cells['nature'])} is none of {natures}.")
    # A PMID that has been through a spreadsheet may read 123.0 or 123,0.
    ids = clean_ids({"doi": cells["doi"], "pmid": re.sub(r"[.,]0$", "", cells["pmid"])})
    written = _DATE.match(cells["date"])
    return _Entry(
        notice_keys(ids.get("doi", ""), ids.get("pmid", "")),
        kind,
        tuple(map(int, written.groups())) if written else (),
        clean_ids({"doi": cells["notice"]}).get("doi", ""),
        "; ".join(filter(None, (each.strip(" +") for each in cells["reason"].split(";")))),
    )


def _notice(key: str, entry: _Entry, is_day_first: bool) -> JournalNotice:
    return JournalNotice(
        key=key,
        kind=entry.kind,
        issued_on=_date(entry.date, is_day_first),
        doi=entry.doi,
        reason=entry.reason,
        source=SOURCE,
    )


def _date(written: tuple[int, ...], is_day_first: bool) -> date | None:
    """A notice whose date cannot be read still counts."""
    try:
        first, second, last = written
        if first > 31:
            return date(first, second, last)
        year = last if last > 99 else last + (2000 if last < 70 else 1900)
        return date(year, second, first) if is_day_first else date(year, first, second)
    except ValueError:
        return None


def _papers_among(keys: Collection[str]) -> list[int]:
    rows = Paper.objects.exclude(doi="", pmid="").values_list("pk", "doi", "pmid").iterator()
    return [pk for pk, doi, pmid in rows if any(key in keys for key in notice_keys(doi, pmid))]

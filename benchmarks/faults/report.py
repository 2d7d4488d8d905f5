"""What a fault run did, as Markdown."""

from collections.abc import Iterable, Iterator, Sequence

import psycopg

from benchmarks.faults.ledger import Activity, Ledger
from benchmarks.faults.site import Target
from benchmarks.faults.striking import Fault

JOBS = """
    SELECT kind, count(*), count(*) FILTER (WHERE attempts > 1),
        count(*) FILTER (WHERE state = 'succeeded'), count(*) FILTER (WHERE state = 'failed')
    FROM jobs_job GROUP BY kind ORDER BY kind
"""
FAILURES = "SELECT count(*), error FROM jobs_job WHERE state = 'failed' GROUP BY error"


def report(
    ledger: Ledger, faults: Sequence[Fault], connection: psycopg.Connection
) -> Iterator[str]:
    groups = {target.value: [it for it in faults if it.target == target] for target in Target}
    yield from _table(
        ["Target", "Faults", *(f"While {activity}" for activity in Activity)],
        (
            [name, len(hits), *(sum(each in hit.under_way for hit in hits) for each in Activity)]
            for name, hits in (groups | {"all": list(faults)}).items()
        ),
    )
    rows, links = (sum(map(len, each)) for each in (ledger.imports, ledger.checks))
    done = {
        Activity.ANNOTATING: f"{len(ledger.answers):,} answers and changes",
        Activity.IMPORTING: f"{len(ledger.imports)} files, {rows:,} rows",
        Activity.CHECKING: f"{len(ledger.checks)} articles, {links:,} links",
        Activity.TRAINING: f"{len(ledger.runs)} runs",
    }
    yield from _table(
        ["Activity", "Audited", "Writes that got no acknowledgement"],
        ([activity, work, ledger.in_doubt.count(activity)] for activity, work in done.items()),
    )
    yield from _table(
        ["Kind of job", "Jobs", "Ran more than once", "Succeeded", "Failed"],
        ([kind.rpartition(".")[2], *counts] for kind, *counts in connection.execute(JOBS)),
    )
    for times, error in connection.execute(FAILURES):
        yield f"{times} failed, saying: {error}"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    for row in (header, ["---"] * len(header), *rows):
        yield f"| {' | '.join(map(str, row))} |"
    yield ""

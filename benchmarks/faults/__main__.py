import argparse
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import psycopg

from benchmarks import faults
from benchmarks.faults.audit import audit
from benchmarks.faults.report import report
from benchmarks.faults.running import run
from benchmarks.faults.site import running_site
from benchmarks.faults.striking import Fault
from benchmarks.servers import PostgreSQL

UNSAFE_COMMITS = {"synchronous_commit": "off", "wal_writer_delay": "10s"}


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.faults", description=faults.__doc__)
    parser.add_argument("--faults", type=int, default=100, help="default: %(default)s")
    parser.add_argument(
        "--seed", type=int, default=1, help="orders the faults; timing still varies"
    )
    parser.add_argument(
        "--unsafe-commits",
        action="store_true",
        help="let PostgreSQL acknowledge what it has not written, to see the audit fail",
    )
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped.
    folder, began = Path(tempfile.mkdtemp(prefix="factcheck-faults-")), time.monotonic()
    print(f"The log is {folder / 'serve.log'}. It is kept if the run fails.", file=sys.stderr)

    def note(fault: Fault) -> None:
        doing = ", ".join(sorted(fault.under_way))
        print(f"{time.monotonic() - began:5.0f} s  {fault.target}, while {doing}", file=sys.stderr)

    with PostgreSQL(**UNSAFE_COMMITS if options.unsafe_commits else {}) as database:
        with running_site(folder, database) as site:
            ledger, struck = run(site, options.faults, options.seed, note)
        with psycopg.connect(database.url) as connection:
            print(*report(ledger, struck, connection), sep="\n")
            violations = [*ledger.violations, *audit(ledger, connection)]
    print(
        f"{len(struck)} faults in {time.monotonic() - began:.0f} s. Violations: {len(violations)}"
    )
    for violation in violations:
        print(f"- {violation}")
    if violations:
        return 1
    shutil.rmtree(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())

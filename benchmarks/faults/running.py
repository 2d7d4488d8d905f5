"""One fault run: clients at work, faults one after another, and then quiet."""

import random
from collections.abc import Callable
from threading import Event, Thread

import psycopg

from benchmarks.faults.audit import UNFINISHED_JOBS
from benchmarks.faults.clients import Annotator, Checker, Client, Importer, Trainer
from benchmarks.faults.furnishing import ANNOTATORS, LESSONS
from benchmarks.faults.ledger import Activity, Ledger
from benchmarks.faults.site import Site, ViolationError, wait_for
from benchmarks.faults.striking import Fault, Striker, plan

ROWS_TO_TRAIN_ON = 80


def run(
    site: Site, faults: int, seed: int, on_fault: Callable[[Fault], object] = lambda _: None
) -> tuple[Ledger, list[Fault]]:
    ledger, struck, draw = Ledger(), [], random.Random(seed)
    wanted, stopping = {activity: Event() for activity in Activity}, Event()
    importer = Importer(site, ledger, seed)
    importer.import_rows(LESSONS, ROWS_TO_TRAIN_ON)
    clients = [
        *(importer, Checker(site, ledger, seed), Trainer(site, ledger, seed)),
        *(Annotator(site, ledger, seed, name) for name in ANNOTATORS),
    ]
    threads = [
        Thread(target=_keep_working, args=(client, wanted[client.activity], stopping), daemon=True)
        for client in clients
    ]
    for thread in threads:
        thread.start()
    striker = Striker(site, ledger, wanted, draw)
    try:
        for target, aim in plan(faults, draw):
            struck.append(striker.strike(target, aim))
            on_fault(struck[-1])
    except ViolationError as error:
        ledger.violations.append(str(error))
    stopping.set()
    for event in wanted.values():
        event.set()
    for thread in threads:
        thread.join()
    _let_jobs_end(site, ledger)
    return ledger, struck


def _keep_working(client: Client, wanted: Event, stopping: Event) -> None:
    while not stopping.is_set():
        try:
            client.work()
        except Exception as error:  # A client that died unnoticed would leave nothing to audit.
            client.ledger.violations.append(f"While {client.activity}: {error!r}")
            return
        wanted.wait(client.pause_seconds)


def _let_jobs_end(site: Site, ledger: Ledger) -> None:
    with psycopg.connect(site.database.url, autocommit=True) as connection:
        try:
            wait_for(lambda: not connection.execute(UNFINISHED_JOBS).rowcount, "the last jobs")
        except ViolationError as error:
            ledger.violations.append(str(error))

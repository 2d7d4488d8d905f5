"""The measurements. Each prints its figures, and fails if a tool lost or doubled an answer."""

import json
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.scale import tasks
from benchmarks.scale.factcheck import PROJECT, Factcheck
from benchmarks.scale.processes import measuring
from benchmarks.scale.tools import ANNOTATORS, Annotator, Tool

OPEN_ITEMS = 1_000
WARM_UP, ALONE = 10, 150
PAUSE_SECONDS, CROWD_SECONDS = 2, 24
PAGE_VISITS = 41
# Of one item, from 10,000 to 100,000. With more matches, a page would have more to show.
RARE_WORD = "10200"
SEARCHES = {
    "items, a search with many matches": "items/?q=coffee",
    "items, a search with no match": "items/?q=zeppelin",
    "items, a search with one match": f"items/?q={RARE_WORD}",
    "report, a search with many matches": "report/?q=coffee",
    "report, a search with no match": "report/?q=zeppelin",
    "report, a search with one match": f"report/?q={RARE_WORD}",
}
PAGES = {
    "items": "items/",
    **SEARCHES,
    "review queue": "review/",
    "articles": "articles/",
    "report": "report/",
    "report, to review": "report/?review=needed",
    "dashboard": "dashboard/",
}


def prepare(tool: Tool, items: int) -> None:
    """What `import` does before it times anything, for those who want that done beforehand."""
    tool.set_up()


def import_(tool: Tool, items: int) -> None:
    """Also adds the open items, and keeps the database for the other steps."""
    tool.set_up()
    tool.use(str(items), copy_of="empty")
    path = tool.folder / "tasks.json"
    tasks.write_answered(path, items)
    cost = tool.import_tasks(path)
    _say(tool, items, "import", cost)
    if cost.is_finished:
        _expect(tool.count_answers(), items * tasks.OVERLAP)
        tool.settle()
        tasks.write_open(path, OPEN_ITEMS, first=items)
        _say(tool, items, f"adding {OPEN_ITEMS:,}", tool.import_tasks(path))
        tool.settle()


def export(tool: Tool, items: int) -> None:
    tool.use(str(items))
    path = tool.folder / "export.json"
    cost = tool.export_tasks(path)
    _say(tool, items, "export", cost)
    if cost.is_finished:
        _expect(_answers_in(path), tool.count_answers())


def annotate(tool: Tool, items: int) -> None:
    """One annotator, with no pause."""
    tool.use("scratch", copy_of=str(items))
    before = tool.count_answers()
    with tool.serve() as site:
        annotator = tool.annotator(site, 1)
        for _ in range(WARM_UP):
            annotator.submit_and_next()
        with measuring(site.pid) as cost:
            times = [_timed(annotator.submit_and_next) for _ in range(ALONE)]
    _say(tool, items, "submit-and-next", f"{_spread(times)}; {ALONE} in {cost}")
    _expect(tool.count_answers(), before + WARM_UP + ALONE)


def crowd(tool: Tool, items: int) -> None:
    """Annotators who start at even intervals, and each answer every two seconds if they can."""
    tool.use("scratch", copy_of=str(items))
    before = tool.count_answers()
    with tool.serve() as site, ThreadPoolExecutor(ANNOTATORS) as threads:
        annotators = [tool.annotator(site, number + 1) for number in range(ANNOTATORS)]
        now = time.monotonic()
        starts = [now + PAUSE_SECONDS * number / ANNOTATORS for number in range(ANNOTATORS)]
        with measuring(site.pid) as cost:
            times = [each for own in threads.map(_work, annotators, starts) for each in own]
    load = f"{len(times)} answers in {cost}"
    _say(tool, items, f"{ANNOTATORS} annotators", f"{_spread(times)}; {load}")
    _expect(tool.count_answers(), before + len(times))


def search(tool: Tool, items: int) -> None:
    pages(tool, items, SEARCHES)


def pages(tool: Tool, items: int, paths: dict[str, str] = PAGES) -> None:
    if not isinstance(tool, Factcheck):
        return
    tool.use("scratch", copy_of=str(items))
    tool.call("fill_report")
    tool.settle()
    _say(tool, items, "snapshots", f"{_timed(partial(tool.call, 'take_snapshots')):,.0f} ms")
    with tool.serve() as site:
        admin = tool.signed_in(0)
        for name, path in paths.items():
            visit = partial(admin.get, f"{site.url}/projects/{PROJECT}/{path}")
            times = [_timed(visit) for _ in range(PAGE_VISITS + 1)]
            _say(tool, items, name, _spread(times[1:]))


def _work(annotator: Annotator, start: float) -> list[float]:
    times: list[float] = []
    for due in range(0, CROWD_SECONDS, PAUSE_SECONDS):
        time.sleep(max(start + due - time.monotonic(), 0))
        if time.monotonic() < start + CROWD_SECONDS:
            times.append(_timed(annotator.submit_and_next))
    return times


def _timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def _spread(times: list[float]) -> str:
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    median = statistics.median(times)
    return f"fastest {min(times):,.1f} ms, median {median:,.1f} ms, p95 {p95:,.1f} ms"


def _answers_in(path: Path) -> int:
    def only_answers(fields: tasks.Json) -> int:
        return len(fields.get("annotations", ()))

    return sum(json.loads(path.read_bytes(), object_hook=only_answers))


def _expect(found: int, wanted: int) -> None:
    if found != wanted:
        raise RuntimeError(f"There should be {wanted:,} answers, but there are {found:,}.")


def _say(tool: Tool, items: int, what: str, figures: object) -> None:
    print(f"{tool.name} | {items:,} | {what} | {figures}", flush=True)

"""Time the check of a 15-claim story against its PDF on `factcheck serve`, for PDFs of each length.

Each check has a story and a paper of its own, so the prediction cache answers nothing.
"""

import argparse
from itertools import count
from statistics import median

from benchmarks.check_speed import Site, Timing, serving
from benchmarks.invented_trial import CLAIMS, Trial
from benchmarks.shelf import print_table

_numbers = count()


def time_check(site: Site, pages: int) -> Timing:
    trial = Trial(number := next(_numbers))
    files = {"about": ("paper.pdf", trial.pdf(pages))}
    timing = site.time_check(f"Trial {number}", {"text": trial.story}, files)
    if timing.verdicts != CLAIMS:
        raise RuntimeError(f"The story got {timing.verdicts} verdicts, and not {CLAIMS}.")
    return timing


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[12, 120], help="4 or more")
    parser.add_argument("--repeats", type=int, default=3, help="the median is given")
    given = parser.parse_args()
    with serving() as (site, _):
        time_check(site, 4)  # It loads the models.
        timings = [[time_check(site, each) for _ in range(given.repeats)] for each in given.pages]
    firsts = [median(timing.first for timing in same) for same in timings]
    lasts = [median(timing.last for timing in same) for same in timings]
    print_table(
        ["Pages", "First verdict", "Last verdict", f"Last, against {given.pages[0]} pages"],
        [
            [pages, f"{first:.1f} s", f"{last:.1f} s", f"{last / lasts[0]:.1f}×"]
            for pages, first, last in zip(given.pages, firsts, lasts, strict=True)
        ],
    )

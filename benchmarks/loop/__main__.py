"""Replay public labels through the queue and the training, and plot what they teach."""

import argparse
import os
from pathlib import Path

import django

from benchmarks.loop.points import TITLES, Points


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.loop", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder that holds the public data sets")
    add("work", type=Path, help="a folder for the readings, the finished points and the plot")
    add("--only", choices=TITLES, help="run one replay")
    add("--sizes", type=int, nargs="+", default=[50, 200, 800], help="answers at each point")
    add("--start", type=Path, help="a model's folder, to start from in place of its starter")
    options = parser.parse_args()
    if options.start and not options.only:
        parser.error("--start needs --only")

    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "factcheck_site.settings",
        "FACTCHECK_HOME": str(options.work.resolve() / "home"),
        # Never the site's own.
        **dict.fromkeys(("DATABASE_URL", "CELERY_BROKER_URL", "FACTCHECK_STORAGE"), ""),
    }
    django.setup()
    from benchmarks.loop.replaying import run_replay
    from benchmarks.loop.replays import REPLAYS
    from jobs.database import prepare_database

    prepare_database()
    points = Points(options.work)
    for name in [options.only] if options.only else REPLAYS:
        run_replay(name, REPLAYS[name](options.data), sorted(options.sizes), points, options.start)
    points.print_tables()
    points.plot()


if __name__ == "__main__":
    main()

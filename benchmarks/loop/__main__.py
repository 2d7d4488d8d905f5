"""Replay public labels through the queue and the training, and plot what they teach."""

import argparse
import os
from pathlib import Path

import django

from ml.records import JUDGE, SPANS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.loop", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder that holds the public data sets")
    add("work", type=Path, help="a folder for the readings, the finished points and the plot")
    add("--only", choices=(JUDGE, SPANS), help="replay for one model")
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
    from benchmarks.loop.halves import HALVES
    from benchmarks.loop.points import Points
    from benchmarks.loop.replaying import replay
    from jobs.database import prepare_database

    prepare_database()
    points = Points(options.work)
    for task in [options.only] if options.only else HALVES:
        replay(HALVES[task](options.data), sorted(options.sizes), points, options.start)
    points.print_tables()
    points.plot()


if __name__ == "__main__":
    main()

"""Processor time that short commands take, in this checkout and in another.

    python -m benchmarks.start_up [--beside OTHER_CHECKOUT]

Each figure is the median of several runs, taken in turns, with the bytecode already compiled.
"""

import argparse
import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
PAGE = '<p>Tea <a href="https://pubmed.ncbi.nlm.nih.gov/123/">helps</a> people sleep.</p>'


def processor_seconds(checkout: Path, scratch: Path, arguments: list[str]) -> float:
    environment = os.environ | {
        "PYTHONPATH": str(checkout),
        "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
        "PYTHONDONTWRITEBYTECODE": "",
        "FACTCHECK_HOME": str(scratch / ("home" if checkout == ROOT else "other-home")),
        "DATABASE_URL": "",
    }
    command = [sys.executable, "-m", "factcheck_site", *arguments]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=checkout, env=environment, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="OTHER_CHECKOUT")
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    checkouts = [ROOT, given.beside.resolve()] if given.beside else [ROOT]
    with TemporaryDirectory() as folder:
        page = Path(folder, "story.html")
        page.write_text(PAGE)
        for arguments in (["--help"], ["citations", str(page)]):
            _warm_up, *rounds = (
                [processor_seconds(checkout, Path(folder), arguments) for checkout in checkouts]
                for _ in range(given.runs + 1)
            )
            here, *others = map(median, zip(*rounds, strict=True))
            beside = "".join(f", beside {other:.2f} s ({here / other:.0%})" for other in others)
            print(f"{arguments[0]}: {here:.2f} s{beside}")


if __name__ == "__main__":
    main()

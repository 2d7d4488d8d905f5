"""Factcheck beside Label Studio, on the same data and the same PostgreSQL.

python -m benchmarks.scale FOLDER import export --items 10000 --label-studio VENV

`import` comes first. It leaves its databases in FOLDER, so other steps can follow in later runs.
"""

import argparse
from itertools import product
from pathlib import Path

from benchmarks.scale import steps
from benchmarks.scale.factcheck import Factcheck, FactcheckOnSQLite
from benchmarks.scale.label_studio import LabelStudio
from benchmarks.scale.processes import KeptPostgreSQL
from benchmarks.scale.tools import Tool

STEPS = {
    "prepare": steps.prepare,
    "import": steps.import_,
    "export": steps.export,
    "annotate": steps.annotate,
    "crowd": steps.crowd,
    "pages": steps.pages,
    "search": steps.search,
}
DATABASES = {"postgresql": Factcheck, "sqlite": FactcheckOnSQLite}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path)
    add("steps", nargs="+", choices=STEPS)
    add("--items", type=int, nargs="+", default=[10_000, 100_000])
    add("--on", nargs="*", choices=DATABASES, default=["postgresql"], help="Factcheck's databases")
    add("--label-studio", type=Path, metavar="VENV", help="an environment that has it installed")
    add("--beside", type=Path, metavar="CHECKOUT", help="another version of Factcheck to measure")
    add("--limit", type=float, default=3600, help="seconds for Label Studio's import or export")
    given = parser.parse_args()

    folder = given.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with KeptPostgreSQL(folder / "postgresql") as postgres:
        tools: list[Tool] = [DATABASES[name](folder, postgres) for name in given.on]
        if given.beside:
            tools += [
                DATABASES[name](folder, postgres, given.beside.resolve()) for name in given.on
            ]
        if given.label_studio:
            tools.append(LabelStudio(folder, postgres, given.label_studio.resolve(), given.limit))
        for step, items, tool in product(given.steps, given.items, tools):
            STEPS[step](tool, items)


if __name__ == "__main__":
    main()

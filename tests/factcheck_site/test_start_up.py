"""Commands load only what they use, and the processes that run jobs still know every kind."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ("annotations", "corpus", "factcheck_site", "notifications", "verification")


def output_of(code, home):
    environment = os.environ | {"FACTCHECK_HOME": str(home), "DATABASE_URL": ""}
    command = [sys.executable, "-c", f"import factcheck_site, django; django.setup(); {code}"]
    return subprocess.check_output(command, cwd=ROOT, env=environment, text=True).split()


def test_listing_citations_loads_no_library_that_it_has_no_use_for(tmp_path):
    code = "import corpus.management.commands.citations, sys; print(*sys.modules)"
    loaded = set(output_of(code, tmp_path))
    assert "lxml" in loaded
    assert not loaded & {"celery", "feedparser", "huggingface_hub", "numpy", "openpyxl"}
    assert "markdown_it" not in loaded


def test_an_import_or_export_loads_no_reader_of_tables_until_it_meets_one(tmp_path):
    commands = (
        "annotations.management.commands.import_file, verification.management.commands.export"
    )
    loaded = set(output_of(f"import {commands}, sys; print(*sys.modules)", tmp_path))
    assert "corpus.files.grids" in loaded
    assert not loaded & {"clevercsv", "openpyxl"}


@pytest.mark.parametrize(
    "start",
    ["import factcheck_site.wsgi", "factcheck_site.celery_app.loader.import_default_modules()"],
    ids=["web", "worker"],
)
def test_every_kind_of_job_is_known(start, tmp_path):
    sources = [file.read_text() for name in PACKAGES for file in (ROOT / name).rglob("*.py")]
    declared = sum(len(re.findall(r"^@job\(", source, re.MULTILINE)) for source in sources)
    known = output_of(f"{start}; from jobs.kinds import KINDS; print(*KINDS)", tmp_path)
    assert len(known) == declared > 0

"""What some tests need from outside the checkout. They are skipped where it is missing."""

import os
import shutil
import subprocess
from functools import cache

import pytest

from benchmarks.servers import postgres_programs
from tests.support.release import COMMIT, ROOT


def shared_folder():
    folder = ROOT / os.environ.get("FACTCHECK_SHARED", "../shared")
    return folder.resolve() if folder.is_dir() else None


def chromium():
    names = [os.environ.get("FACTCHECK_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, filter(None, names))), None)


def has_release():
    command = ["git", "cat-file", "-e", f"{COMMIT}^{{commit}}"]
    return (
        shutil.which("git")
        and not subprocess.run(command, cwd=ROOT, capture_output=True).returncode
    )


def has_running_servers():
    return all(os.environ.get(f"FACTCHECK_TEST_{name}_URL") for name in ("DATABASE", "BROKER"))


# A test has a need if it uses the fixture of that name, or names it in `pytest.mark.needs`.
NEEDS = {
    "shared": (shared_folder, "the public data and samples: set FACTCHECK_SHARED to their folder"),
    "browser": (chromium, "Chromium on PATH, or FACTCHECK_CHROMIUM"),
    "release": (has_release, f"the release {COMMIT} in git's history"),
    "git": (lambda: shutil.which("git") and (ROOT / ".git").exists(), "a git checkout"),
    "postgresql": (postgres_programs, "PostgreSQL's server: put `initdb` on PATH"),
    "redis": (lambda: shutil.which("redis-server"), "redis-server on PATH"),
    "running servers": (
        has_running_servers,
        "FACTCHECK_TEST_DATABASE_URL and FACTCHECK_TEST_BROKER_URL",
    ),
}


def needs_of(test):
    marked = {name for mark in test.iter_markers("needs") for name in mark.args}
    return marked | (NEEDS.keys() & test.fixturenames)


@cache
def why_skipped(need):
    """Nothing if the need is met."""
    is_met, wanted = NEEDS[need]
    return "" if is_met() else f"needs {wanted}"


def require(need):
    if reason := why_skipped(need):
        pytest.skip(reason)

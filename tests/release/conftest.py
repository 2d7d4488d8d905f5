import subprocess

import pytest

from tests.support.needs import require
from tests.support.release import COMMIT, ROOT


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """A folder with the released commit's files."""
    require("release")
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True, check=True)
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


@pytest.fixture(scope="session")
def released(shared):
    """The folder with what the release offered, and with two sites that it made."""
    return shared / "releases" / COMMIT

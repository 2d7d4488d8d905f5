import io
import subprocess
import tarfile

import pytest

from tests.support.needs import require
from tests.support.release import COMMIT, ROOT


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """A folder with the released commit's files."""
    require("release")
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True, check=True)
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def released(shared):
    """The folder with what the release offered, and with two sites that it made."""
    return shared / "releases" / COMMIT

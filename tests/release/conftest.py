import io
import subprocess
import tarfile

import pytest

from tests.support.release import COMMIT, ROOT


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """A folder with the released commit's files."""
    try:
        archive = subprocess.run(
            ["git", "archive", COMMIT], cwd=ROOT, capture_output=True, check=True
        )
    except (FileNotFoundError, subprocess.CalledProcessError):
        pytest.skip(f"needs the release {COMMIT} in git's history: run `git fetch --unshallow`")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def released(shared):
    """The folder with what the release offered, and with two sites that it made."""
    return shared / "releases" / COMMIT

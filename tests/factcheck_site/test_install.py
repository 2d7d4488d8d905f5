"""The package, installed outside the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
import requests

from tests.conftest import ROOT
from tests.support.stack import Installation

pytestmark = pytest.mark.install


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository with the working tree's files, so that uncommitted work is tested too."""
    listed = call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=tests", "-c", "user.email=tests@example.org"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "Snapshot"]):
        call("git", *step, cwd=folder)
    return f"git+{folder.as_uri()}"


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {each.filename: each.CRC for each in archive.infolist()}


@pytest.mark.needs("git")
def test_pip_gets_the_same_files_from_a_git_url(wheel, tmp_path):
    options = ["--no-deps", "--no-build-isolation", "--no-cache-dir"]
    call(sys.executable, "-m", "pip", "wheel", *options, git_url(tmp_path / "source"), cwd=tmp_path)
    assert contents(tmp_path / wheel.name) == contents(wheel)


@pytest.mark.models
def test_an_installed_copy_serves_and_verifies(wheel, tmp_path):
    environment = tmp_path / "venv"
    venv.create(environment, symlinks=True)
    # The dependencies are borrowed. A folder named in a .pth file has its own .pth files ignored,
    # so the checkout stays out of reach.
    packages = Path(sysconfig.get_path("purelib", vars={"base": environment}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [environment / "bin" / "python", "-m", "pip", "install", "--ignore-installed"]
    call(*pip, "--no-deps", wheel, cwd=tmp_path)

    installed = Installation(tmp_path, environment / "bin" / "factcheck")
    try:
        installed.serve("--workers")
        assert "Welcome" in requests.get(installed.setup_link, timeout=60).text
        assert requests.get(f"{installed.url}/static/js/live.js", timeout=60).ok
    finally:
        installed.close()
    demo = packages / "factcheck_site" / "demo"
    printed = installed.run(
        "verify", demo / "article.md", "--papers", demo / "papers.jsonl", "--format", "json"
    )
    verdicts = {claim["verdict"] for claim in json.loads(printed.stdout)["claims"]}
    assert {"supported", "unsupported"} <= verdicts

"""The release's databases and backups open whole, on whichever database the tests were given."""

import gzip
import json

import pytest
from django.db.migrations.loader import MigrationLoader

from tests.support.release import ROOT, copy_of_checkout, losses
from tests.support.stack import Installation

pytestmark = pytest.mark.release

PROJECTS = {"annotated": "One", "checked": "Health desk"}
DAMAGE = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = {leaves}
    operations = [migrations.RunSQL("UPDATE annotations_answer SET comment = 'lost'")]
"""


def as_json(text, name):
    return json.loads(text) if name.endswith(".json") else list(map(json.loads, text.splitlines()))


def lost_from_exports(installation, site):
    found = []
    for name in ("annotations.jsonl", "report.json"):
        what, format_name = name.split(".")
        options = ("--project", PROJECTS[site.name], "--format", format_name)
        exported = installation.run("export", what, *options).stdout
        found += losses(as_json((site / name).read_text(), name), as_json(exported, name), what)
    return found


@pytest.mark.parametrize("site", PROJECTS)
def test_a_database_is_upgraded_and_loses_nothing(site, released, installation, request):
    if installation.environment["DATABASE_URL"]:
        release = request.getfixturevalue("release")
        environment = installation.environment | {"PYTHONPATH": str(release)}
        Installation(installation.folder, **environment).run(
            "restore", released / site / "backup.zip"
        )
    else:
        installation.home.mkdir()
        database = gzip.decompress((released / site / "factcheck.sqlite3.gz").read_bytes())
        (installation.home / "factcheck.sqlite3").write_bytes(database)
    assert lost_from_exports(installation, released / site) == []


@pytest.mark.parametrize("site", PROJECTS)
def test_a_backup_is_restored_and_loses_nothing(site, released, installation):
    installation.run("restore", released / site / "backup.zip")
    assert lost_from_exports(installation, released / site) == []


def test_a_migration_that_damages_answers_is_noticed(released, tmp_path):
    checkout = copy_of_checkout(tmp_path / "checkout")
    leaves = MigrationLoader(None).graph.leaf_nodes("annotations")
    (checkout / "annotations/migrations/9999_damage.py").write_text(DAMAGE.format(leaves=leaves))
    installation = Installation(tmp_path, PYTHONPATH=str(checkout))
    installation.run("restore", released / "annotated" / "backup.zip")
    found = lost_from_exports(installation, released / "annotated")
    assert any(".answers[" in loss for loss in found)


def test_no_released_migration_is_edited(release):
    files = [file.relative_to(release) for file in release.glob("*/migrations/0*.py")]
    assert len(files) == 5
    assert [it for it in files if (ROOT / it).read_bytes() != (release / it).read_bytes()] == []


@pytest.mark.parametrize(
    ("new", "count"),
    [
        ({"a": [{"b": 1, "added": 2}], "added": 3}, 0),
        ({"a": [{"b": 2}]}, 1),
        ({"a": [{}]}, 1),
        ({"a": []}, 1),
        ({"a": [{"b": 1}, {"b": 1}]}, 1),
    ],
)
def test_only_added_keys_are_allowed(new, count):
    assert len(list(losses({"a": [{"b": 1}]}, new))) == count

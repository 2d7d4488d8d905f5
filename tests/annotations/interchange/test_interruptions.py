import tempfile

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command

from annotations.interchange import uploads
from annotations.management.commands.import_file import Command
from tests.support.files import zipped

TABLE = b"text,url\nTea helps.,https://a.example/1\n"


@pytest.mark.parametrize("content", [TABLE, zipped({"a.csv": TABLE})], ids=["table", "zip"])
def test_an_import_has_no_file_that_a_kill_could_leave_behind(
    project, owner, tmp_path, monkeypatch, content
):
    upload = uploads.receive(project, ContentFile(content, "upload.csv"), owner)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    seen = []
    result = uploads.run_import(upload.pk, lambda *_: seen.append([*tmp_path.iterdir()]))
    assert result["added"]["sentence"] == 1
    assert seen
    assert not any(seen)


def test_ctrl_c_says_how_to_finish_the_import(project, tmp_path, monkeypatch, capsys):
    def interrupt(self, done, total, message):
        if done:
            raise KeyboardInterrupt

    monkeypatch.setattr(Command, "progress", interrupt)
    (file := tmp_path / "a.csv").write_bytes(TABLE)
    with pytest.raises(KeyboardInterrupt):
        call_command("import_file", file, project=project.name)
    assert "Run the same command again" in capsys.readouterr().err

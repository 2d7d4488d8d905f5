import json

import pytest
from huggingface_hub import constants, file_download, hf_api, hf_hub_url

from ml import hub
from ml.errors import ModelError

FILES = ["config.json", "model.safetensors", "vocab.txt"]


@pytest.fixture
def use_hub(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)

    def point_at(url):
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(file_download, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(hf_api.api, "endpoint", url)
        assert hf_hub_url("lab/tiny", "config.json").startswith(url)

    return point_at


def publish(folder):
    folder.mkdir(parents=True)
    for name in (*FILES, "model.onnx"):
        (folder / name).write_text(name)


def release(root, commit):
    """As the hub serves one commit of lab/tiny, which is also its newest."""
    publish(root / "lab/tiny/resolve" / commit)
    files = [{"rfilename": name, "size": 3_000_000} for name in (*FILES, "model.onnx")]
    about = json.dumps({"id": "lab/tiny", "sha": commit, "siblings": files})
    for page in ("index.html", "revision/main", f"revision/{commit}"):
        file = root / "api/models/lab/tiny" / page
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(about)


def test_an_encoder_downloads_once_with_progress(use_hub, file_server, dead_url):
    root, url = file_server
    release(root, "c" * 40)
    use_hub(url)
    assert hub.problem_with("lab/tiny") is None
    events = []
    folder = hub.locate("lab/tiny", on_progress=events.append)
    assert sorted(file.name for file in folder.iterdir()) == FILES
    assert "Downloading lab/tiny (3 MB" in events[0].message
    use_hub(dead_url)
    assert hub.locate("lab/tiny") == folder


def test_a_pinned_encoder_stays_as_it_was_when_the_hub_moves_on(use_hub, file_server):
    root, url = file_server
    old, new = "a" * 40, "b" * 40
    release(root, old)
    release(root, new)
    use_hub(url)
    found = [hub.locate("lab/tiny", revision=revision) for revision in (None, old)]
    assert [hub.revision_of(folder) for folder in found] == [new, old]


@pytest.mark.parametrize("name", ["lab/absent", "not a name"])
def test_an_unknown_encoder_is_told_apart_from_a_dead_hub(use_hub, file_server, name):
    use_hub(file_server[1])
    assert "the hub does not know it" in hub.problem_with(name)


def test_a_dead_hub_names_the_remedy(use_hub, dead_url):
    use_hub(dead_url)
    with pytest.raises(ModelError, match=r"lab/tiny cannot be downloaded.*reached.*local folder"):
        hub.locate("lab/tiny")


@pytest.mark.parametrize("place", ["lab/tiny", "tiny"])
def test_a_folder_of_encoders_takes_the_hubs_place(tmp_path, place):
    publish(tmp_path / place)
    assert hub.locate("lab/tiny", tmp_path) == tmp_path / place
    assert "hf download lab/other" in hub.problem_with("lab/other", tmp_path)

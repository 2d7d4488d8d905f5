import hashlib
from pathlib import Path

import requests

from ml.datasets.catalogue import dataset_named
from ml.errors import ModelError
from ml.progress import OnProgress, Progress, ignore_progress

BASE_URL = "https://raw.githubusercontent.com"
TIMEOUT = 30
MAX_BYTES = 50_000_000


def fetch(
    name: str,
    data_dir: Path,
    source_folder: Path | None = None,
    *,
    base_url: str = BASE_URL,
    on_progress: OnProgress = ignore_progress,
) -> Path:
    """Put a data set in `data_dir`, from a folder or its pinned address, and return its folder.

    A download must match its checksum. Nothing is written until every file has arrived.
    """
    dataset = dataset_named(name)
    if not source_folder and not dataset.is_downloadable:
        needed = ", ".join(file.path for file in dataset.files)
        raise ModelError(
            f"{dataset.title} has no pinned address. Get {needed} from its authors, "
            f"and run `factcheck fetch_dataset {name} --from FOLDER`."
        )
    contents: dict[str, bytes] = {}
    for done, file in enumerate(dataset.files):
        on_progress(Progress("fetch", done, len(dataset.files), message=f"Fetching {file.path}"))
        if source_folder:
            contents[file.path] = _read(source_folder, name, file.path)
        else:
            url = f"{base_url.rstrip('/')}/{file.origin or dataset.origin}/{file.remote}"
            contents[file.path] = _download(url, file.sha256)
    try:
        for path, content in contents.items():
            _write(data_dir / name / path, content)
    except OSError as error:
        raise ModelError(
            f"{data_dir} cannot be written: {error.strerror}. Mend that and fetch again."
        ) from error
    return data_dir / name


def _read(folder: Path, name: str, path: str) -> bytes:
    for file in (folder / name / path, folder / path):
        if file.is_file():
            return file.read_bytes()
    raise ModelError(f"{folder} has no {name}/{path}. Give the folder that holds that file.")


def _download(url: str, sha256: str) -> bytes:
    remedy = "Try again, or get the files another way and fetch them with --from FOLDER."
    content = bytearray()
    try:
        with requests.get(url, timeout=TIMEOUT, stream=True) as response:
            if not response.ok:
                raise ModelError(f"{url} answered with status {response.status_code}. {remedy}")
            for chunk in response.iter_content(1 << 16):
                content += chunk
                if len(content) > MAX_BYTES:
                    break
    except requests.RequestException as error:
        raise ModelError(f"{url} cannot be reached. {remedy}") from error
    if hashlib.sha256(content).hexdigest() != sha256:
        raise ModelError(f"{url} does not match its checksum, so nothing was kept. {remedy}")
    return bytes(content)


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f"{file.name}.partial")
    partial.write_bytes(content)
    partial.replace(file)

"""Finding an encoder's files: in a folder, in the hub's cache, or by downloading them."""

from concurrent.futures import Future, wait
from pathlib import Path
from threading import Thread

from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.errors import (
    HfHubHTTPError,
    HFValidationError,
    LocalEntryNotFoundError,
    RepositoryNotFoundError,
)
from huggingface_hub.file_download import repo_folder_name

from ml.errors import ModelError
from ml.progress import OnProgress, Progress, ignore_progress

CONFIG = "config.json"
WEIGHTS = ("model.safetensors", "pytorch_model.bin")
TOKENIZER_FILES = (
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "spm.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "source.spm",
    "target.spm",
)
TIMEOUT = 10
MEGABYTE = 1_000_000


def locate(
    name: str, encoders: Path | None = None, on_progress: OnProgress = ignore_progress
) -> Path:
    """The folder that holds the encoder `name`, which is downloaded if it is not here yet."""
    return _find(name, encoders) or _download(name, on_progress)


def problem_with(name: str, encoders: Path | None = None) -> str | None:
    """Why `locate` would fail, if it would. Downloads nothing."""
    try:
        if not _find(name, encoders):
            _remote_weights(name)
    except ModelError as error:
        return str(error)
    return None


def _find(name: str, encoders: Path | None) -> Path | None:
    path = Path(name).expanduser()
    if (path / CONFIG).is_file():
        return path
    if path.is_absolute() or name.startswith(".") or name.count("/") > 1:
        raise ModelError(
            f"There is no model in the folder {name}. "
            f"Give a folder that holds {CONFIG}, weights and a tokenizer, or a hub name."
        )
    if encoders is None:
        return _cached(name)
    for folder in (encoders / name, encoders / path.name):
        if (folder / CONFIG).is_file():
            return folder
    raise ModelError(
        f"The encoder {name} is not in your encoders folder. On a machine that is online, run "
        f"`hf download {name} --local-dir FOLDER`, and copy that folder to {encoders / name}."
    )


def _cached(name: str) -> Path | None:
    # The weights are downloaded last, so a folder that has them is complete.
    for weights in WEIGHTS:
        try:
            found = try_to_load_from_cache(name, weights)
        except ValueError as error:
            raise _unavailable(name, error) from error
        if isinstance(found, str):
            return Path(found).parent
    return None


def _remote_weights(name: str) -> tuple[str, int]:
    """The name and size of the weights file on the hub."""
    for weights in WEIGHTS:
        try:
            size = get_hf_file_metadata(hf_hub_url(name, weights), timeout=TIMEOUT).size
        except (OSError, ValueError) as error:
            if _is_absent(error):
                continue
            raise _unavailable(name, error) from error
        return weights, size or 0
    raise ModelError(
        f"The hub has no {' or '.join(WEIGHTS)} for {name}. Check the name, or give a local folder."
    )


def _download(name: str, on_progress: OnProgress) -> Path:
    weights, size = _remote_weights(name)
    result: Future[Path] = Future()

    def fetch() -> None:
        try:
            result.set_result(_fetch_files(name, weights))
        except Exception as error:
            result.set_exception(_unavailable(name, error))

    # The hub's client has no progress callback, so it runs aside while its files are watched.
    Thread(target=fetch, daemon=True).start()
    blobs = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=name, repo_type="model"), "blobs")
    message = f"Downloading {name} ({size // MEGABYTE} MB, once only)"
    while not result.done():
        arrived = min(_bytes_in(blobs), size)
        on_progress(Progress("download", arrived // MEGABYTE, size // MEGABYTE, message=message))
        wait([result], timeout=1)
    return result.result()


def _fetch_files(name: str, weights: str) -> Path:
    hf_hub_download(name, CONFIG)
    for file in TOKENIZER_FILES:
        try:
            hf_hub_download(name, file)
        except OSError as error:
            # Each kind of tokenizer has only a few of these files.
            if not _is_absent(error):
                raise
    return Path(hf_hub_download(name, weights)).parent


def _is_absent(error: Exception) -> bool:
    """Whether the model lacks the file. A mirror answers 404 without the hub's error code."""
    answer = error.__cause__ if isinstance(error, LocalEntryNotFoundError) else error
    return _status(answer) == 404 and not isinstance(answer, RepositoryNotFoundError)


def _status(error: BaseException | None) -> int | None:
    response = error.response if isinstance(error, HfHubHTTPError) else None
    return None if response is None else int(response.status_code)


def _bytes_in(folder: Path) -> int:
    try:
        return sum(file.stat().st_size for file in folder.iterdir())
    except FileNotFoundError:
        return 0


def _unavailable(name: str, error: Exception) -> ModelError:
    if isinstance(error, HFValidationError) or _status(error) in (401, 403, 404):
        cause = "the hub does not know it, or does not let you have it. Check the name"
    elif constants.HF_HUB_OFFLINE:
        cause = "downloads are turned off (HF_HUB_OFFLINE). Run once while online"
    elif isinstance(error, OSError) and error.errno:
        cause = f"{error.strerror}. Mend that and try again"
    else:
        cause = "the hub cannot be reached. Check the connection and try again"
    return ModelError(
        f"The model {name} cannot be downloaded: {cause}, "
        "or put a copy of it in a local folder of encoders."
    )

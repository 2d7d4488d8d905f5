"""Finding an encoder's files: in a folder, in the hub's cache, or by downloading them."""

from pathlib import Path

from huggingface_hub import ModelInfo, constants, model_info, snapshot_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError

from ml.errors import ModelError
from ml.progress import OnProgress, Progress, ignore_progress
from ml.recipes.encoders import REVISIONS

CONFIG = "config.json"
# The first that an encoder has is used.
WEIGHTS = ("model.safetensors", "pytorch_model.bin")
SMALL_FILES = ["*.json", "*.txt", "*.model", "*.spm"]
TIMEOUT = 10
MEGABYTE = 1_000_000


def locate(
    name: str,
    encoders: Path | None = None,
    on_progress: OnProgress = ignore_progress,
    revision: str | None = None,
) -> Path:
    """The folder that holds the encoder `name`, which is downloaded if it is not here yet."""
    revision = revision or REVISIONS.get(name)
    return _find(name, encoders, revision) or _download(name, revision, on_progress)


def problem_with(name: str, encoders: Path | None = None) -> str | None:
    """Why `locate` would fail, if it would. Downloads nothing."""
    try:
        if not _find(name, encoders, REVISIONS.get(name)):
            _remote_weights(name, REVISIONS.get(name))
    except ModelError as error:
        return str(error)
    return None


def revision_of(folder: Path) -> str | None:
    """The commit of an encoder that `locate` took from the hub."""
    return folder.name if folder.parent.name == "snapshots" else None


def _find(name: str, encoders: Path | None, revision: str | None) -> Path | None:
    path = Path(name).expanduser()
    if (path / CONFIG).is_file():
        return path
    if path.is_absolute() or name.startswith(".") or name.count("/") > 1:
        raise ModelError(
            f"There is no model in the folder {name}. "
            f"Give a folder that holds {CONFIG}, weights and a tokenizer, or a hub name."
        )
    if encoders is None:
        return _cached(name, revision)
    for folder in (encoders / name, encoders / path.name):
        if (folder / CONFIG).is_file():
            return folder
    pin = f" --revision {revision}" if revision else ""
    raise ModelError(
        f"The encoder {name} is not in your encoders folder. On a machine that is online, run "
        f"`hf download {name}{pin} --local-dir FOLDER`, and copy that folder to {encoders / name}."
    )


def _cached(name: str, revision: str | None) -> Path | None:
    try:
        folder = Path(snapshot_download(name, revision=revision, local_files_only=True))
    except LocalEntryNotFoundError:
        return None
    except HFValidationError as error:
        raise _unavailable(name, error) from error
    # The weights are downloaded last, so a folder that has them is complete.
    return folder if any((folder / weights).is_file() for weights in WEIGHTS) else None


def _remote_weights(name: str, revision: str | None) -> tuple[str, int]:
    """The name and size of the weights file on the hub."""
    try:
        info: ModelInfo = model_info(name, revision=revision, files_metadata=True, timeout=TIMEOUT)
    except (OSError, ValueError) as error:
        raise _unavailable(name, error) from error
    sizes = {file.rfilename: file.size or 0 for file in info.siblings or ()}
    for weights in filter(sizes.__contains__, WEIGHTS):
        return weights, sizes[weights]
    raise ModelError(
        f"The hub has no {' or '.join(WEIGHTS)} for {name}. Check the name, or give a local folder."
    )


def _download(name: str, revision: str | None, on_progress: OnProgress) -> Path:
    weights, size = _remote_weights(name, revision)
    # A mirror may not tell the size.
    message = f"Downloading {name} ({f'{size // MEGABYTE} MB, ' if size else ''}once only)"
    for done, files in enumerate((SMALL_FILES, [weights])):
        on_progress(Progress("download", done, 2, message=message))
        try:
            folder = snapshot_download(
                name, revision=revision, allow_patterns=files, ignore_patterns="*/*"
            )
        except (OSError, ValueError) as error:
            raise _unavailable(name, error) from error
    return Path(folder)


def _unavailable(name: str, error: Exception) -> ModelError:
    response = error.response if isinstance(error, HfHubHTTPError) else None
    is_refused = response is not None and response.status_code in (401, 403, 404)
    if is_refused or isinstance(error, HFValidationError):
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

"""The released commit, and what it means to keep what it stored."""

import json
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMIT = "a372f49"
PACKAGES = (
    "factcheck_retired",
    "factcheck_site",
    "notifications",
    "verification",
    "annotations",
    "corpus",
    "jobs",
)


def copy_of_checkout(folder):
    """The product's code, for a test to damage."""
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package)
    for name in ("ml", "templates", "static"):
        (folder / name).symlink_to(ROOT / name)
    return folder


def losses(old, new, path=""):
    """Where `new` lacks or alters something of `old`. Keys that only `new` has are no loss."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from losses(value, new[key], f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from losses(*pair, f"{path}[{index}]")
    elif old != new:
        yield f"{path} was {json.dumps(old)[:200]} and is {json.dumps(new)[:200]}"

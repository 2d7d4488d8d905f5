"""Choosing a device and its precision, and advice when its memory runs out."""

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ml.errors import ModelError

OUT_OF_MEMORY_SIGNS = ("out of memory", "can't allocate memory", "not enough memory")


def choose_device(setting: str = "auto") -> torch.device:
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    usable = [kind for kind, present in available.items() if present]
    kind, _, index = setting.partition(":")
    if setting == "auto":
        return torch.device(usable[0])
    if setting in usable or (
        kind == "cuda" and index.isdigit() and int(index) < torch.cuda.device_count()
    ):
        return torch.device(setting)
    raise ModelError(
        f"This machine has no device {setting!r}. Set the device to auto or {' or '.join(usable)}."
    )


def training_precision(device: torch.device) -> torch.dtype:
    """Half precision where the hardware has it. Saved models always predict in full precision."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    # With AVX-512's bfloat16 instructions alone, a Xeon multiplies at half its fp32 speed.
    if device.type == "cpu" and torch.cpu._is_amx_tile_supported():
        return torch.bfloat16
    return torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    precision = training_precision(device)
    if precision == torch.float32:
        return torch.autocast("cpu", enabled=False)
    return torch.autocast(device.type, precision)


def release_memory() -> None:
    """Return freed memory to the system. glibc would keep most of a discarded encoder's."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@contextmanager
def memory_advice(advice: str) -> Iterator[None]:
    """Turn running out of memory, on any device, into an error that says what to do."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or any(
            sign in str(error).lower() for sign in OUT_OF_MEMORY_SIGNS
        ):
            raise ModelError(f"The device ran out of memory. {advice}") from error
        raise

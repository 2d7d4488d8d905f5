"""Choosing a device and its precision, and advice when its memory runs out."""

import ctypes
import gc
import logging
import os
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import torch

from ml.errors import ModelError

logger = logging.getLogger(__name__)

OUT_OF_MEMORY_SIGNS = ("out of memory", "can't allocate memory", "not enough memory")
# It exists wherever an NVIDIA GPU is offered to this process, also in a container.
NVIDIA_DRIVER = Path("/dev/nvidiactl")
# Linux lists a graphics card here whether it has a driver or not.
PCI_DEVICES = Path("/sys/bus/pci/devices")
NVIDIA, GRAPHICS = "0x10de", "0x03"

_forced_precision: ContextVar[torch.dtype | None] = ContextVar("precision", default=None)


def choose_device(setting: str = "auto") -> torch.device:
    kind, _, index = setting.partition(":")
    obstacle = (
        _cuda_obstacle(int(index) if index.isdigit() else 0) if kind in ("auto", "cuda") else ""
    )
    if obstacle and kind == "cuda":
        raise ModelError(
            f"This machine has no device {setting!r} that works. {obstacle} "
            "Or set the device to auto or cpu."
        )
    if obstacle:
        logger.warning("The GPU is not used. %s", obstacle)
    available = {
        "cuda": torch.cuda.is_available() and not obstacle,
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    usable = [kind for kind, present in available.items() if present]
    if setting == "auto":
        return torch.device(usable[0])
    if setting in usable or (
        kind == "cuda" and index.isdigit() and int(index) < torch.cuda.device_count()
    ):
        return torch.device(setting)
    raise ModelError(
        f"This machine has no device {setting!r}. Set the device to auto or {' or '.join(usable)}."
    )


def device_to_try(setting: str) -> tuple[str, str]:
    """The device that the setting chooses, and its description. A GPU left idle is an error."""
    if setting == "auto" and (obstacle := _cuda_obstacle(0) or _missing_driver()):
        raise ModelError(f"There is an NVIDIA GPU, but it cannot be used. {obstacle}")
    device = choose_device(setting)
    if device.type == "cpu":
        reason = "the device is set to cpu" if setting == "cpu" else "none was found"
        return "cpu", f"NO GPU IS TRIED, since {reason}. What follows is about the CPU alone"
    try:
        torch.ones(2, device=device).sum().item()
    except RuntimeError as error:  # It is held by another program, say.
        cause = str(error).partition("\n")[0]
        raise ModelError(f"There is a GPU, {device}, but it cannot be used. {cause}") from error
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else "Apple's GPU"
    return str(device), f"{name}, as {device}, with torch {torch.__version__}"


def _missing_driver() -> str:
    has_card = any(
        (it / "vendor").read_text().startswith(NVIDIA)
        and (it / "class").read_text().startswith(GRAPHICS)
        for it in PCI_DEVICES.glob("*")
    )
    if not has_card or NVIDIA_DRIVER.exists():
        return ""
    return "Install NVIDIA's driver 580 or later or, in a container, pass the GPU in."


def _cuda_obstacle(index: int) -> str:
    """Why an NVIDIA GPU that is there cannot be used, if it cannot."""
    if not NVIDIA_DRIVER.exists() or os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return ""
    if not torch.version.cuda:
        return "This build of torch has no CUDA. Install the one from PyPI."
    if not torch.cuda.is_available():
        return "CUDA does not start. PyPI's torch needs NVIDIA's driver 580 or later."
    # torch calls an old GPU available, and fails at the first kernel.
    built_for = [int(re.sub(r"\D", "", name)) for name in torch.cuda.get_arch_list()]
    if built_for and index < torch.cuda.device_count():
        major, minor = torch.cuda.get_device_capability(index)
        if 10 * major + minor < min(built_for):
            return f"It is too old: torch needs compute capability {min(built_for) / 10}."
    return ""


def training_precision(device: torch.device) -> torch.dtype:
    """Half precision where the hardware has it. Saved models always predict in full precision."""
    if forced := _forced_precision.get():
        return forced
    if device.type == "cuda":
        # `is_bf16_supported` would ask about the current GPU, whichever one is to be used.
        native = torch.cuda.get_device_capability(device) >= (8, 0)
        return torch.bfloat16 if native else torch.float16
    if device.type == "cpu" and _has_fast_bfloat16(torch.cpu.get_capabilities()):
        return torch.bfloat16
    return torch.float32


def _has_fast_bfloat16(processor: Mapping[str, Any]) -> bool:
    """AVX-512's bfloat16 instructions more than double an AMD's speed, and halve a Xeon's."""
    is_amd = str(processor.get("cpu_name")).startswith("AMD")
    return bool(processor.get("amx_bf16") or (is_amd and processor.get("avx512_bf16")))


def precisions(device: torch.device) -> list[torch.dtype]:
    """All that a device can train in. Any processor can do both half precisions, if slowly."""
    if device.type == "cpu" or training_precision(device) == torch.bfloat16:
        return [torch.float32, torch.bfloat16, torch.float16]
    return [torch.float32, torch.float16] if device.type == "cuda" else [torch.float32]


@contextmanager
def training_in(precision: torch.dtype) -> Iterator[None]:
    """Train in this precision, whichever is the fastest on the device."""
    token = _forced_precision.set(precision)
    try:
        yield
    finally:
        _forced_precision.reset(token)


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
    # torch keeps a GPU's freed memory for itself, so that no other process can have it.
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()
    if torch.backends.mps.is_available():
        torch.mps.empty_cache()


@contextmanager
def memory_returned() -> Iterator[None]:
    """Release memory after a piece of work, however it ends."""
    try:
        yield
    except BaseException as error:
        # The frames of an error, and of its causes, still hold the model.
        cause: BaseException | None = error
        while cause:
            traceback.clear_frames(cause.__traceback__)
            cause = cause.__context__
        raise
    finally:
        release_memory()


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

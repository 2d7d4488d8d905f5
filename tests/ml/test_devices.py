import weakref

import pytest
import torch

from ml import devices, optimizing
from ml.devices import choose_device, memory_advice, training_precision
from ml.errors import ModelError
from ml.recipes import RECIPES


@pytest.fixture
def gpus(monkeypatch, tmp_path):
    """Make torch report GPUs of these compute capabilities, since the tests run without any."""

    def report(*capabilities, driver_works=True):
        def capability(device=0):
            return capabilities[getattr(device, "index", device) or 0]

        monkeypatch.setattr(devices, "NVIDIA_DRIVER", tmp_path, raising=False)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
        monkeypatch.setattr(torch.version, "cuda", "13.0")
        monkeypatch.setattr(torch.cuda, "is_available", lambda: driver_works)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(capabilities))
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90", "sm_120"])
        monkeypatch.setattr(torch.cuda, "get_device_capability", capability)
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: capabilities[0] >= (8, 0))

    return report


@pytest.mark.parametrize("setting", ["tpu", "cuda:99"])
def test_a_device_that_is_not_there_is_refused(setting):
    with pytest.raises(ModelError, match=r"no device.*auto or.*cpu"):
        choose_device(setting)


def test_running_out_of_memory_ends_in_advice():
    with pytest.raises(ModelError, match=r"out of memory\. Use less"), memory_advice("Use less"):
        torch.empty(2**58)


def test_other_errors_are_not_taken_for_lack_of_memory():
    with pytest.raises(RuntimeError, match="size"), memory_advice("Use less"):
        torch.ones(2) + torch.ones(3)


@pytest.mark.parametrize(
    ("capability", "driver_works", "cause"),
    [((7, 0), True, "too old"), ((8, 6), False, "driver 580")],
)
def test_a_gpu_that_cannot_be_used_is_not_passed_over_in_silence(
    gpus, caplog, capability, driver_works, cause
):
    gpus(capability, driver_works=driver_works)
    assert choose_device().type == "cpu"
    assert cause in caplog.text
    with pytest.raises(ModelError, match=cause):
        choose_device("cuda")


def test_each_gpu_has_its_own_precision(gpus):
    gpus((8, 6), (7, 5))
    chosen = [training_precision(choose_device(name)) for name in ("auto", "cuda:1")]
    assert chosen == [torch.bfloat16, torch.float16]


def test_a_checkpoint_made_without_loss_scaling_resumes_with_it(monkeypatch):
    network, cpu = torch.nn.Linear(2, 1), torch.device("cpu")
    first = optimizing.Optimizing(network, RECIPES["spans-cpu"], cpu, steps=9)
    first.step(network(torch.ones(2)).sum())
    monkeypatch.setattr(optimizing, "training_precision", lambda device: torch.float16)
    resumed = optimizing.Optimizing(network, RECIPES["spans-cpu"], cpu, steps=9)
    resumed.scaler = torch.GradScaler("cpu")
    resumed.load_state_dict(first.state_dict())
    resumed.step(network(torch.ones(2)).sum())
    assert resumed.schedule.last_epoch == 2


def test_gpu_memory_is_returned_even_after_a_failed_run(monkeypatch):
    held, alive_when_emptied = [], []

    def run():
        weights = torch.ones(2)
        held.append(weakref.ref(weights))
        raise ModelError("Diverged")

    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.cuda, "empty_cache", lambda: alive_when_emptied.append(held[0]()))
    with pytest.raises(ModelError), devices.memory_returned():
        run()
    assert alive_when_emptied == [None]

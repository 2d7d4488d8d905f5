import weakref

import pytest
import torch
from django.core.management import CommandError, call_command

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


@pytest.mark.parametrize(
    ("processor", "precision"),
    [
        ({"cpu_name": "AMD EPYC", "avx512_bf16": True}, torch.bfloat16),
        ({"cpu_name": "AMD Ryzen 9 5950X", "avx512_bf16": False}, torch.float32),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True, "amx_bf16": False}, torch.float32),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True, "amx_bf16": True}, torch.bfloat16),
        ({"cpu_name": "Apple M2", "bf16": True}, torch.float32),
    ],
)
def test_a_processor_trains_in_bfloat16_only_where_that_is_faster(
    monkeypatch, processor, precision
):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: processor)
    with devices.mixed_precision(torch.device("cpu")):
        assert (torch.ones(1, 1) @ torch.ones(1, 1)).dtype == precision


def test_a_gpu_is_tried_in_each_precision_that_it_has(gpus):
    gpus((8, 6), (7, 5))
    newer, older = (devices.precisions(choose_device(name)) for name in ("cuda:0", "cuda:1"))
    assert (len(newer), older) == (3, [torch.float32, torch.float16])


def test_the_doctor_tells_no_gpu_from_one_with_no_driver(monkeypatch, tmp_path):
    monkeypatch.setattr(devices, "NVIDIA_DRIVER", tmp_path / "absent")
    monkeypatch.setattr(devices, "PCI_DEVICES", tmp_path)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    (card := tmp_path / "0000:01:00.0").mkdir()
    (card / "vendor").write_text("0x10de\n")
    (card / "class").write_text("0x040300\n")  # Sound.
    assert "NO GPU IS TRIED, since none was found" in devices.device_to_try("auto")[1]
    (card / "class").write_text("0x030200\n")
    with pytest.raises(ModelError, match=r"cannot be used\. Install NVIDIA's driver"):
        devices.device_to_try("auto")


@pytest.mark.parametrize(
    ("capability", "cause"), [((7, 0), "It is too old"), ((8, 6), "CUDA error: device busy")]
)
def test_the_doctor_fails_on_a_gpu_that_cannot_be_used(
    gpus, settings, monkeypatch, capsys, capability, cause
):
    def busy(*_, **__):
        raise RuntimeError("CUDA error: device busy\nCompile with TORCH_USE_CUDA_DSA")

    gpus(capability)
    settings.DEVICE = "auto"
    monkeypatch.setattr(torch, "ones", busy)
    with pytest.raises(CommandError, match="need attention: GPU"):
        call_command("doctor", "--only", "gpu")
    [line] = capsys.readouterr().out.splitlines()
    assert f"but it cannot be used. {cause}" in line


def test_a_gradient_that_overflows_at_any_scale_ends_the_run():
    network = torch.nn.Linear(2, 1)
    with devices.training_in(torch.float16):
        steps = optimizing.Optimizing(network, RECIPES["spans-cpu"], torch.device("cpu"), steps=9)
    with pytest.raises(ModelError, match="diverged"):
        any(steps.step((network.bias - network.bias.detach()).sqrt().sum()) for _ in range(40))


def test_a_checkpoint_made_without_loss_scaling_resumes_with_it():
    network, cpu = torch.nn.Linear(2, 1), torch.device("cpu")
    first = optimizing.Optimizing(network, RECIPES["spans-cpu"], cpu, steps=9)
    first.step(network(torch.ones(2)).sum())
    with devices.training_in(torch.float16):
        resumed = optimizing.Optimizing(network, RECIPES["spans-cpu"], cpu, steps=9)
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

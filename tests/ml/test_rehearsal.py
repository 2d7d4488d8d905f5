"""`doctor --only gpu`, on the CPU. No test here may use the database, so neither can it."""

from types import SimpleNamespace

import pytest
import torch
from django.core.management import CommandError, call_command

from ml import loop
from ml.devices import training_precision
from ml.errors import ModelError
from ml.loading import ARCHITECTURES, FROZEN
from ml.optimizing import Optimizing
from ml.rehearsal import checks, miniatures, runs
from ml.rehearsal.runs import Run, gap


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    return tmp_path_factory.mktemp("encoders")


@pytest.fixture(scope="module")
def by_name(encoders):
    return {it.name: it for it in miniatures.make_miniatures(encoders)}


@pytest.fixture
def trained(encoders, tmp_path_factory):
    def train(miniature, precision=torch.float32):
        run = Run(miniature, "cpu", precision, encoders, tmp_path_factory.mktemp("run"))
        run.train()
        return run

    return train


@pytest.fixture
def doctor(settings):
    settings.DEVICE = "cpu"
    return lambda: call_command("doctor", "--only", "gpu")


def test_every_architecture_trains_resumes_and_serves_in_every_precision(doctor, by_name, capsys):
    doctor()
    device, *lines = capsys.readouterr().out.splitlines()
    assert "NO GPU IS TRIED" in device
    assert {it.recipe.architecture for it in by_name.values()} == set(ARCHITECTURES)
    for line, it in zip(lines, by_name.values(), strict=True):
        assert line.startswith(f"ok      {it.name} ")
        assert f"on cpu in fp32{', bf16, fp16' * it.uses_half_precision};" in line


def forget_the_optimizer(patch):
    patch(Optimizing, "load_state_dict", lambda *_: None)


def ignore_checkpoints(patch):
    patch(loop, "load_checkpoint", lambda file: None)


def lose_the_gradient(patch):
    usual = torch.GradScaler.scale
    patch(torch.GradScaler, "scale", lambda it, loss: usual(it, loss) * (not it.is_enabled()))


def lack_a_kernel(patch):
    def linear(*arguments, usual=torch.nn.functional.linear):
        if (result := usual(*arguments)).dtype == torch.bfloat16:
            raise RuntimeError("no kernel image\nis available")
        return result

    patch(torch.nn.functional, "linear", linear)


def learn_something_else(patch):
    def mse_loss(found, gold, usual=torch.nn.functional.mse_loss):
        is_bf16 = training_precision(found.device) == torch.bfloat16
        return usual(found, 6 - gold if is_bf16 else gold)

    patch(torch.nn.functional, "mse_loss", mse_loss)


@pytest.mark.parametrize(
    ("fault", "precision", "said"),
    [
        (forget_the_optimizer, torch.float32, "In fp32: Once resumed, its losses differ"),
        (ignore_checkpoints, torch.float32, "In fp32: Once interrupted, it began again"),
        (lose_the_gradient, torch.float16, "In fp16: It does not learn"),
        (lack_a_kernel, torch.bfloat16, "In bf16: RuntimeError: no kernel image is available"),
        (learn_something_else, torch.bfloat16, "In bf16: Trained on the CPU in fp32, it predicts"),
    ],
)
def test_a_fault_fails_the_command_and_is_named(
    doctor, monkeypatch, capsys, fault, precision, said
):
    def regressor_alone(folder, usual=miniatures.make_miniatures):
        return [it for it in usual(folder) if it.name == "Regressor"]

    monkeypatch.setattr(miniatures, "make_miniatures", regressor_alone)
    monkeypatch.setattr(checks, "precisions", lambda device: [precision])
    fault(monkeypatch.setattr)
    with pytest.raises(CommandError, match="need attention: Regressor"):
        doctor()
    assert f"FAILED  {'Regressor':20} {said}" in capsys.readouterr().out


def test_a_device_that_serves_other_results_than_the_cpu_fails(by_name, encoders, monkeypatch):
    def load_model(folder, *, device, usual=runs.load_model, **options):
        loaded = usual(folder, device="cpu", **options)
        loaded.model.head.bias.data += 0.2 * (device != "cpu")
        return loaded

    def train(*arguments, device, usual=runs.train, **options):
        return usual(*arguments, device="cpu", **options)

    monkeypatch.setattr(runs, "load_model", load_model)
    monkeypatch.setattr(runs, "train", train)
    with pytest.raises(ModelError, match="Served on the CPU, it predicts otherwise"):
        checks.Rehearsal(by_name["Regressor"], "mps", encoders).run()


def test_a_device_with_other_random_numbers_would_pass(by_name, trained, monkeypatch):
    """A GPU starts from the CPU's weights, but draws its own dropout."""
    with_dropout = [it for it in by_name.values() if it.recipe.architecture not in FROZEN]
    references = [trained(it) for it in with_dropout]
    monkeypatch.setattr(
        loop,
        "torch",
        SimpleNamespace(manual_seed=lambda it: torch.manual_seed(-it), stack=torch.stack),
    )
    for reference, other in zip(references, map(trained, with_dropout), strict=True):
        assert 0 < gap(reference.predictions, other.predictions) < checks.OTHER_DROPOUT * 0.75


def test_fp16_repeats_the_steps_that_overflow_and_loses_none(by_name, trained):
    full, half = (trained(by_name["Regressor"], it) for it in (torch.float32, torch.float16))
    state = torch.load(next(half.folder.rglob("train.pt")))["optimizing"]
    assert state["scaler"]["scale"] < 2**16
    assert half.losses == pytest.approx(full.losses, rel=0.01)


def test_a_finished_stage_leaves_no_optimizer_state_on_the_device(by_name, trained, monkeypatch):
    made = []
    monkeypatch.setattr(loop, "Optimizing", lambda *it: made.append(Optimizing(*it)) or made[-1])
    trained(by_name["Tagger"])
    assert [len(it.optimizer.state) for it in made] == [0]

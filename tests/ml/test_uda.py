import math

import pytest
import torch

from ml.classifiers.uda import annealed_loss, consistency_loss


def logits(*rows):
    return torch.tensor(rows).log().requires_grad_()


def test_the_divergence_runs_from_the_original_to_the_paraphrase():
    original, paraphrase = logits([0.9, 0.1]), logits([0.5, 0.5])
    # 0.9 ln 1.8 + 0.1 ln 0.2, and the other way 0.5 ln (5/9) + 0.5 ln 5.
    assert consistency_loss(original, paraphrase).item() == pytest.approx(0.36806, abs=1e-5)
    assert consistency_loss(paraphrase, original).item() == pytest.approx(0.51083, abs=1e-5)


def test_only_the_paraphrase_is_pulled():
    original, paraphrase = logits([0.9, 0.1]), logits([0.5, 0.5])
    consistency_loss(original, paraphrase).backward()
    assert original.grad is None
    assert paraphrase.grad.tolist()[0] == pytest.approx([0.5 - 0.9, 0.5 - 0.1])


def test_sharpening_divides_the_originals_logits():
    # At T = 0.5, (0.75, 0.25) becomes (0.9, 0.1).
    loss = consistency_loss(logits([0.75, 0.25]), logits([0.5, 0.5]), temperature=0.5)
    assert loss.item() == pytest.approx(0.36806, abs=1e-5)


def test_the_mask_looks_at_the_chance_before_sharpening():
    original = logits([0.75, 0.25], [0.9, 0.1])
    paraphrase = logits([0.5, 0.5], [0.5, 0.5])
    loss = consistency_loss(original, paraphrase, temperature=0.5, threshold=0.8)
    # Only the second counts, as (81/82, 1/82), and the mean is over both.
    second = 81 / 82 * math.log(162 / 82) + 1 / 82 * math.log(2 / 82)
    assert loss.item() == pytest.approx(second / 2)
    loss.backward()
    assert paraphrase.grad[0].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("schedule", "share_done", "kept"),
    [
        ("linear", 0.0, [0.2]),  # The ceiling is 1/3.
        ("linear", 0.5, [0.2, 0.6]),  # 2/3.
        ("exp", 0.5, [0.2]),  # 0.388.
        ("log", 0.5, [0.2, 0.6, 0.9]),  # 0.945.
    ],
)
def test_annealing_drops_the_rows_that_are_already_learnt(schedule, share_done, kept):
    rows = logits([0.2, 0.4, 0.4], [0.6, 0.2, 0.2], [0.9, 0.05, 0.05])
    loss = annealed_loss(rows, torch.zeros(3, dtype=torch.long), schedule, share_done)
    assert loss.item() == pytest.approx(-sum(map(math.log, kept)) / len(kept))


def test_a_batch_that_is_wholly_learnt_has_no_loss():
    assert annealed_loss(logits([0.9, 0.1]), torch.tensor([0]), "linear", 0.1).item() == 0

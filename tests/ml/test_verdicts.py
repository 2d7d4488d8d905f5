import pytest
import torch

from ml.records import SupportExample
from ml.support.decision import Decision
from ml.support.ridge import PENALTIES, fit_ridge
from ml.verdicts import paper_verdict, rated_verdict


@pytest.mark.parametrize(
    ("best", "by_paper", "by_people"),
    [
        (2.5, "unsupported", "unsupported"),
        (2.51, "uncertain", "unsupported"),
        (3.0, "uncertain", "uncertain"),
        (4.0, "uncertain", "uncertain"),
        (4.01, "supported", "supported"),
    ],
)
def test_only_the_papers_rule_rounds_up(best, by_paper, by_people):
    assert paper_verdict([1, best]) == by_paper
    assert rated_verdict([best, 1]) == by_people


def test_cutoffs_follow_a_model_whose_scores_are_squeezed(tmp_path):
    scores = {1.0: 1.8, 3.5: 2.4, 5.0: 3.0}
    examples = [SupportExample("claim", ("passage",), (gold,)) for gold in scores] * 30
    Decision().refit(examples, [[scores[it.scores[0]]] for it in examples]).save(tmp_path)
    decided = [Decision.load(tmp_path).decide([0.2, score]) for score in scores.values()]
    assert [it.verdict for it in decided] == ["unsupported", "uncertain", "supported"]
    assert [it.reason for it in decided] == ["unrelated", None, None]
    assert decided[0].scores == (1.0, 1.8)
    assert all(it.deciding == 1 and 0.8 < it.confidence < 1 for it in decided)


def test_one_odd_answer_barely_moves_the_cutoffs():
    fitted = Decision().refit([SupportExample("claim", ("passage",), (5.0,))], [[2.0]])
    assert fitted.supported.cutoff > 3.4


def test_held_out_ridge_predictions_equal_refitting_without_the_claim():
    torch.manual_seed(0)
    features, targets = torch.randn(12, 20), torch.randn(12)
    importance = torch.tensor([1, 0.25] * 6)
    fit = fit_ridge(features, targets, torch.tensor([0] * 3 + [1, 2, 2] * 3), importance)

    def solve(first, penalty):
        rows, weighted = features[first:], (features.T * importance)[:, first:]
        gram = weighted @ rows + penalty * torch.eye(20)
        return torch.linalg.solve(gram, weighted @ targets[first:])

    [penalty] = [p for p in PENALTIES if solve(0, p).allclose(fit.weights, atol=1e-4)]
    refitted = features[:3] @ solve(3, penalty)
    assert fit.held_out[:3].allclose(refitted, atol=1e-4)

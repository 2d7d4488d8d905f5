"""The figures for the product's verdict, with contradiction and flags, beside the verifier's."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from ml.datasets.mismatched import wrong_citations
from ml.evaluation.confidence import Decided, calibration_error, coverage
from ml.evaluation.support import measure_support, measure_verdicts, rejection_rate
from ml.judging.cited import Panel, judge_cited
from ml.judging.records import CitedClaim, Judgement
from ml.records import SupportExample
from ml.verdicts import SUPPORTED, rated_verdict


def evaluate_product(
    examples: Sequence[SupportExample],
    panel: Panel,
    judge: Callable[[Sequence[CitedClaim]], Sequence[Judgement]] | None = None,
) -> dict[str, Any]:
    """The verifier's figures, and under `product` those of the verdict that users get.

    That verdict is the panel's, unless another judge is given.
    """
    both = [*examples, *wrong_citations(examples)]
    scored = panel.support(both)
    claims = [CitedClaim(example.claim, example.passages) for example in both]
    judged = judge(claims) if judge else judge_cited(claims, panel)
    count = len(examples)
    return {
        **measure_support(examples, scored[:count]),
        "wrong_citations_rejected": rejection_rate(scored[count:]),
        "product": {
            **measure_judgements(examples, judged[:count]),
            "wrong_citations_rejected": rejection_rate(judged[count:]),
        },
    }


def measure_judgements(
    examples: Sequence[SupportExample], judgements: Sequence[Judgement]
) -> dict[str, Any]:
    gold = [example.verdict or rated_verdict(example.scores) for example in examples]
    pairs = list(zip(gold, judgements, strict=True))
    decisions = [Decided(found.confidence, found.verdict == right) for right, found in pairs]
    supported = [found for right, found in pairs if right == SUPPORTED]
    fired = Counter(kind for found in supported for kind in {flag.kind for flag in found.flags})
    return {
        **measure_verdicts(gold, [found.verdict for found in judgements]),
        "calibration_error": calibration_error(decisions),
        "coverage": coverage(decisions),
        "supported_claims": len(supported),
        "flags_on_supported_claims": dict(fired),
    }

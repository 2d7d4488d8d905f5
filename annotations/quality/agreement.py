"""Counting agreement item by item, and turning the counts into figures."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, zip_longest
from typing import TypedDict

from annotations.answers.content import SpanContent
from annotations.quality.coefficients import ordinal_alpha, weighted_kappa
from annotations.quality.readings import ALPHA, KAPPA, Figure, figure, share
from annotations.quality.spans import agree_by_overlap, agree_exactly

# Sentences with more links than this are counted with those that have this many.
MOST_LINKS = 3
LINK_SPLITS: dict[str, Collection[int]] = {"all": (1, 2, 3), "1": (1,), "2": (2,), "3+": (3,)}


class AgreementFigures(TypedDict):
    exact: dict[str, Figure]  # By LINK_SPLITS, as is `overlap`.
    overlap: dict[str, Figure]
    detection: Figure  # Whether a sentence that cites nothing makes a claim worth checking.
    kappa_linear: Figure
    kappa_quadratic: Figure
    alpha: Figure


@dataclass
class Agreement:
    """All that the figures need. Pass each item's answers with their authors in a fixed order."""

    compared: Counter[int] = field(default_factory=Counter)
    exact: Counter[int] = field(default_factory=Counter)
    overlapping: Counter[int] = field(default_factory=Counter)
    detections: Counter[bool] = field(default_factory=Counter)  # By whether the two agreed.
    score_pairs: Counter[tuple[int, int]] = field(default_factory=Counter)
    passages: Counter[tuple[int, ...]] = field(default_factory=Counter)

    def add_spans(self, answers: Sequence[SpanContent], links: int) -> None:
        links = min(links, MOST_LINKS)
        for first, second in combinations(answers, 2):
            is_exact = first == second or agree_exactly(first, second)
            self.compared[links] += 1
            self.exact[links] += is_exact
            self.overlapping[links] += is_exact or agree_by_overlap(first, second)

    def add_detections(self, answers: Sequence[SpanContent]) -> None:
        pairs = combinations([bool(answer["claims"]) for answer in answers], 2)
        self.detections.update(first == second for first, second in pairs)

    def add_scores(self, answers: Sequence[Sequence[int]]) -> None:
        # Evidence may grow after somebody answered, so one list may stop short of another.
        for first, second in combinations(answers, 2):
            self.score_pairs.update(zip(first, second, strict=False))
        units = (tuple(sorted(filter(None, scores))) for scores in zip_longest(*answers))
        self.passages.update(scores for scores in units if len(scores) > 1)

    @classmethod
    def pooled(cls, parts: Iterable["Agreement"]) -> "Agreement":
        whole = cls()
        for part in parts:
            for name, counts in vars(part).items():
                getattr(whole, name).update(counts)
        return whole

    def figures(self) -> AgreementFigures:
        pairs, n = self.score_pairs, self.score_pairs.total()
        return {
            "exact": self._by_links(self.exact),
            "overlap": self._by_links(self.overlapping),
            "detection": share(self.detections[True], self.detections.total()),
            "kappa_linear": figure(weighted_kappa(pairs, "linear"), n, KAPPA),
            "kappa_quadratic": figure(weighted_kappa(pairs, "quadratic"), n, KAPPA),
            "alpha": figure(ordinal_alpha(self.passages), self.passages.total(), ALPHA),
        }

    def _by_links(self, agreed: Counter[int]) -> dict[str, Figure]:
        return {
            split: share(sum(agreed[n] for n in links), sum(self.compared[n] for n in links))
            for split, links in LINK_SPLITS.items()
        }

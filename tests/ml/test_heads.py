import math
from itertools import product

import pytest
import torch

from ml.spans.heads import SpanHead, log_partition
from ml.spans.words import from_tags


def every_set_of_runs(length):
    return {tuple(from_tags(tags)) for tags in product("OBI", repeat=length)}


def test_the_partition_sums_every_set_of_runs():
    scores = torch.randn(1, 4, 4, generator=torch.Generator().manual_seed(0))
    weights = [math.exp(sum(scores[0][run] for run in runs)) for runs in every_set_of_runs(4)]
    assert float(log_partition(scores)) == pytest.approx(math.log(sum(weights)), abs=1e-5)


def test_the_head_learns_two_runs_or_none_and_padding_changes_nothing():
    torch.manual_seed(0)
    head, vectors = SpanHead(16, 8, 1), torch.randn(2, 7, 16)
    lengths, runs = [7, 4], [[(0, 1), (4, 6)], []]
    optimizer = torch.optim.Adam(head.parameters(), 0.05)
    for _ in range(40):
        optimizer.zero_grad()
        head.loss(vectors, lengths, runs).backward()
        optimizer.step()
    with torch.no_grad():
        found = head.eval().decode(vectors, lengths)
        [(_, alone)] = head.decode(vectors[1:, :4], [4])
    assert [sorted(own) for own, _ in found] == runs
    assert all(0.9 < confidence <= 1 for _, confidence in found)
    assert alone == pytest.approx(found[1][1], abs=1e-5)

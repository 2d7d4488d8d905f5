"""The layers that turn one vector for each word into runs of words."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from ml.spans.words import Run, from_tags, to_tags

TAGS = "OBI"
PADDING = -100
IMPOSSIBLE = -1e4
LIKELY = 0.5

# The runs found in one sentence, and how sure the model is of them.
Found = tuple[list[Run], float]


class TokenHead(nn.Module):
    """A BIO tag for each word by itself: the paper's baseline."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.output = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, len(TAGS)))

    def loss(self, vectors: Tensor, lengths: list[int], runs: Sequence[list[Run]]) -> Tensor:
        tags = [
            torch.tensor([TAGS.index(tag) for tag in to_tags(length, own)])
            for length, own in zip(lengths, runs, strict=True)
        ]
        gold = pad_sequence(tags, batch_first=True, padding_value=PADDING).to(vectors.device)
        return nn.functional.cross_entropy(self.output(vectors).mT, gold, ignore_index=PADDING)

    def decode(self, vectors: Tensor, lengths: list[int]) -> list[Found]:
        chances, tags = self.output(vectors).softmax(-1).max(-1)
        return [
            (from_tags([TAGS[tag] for tag in own[:length].tolist()]), float(sure[:length].min()))
            for sure, own, length in zip(chances, tags, lengths, strict=True)
        ]


class SpanHead(nn.Module):
    """A BiLSTM and a semi-Markov CRF, which scores whole runs and so gives each a probability."""

    def __init__(self, width: int, hidden_size: int, layers: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.1)
        self.lstm = nn.LSTM(width, hidden_size, layers, batch_first=True, bidirectional=True)
        self.output = nn.Linear(width + 2 * hidden_size, 3)

    def loss(self, vectors: Tensor, lengths: list[int], runs: Sequence[list[Run]]) -> Tensor:
        scores = self._run_scores(vectors, lengths)
        gold = sum(scores[row, first, last] for row, own in enumerate(runs) for first, last in own)
        return (log_partition(scores).sum() - gold) / len(lengths)

    def decode(self, vectors: Tensor, lengths: list[int]) -> list[Found]:
        scores = self._run_scores(vectors, lengths).cpu()
        before = _forward(scores)
        after = _forward(scores.flip(1, 2).mT).flip(1)
        total = before[:, -1]
        chances = (before[:, :-1, None] + scores + after[:, None, 1:] - total[:, None, None]).exp()
        found = []
        for row, own in enumerate(chances):
            runs = _likely_runs(own) if torch.exp(-total[row]) < 0.5 else []
            score = sum(scores[row, first, last] for first, last in runs)
            found.append((runs, min(float(torch.exp(score - total[row])), 1.0)))
        return found

    def _run_scores(self, vectors: Tensor, lengths: list[int]) -> Tensor:
        """`[sentence, first, last]`: a score for beginning, one for ending, one for each word."""
        vectors = self.dropout(vectors)
        packed = pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False)
        context, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        begins, ends, inside = self.output(torch.cat([vectors, context], -1)).unbind(-1)
        inside = inside / 10  # It is summed over a run, which would drown the two boundaries.
        through = inside.cumsum(1)
        scores: Tensor = (begins - through + inside)[:, :, None] + (ends + through)[:, None, :]
        index = torch.arange(scores.shape[1], device=scores.device)
        limit = torch.tensor(lengths, device=scores.device)[:, None, None]
        return scores.masked_fill((index[:, None] > index) | (index >= limit), IMPOSSIBLE)


def log_partition(scores: Tensor) -> Tensor:
    """The log of the summed weight of all sets of runs that do not overlap. No runs weighs 1."""
    return _forward(scores)[:, -1]


def _forward(scores: Tensor) -> Tensor:
    """`[sentence, n]`: the log partition of the first n words."""
    totals = scores.new_zeros(len(scores), 1)
    for last, ending_here in enumerate(scores.unbind(2)):
        in_run = (totals + ending_here[:, : last + 1]).logsumexp(1, keepdim=True)
        totals = torch.cat([totals, torch.logaddexp(totals[:, -1:], in_run)], 1)
    return totals


def _likely_runs(chances: Tensor) -> list[Run]:
    """The likeliest run, and any other likely one that is clear of those before it."""
    runs: list[Run] = []
    while not runs or chances.max() > LIKELY:
        first, last = divmod(int(chances.argmax()), len(chances))
        runs.append((first, last))
        chances[: last + 1, first:] = 0
    return runs

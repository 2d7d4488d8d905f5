"""The two frozen encoders of a trained judge: one picks the passages, and one reads them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path

import torch
from torch import Tensor

from ml.batching import map_in_batches
from ml.classifiers.entailment import stance_columns
from ml.errors import ModelError
from ml.judging.phrases import WORD
from ml.judging.premise import best_passages
from ml.judging.questions import Question
from ml.judging.signals import signals
from ml.network import FrozenEncoder
from ml.pairs import TextPair, pair_length
from ml.recipes import Recipe
from ml.records import Span
from ml.runtime import Runtime

WITH_HEAD = "AutoModelForSequenceClassification"
# As shares of the encoder's depth, chosen by cross-validation: where a wrong word stands out most,
# and where a word is most like the one that stands in its place.
FAULT_DEPTH, LIKENESS_DEPTH = 11 / 12, 2 / 3
# Below both of these, a claim is plainly about something else, and the large encoder is spared.
UNRELATED_RELEVANCE, UNRELATED_SHARE = -8.0, 0.3


@dataclass(frozen=True)
class Tokens:
    """What the entailment encoder made of a premise and a hypothesis."""

    # For entailment, contradiction and neither.
    logits: Tensor
    # The places of each side's tokens in its text.
    premise: list[Span]
    hypothesis: list[Span]
    # `[token of the hypothesis, …]`: two layers, and the likeness to each token of the premise.
    upper: Tensor
    last: Tensor
    likeness: Tensor
    is_cut: bool = False


@dataclass(frozen=True)
class Read:
    """One question as it was read. A word of the evidence is `(part, its text)`."""

    words: list[Span]
    evidence: list[tuple[int, str]]
    # `[word, width]`, `[width]`, `[word, word of the evidence]` and `[feature]`.
    vectors: Tensor
    whole: Tensor
    likeness: Tensor
    features: Tensor
    is_cut: bool


@dataclass(frozen=True)
class Skim:
    """The parts worth reading, best first, and the whole reading unless the claim is unrelated."""

    chosen: list[int]
    read: Read | None = None


class Encoders:
    def __init__(self, recipe: Recipe, runtime: Runtime) -> None:
        self.entailment = FrozenEncoder(0, recipe, runtime, WITH_HEAD)
        self.ranker = FrozenEncoder(1, recipe, runtime, WITH_HEAD)
        self.columns = stance_columns(self.entailment.source)
        if not self.columns:
            raise ModelError(
                f"{recipe.encoder} was not trained on entailment, so it cannot be a judge's "
                "encoder. Choose one whose labels are entailment, neutral and contradiction."
            )

    def export(self, folder: Path) -> None:
        self.entailment.export(folder)
        self.ranker.export(folder)

    def read(self, questions: Sequence[Question]) -> list[Skim]:
        pairs = [(it.hypothesis, text) for it in questions for text in it.candidates]
        scores = iter(map_in_batches(self._rank, pairs, pair_length))
        skims, asked = [], {}
        for number, it in enumerate(questions):
            relevance = list(islice(scores, len(it.parts)))
            roles = [part.role for part in it.parts]
            skims.append(Skim(best_passages(it.hypothesis, it.candidates, relevance, roles)))
            best = max(relevance, default=-torch.inf)
            is_related = best >= UNRELATED_RELEVANCE or it.share_of_words_found >= UNRELATED_SHARE
            if is_related and skims[-1].chosen:
                asked[number] = best
        premises = {
            number: questions[number].premise(sorted(skims[number].chosen)) for number in asked
        }
        pairs = [(" ".join(premises[number]), questions[number].hypothesis) for number in asked]
        for number, tokens in zip(
            asked, map_in_batches(self._entail, pairs, pair_length), strict=True
        ):
            chosen = skims[number].chosen
            read = _by_word(questions[number], chosen, premises[number], tokens, asked[number])
            skims[number] = Skim(chosen, read)
        return skims

    @torch.no_grad()
    def _rank(self, pairs: Sequence[TextPair]) -> list[float]:
        _, output = self.ranker.run(pairs)
        return list(output.logits[:, 0].tolist())

    @torch.no_grad()
    def _entail(self, pairs: Sequence[TextPair]) -> list[Tokens]:
        inputs, output = self.entailment.run(pairs)
        layers = output.hidden_states
        last, upper, middle = (
            layers[round((len(layers) - 1) * it)] for it in (1, FAULT_DEPTH, LIKENESS_DEPTH)
        )
        found = []
        for row, encoding in enumerate(inputs.encodings):
            first, second = (
                [at for at, it in enumerate(encoding.sequence_ids) if it == side] for side in (0, 1)
            )
            unit = torch.nn.functional.normalize(middle[row].float(), dim=-1)
            tokens = Tokens(
                logits=output.logits[row, self.columns].float().cpu(),
                premise=[encoding.offsets[at] for at in first],
                hypothesis=[encoding.offsets[at] for at in second],
                upper=upper[row, second].float().cpu(),
                last=last[row, second].float().cpu(),
                likeness=(unit[second] @ unit[first].T).cpu(),
                is_cut=bool(encoding.overflowing),
            )
            found.append(tokens)
        return found


def _by_word(
    question: Question, chosen: list[int], premise: list[str], tokens: Tokens, relevance: float
) -> Read:
    hypothesis = question.hypothesis
    begins = len(hypothesis) - len(question.statement)
    words, pooling = _pooling(hypothesis, begins, tokens.hypothesis)
    evidence, their_pooling = _pooling(" ".join(premise), 0, tokens.premise)
    ends, parts = list(accumulate(len(text) + 1 for text in premise)), sorted(chosen)
    chances = tokens.logits.softmax(0).clamp(1e-6, 1 - 1e-6)
    read = [question.candidates[index] for index in chosen]
    features = [
        *chances.logit().tolist(),
        relevance,
        question.share_of_words_found,
        *signals(question.cited.assertion, read, question.candidates),
    ]
    shift = question.window[0] - begins
    return Read(
        words=[(it.start() + shift, it.end() + shift) for it in words],
        evidence=[(parts[bisect_right(ends, it.start())], it[0]) for it in evidence],
        vectors=pooling @ tokens.upper,
        whole=(pooling @ tokens.last).mean(0),
        likeness=pooling @ tokens.likeness @ their_pooling.T,
        features=torch.tensor(features),
        is_cut=tokens.is_cut,
    )


def _pooling(text: str, start: int, tokens: Sequence[Span]) -> tuple[list[re.Match[str]], Tensor]:
    """The words from `start` on, and the `[word, token]` matrix that averages each one's tokens."""
    words = list(WORD.finditer(text, start)) or list(re.compile(".+").finditer(text, start))
    own, theirs = torch.tensor([it.span() for it in words]), torch.tensor(tokens).reshape(-1, 2)
    overlaps = (own[:, :1] < theirs[:, 1]) & (own[:, 1:] > theirs[:, 0])
    return words, overlaps / overlaps.sum(1, keepdim=True).clamp(min=1)

"""A transformer that is fine-tuned to find claims: the paper's baseline, and the starter."""

import random
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ml.batching import map_in_batches
from ml.evaluation.spans import measure_spans
from ml.loop import Loop, Stage
from ml.network import Network
from ml.recipes import Recipe
from ml.records import SpanExample, SpanPrediction
from ml.runtime import Lesson, Runtime
from ml.spans.heads import SpanHead, TokenHead
from ml.spans.labelled import label
from ml.spans.words import Link, Run, Word, around_link, render, split_words, to_runs, to_spans

TWO_MARKS = re.compile(r"[^\w\s]{2}")


@dataclass(frozen=True)
class Encoded:
    words: list[Word]
    runs: list[Run]
    token_ids: list[int]
    token_links: list[int]
    first_tokens: list[int]

    def __len__(self) -> int:
        return len(self.token_ids)


class Tagger(Network):
    def __init__(self, recipe: Recipe, runtime: Runtime, saved: Path | None) -> None:
        super().__init__(recipe, runtime, saved)
        self.link_input = None
        if recipe.link_feature:
            # Added to the input, so that every layer can attend to the link. Zero at first.
            size = self.encoder.get_input_embeddings().embedding_dim
            self.link_input = nn.Embedding(len(Link), size, padding_idx=Link.OUTSIDE.value)
            nn.init.zeros_(self.link_input.weight)
        width = self.encoder.config.hidden_size
        self.head = (
            SpanHead(width, recipe.hidden_size, recipe.lstm_layers)
            if recipe.lstm_layers
            else TokenHead(width)
        )
        self.restore(saved)

    def fit(self, lesson: Lesson) -> None:
        def sentences(draw: random.Random) -> list[Encoded]:
            labelled = label(lesson.train, self.recipe.marker_share, draw)
            return [self._encode(words, runs) for words, runs in labelled]

        stage = Stage(
            name="train",
            epochs=self.recipe.epochs,
            items=sentences,
            length=len,
            loss=self._loss,
            measure=lambda: measure_spans(lesson.dev, self.predict(lesson.dev)),
        )
        Loop(self, self.recipe, self.runtime, stage, lesson.checkpoints).run()

    @torch.no_grad()
    def predict(self, examples: Sequence[SpanExample]) -> list[SpanPrediction]:
        sentences = [split_words(example) for example in examples]
        encoded = [self._encode(words, []) for words in sentences if words]
        found = iter(map_in_batches(self._predict_batch, encoded, len))
        return [next(found) if words else SpanPrediction((), 1.0) for words in sentences]

    def _predict_batch(self, batch: Sequence[Encoded]) -> list[SpanPrediction]:
        vectors = self._word_vectors(batch)
        with torch.autocast(vectors.device.type, enabled=False):
            found = self.head.decode(vectors, [len(sentence.words) for sentence in batch])
        return [
            SpanPrediction(to_spans(sentence.words, runs), confidence)
            for sentence, (runs, confidence) in zip(batch, found, strict=True)
        ]

    def _loss(self, batch: Sequence[Encoded]) -> Tensor:
        vectors = self._word_vectors(batch)
        lengths = [len(sentence.words) for sentence in batch]
        with torch.autocast(vectors.device.type, enabled=False):
            return self.head.loss(vectors, lengths, [sentence.runs for sentence in batch])

    def _word_vectors(self, batch: Sequence[Encoded]) -> Tensor:
        inputs = self.encoder.get_input_embeddings()(self._pad([s.token_ids for s in batch]))
        if self.link_input is not None:
            inputs = inputs + self.link_input(self._pad([s.token_links for s in batch]))
        mask = self._pad([[1] * len(sentence) for sentence in batch])
        tokens: Tensor = self.encoder(inputs_embeds=inputs, attention_mask=mask).last_hidden_state
        firsts = self._pad([sentence.first_tokens for sentence in batch])
        return tokens.float().take_along_dim(firsts[:, :, None], dim=1)

    def _pad(self, rows: list[list[int]]) -> Tensor:
        padded = pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
        return padded.to(self.runtime.device)

    def _encode(self, words: list[Word], runs: list[Run]) -> Encoded:
        """Tokenise. A sentence that is too long loses the words furthest from its link."""
        token_ids, owners = tokenize_words(self.tokenizer, words)
        if len(token_ids) > self.max_tokens and len(words) > 1:
            kept = around_link(words, len(words) * 7 // 8)
            spans = [(words[first].start, words[last].end) for first, last in runs]
            return self._encode(kept, to_runs(kept, spans))
        links = [0] * len(token_ids)
        firsts: dict[int, int] = {}
        for position, owner in owners.items():
            links[position] = words[owner].link.value
            firsts.setdefault(owner, position)
        # A word with no token, like the "do" of "don't", is read from the sentence's first.
        first_tokens = [firsts.get(index, 0) for index in range(len(words))]
        return Encoded(words, runs, token_ids, links, first_tokens)


def tokenize_words(tokenizer: Any, words: Sequence[Word]) -> tuple[list[int], dict[int, int]]:
    """The tokens' ids and, by a token's position, the word in which it ends.

    Marks that would share a token, as in RoBERTa's "%.", are read apart: a claim may end between.
    """
    text, starts = render(words)
    offsets = tokenizer(text, return_offsets_mapping=True).offset_mapping
    inside_tokens = {at for start, end in offsets for at in range(start + 1, end)}
    seams = [at for at in starts[1:] if TWO_MARKS.match(text, at - 1)]
    cuts = [0, *(seams if inside_tokens.intersection(seams) else ()), len(text)]
    pieces = [text[start:end] for start, end in pairwise(cuts)]
    tokens = tokenizer.backend_tokenizer.encode(pieces, is_pretokenized=True)
    ends = zip(tokens.word_ids, tokens.offsets, strict=True)
    return tokens.ids, {
        position: bisect_right(starts, cuts[piece] + end - 1) - 1
        for position, (piece, (_, end)) in enumerate(ends)
        if end
    }

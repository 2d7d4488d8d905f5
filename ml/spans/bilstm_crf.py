"""The claim extractor of Zuo et al. (2022): flair's BiLSTM-CRF over frozen embeddings."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import flair
import torch
from flair.data import Dictionary, Sentence, Token
from flair.embeddings import TransformerWordEmbeddings
from flair.models import SequenceTagger
from flair.training_utils import store_embeddings
from safetensors.torch import load_file, save_file
from torch import Tensor

from ml.batching import map_in_batches
from ml.errors import ExportError
from ml.evaluation.spans import measure_spans
from ml.loop import Loop, Stage
from ml.network import WEIGHTS_FILE
from ml.recipes import Recipe
from ml.records import SpanExample, SpanPrediction
from ml.runtime import Lesson, Runtime
from ml.spans.labelled import label
from ml.spans.stack import new_stack, save_stack, saved_stack
from ml.spans.words import Run, Word, split_words, to_spans

CLAIM = "claim"
PREDICTED = "predicted"


class BiLstmCrf:
    """Trained by the shared loop, since flair's trainer cannot resume and swallows a cancel."""

    def __init__(self, recipe: Recipe, runtime: Runtime, saved: Path | None) -> None:
        if runtime.device.type == "mps":
            # flair pins the embeddings that it keeps, which raises an error on Apple's GPUs.
            runtime = replace(runtime, device=torch.device("cpu"))
        self.recipe = recipe
        self.runtime = runtime
        flair.device = runtime.device
        labels = Dictionary(add_unk=False)
        labels.add_item(CLAIM)
        labels.span_labels = True
        self.tagger = SequenceTagger(
            saved_stack(recipe, saved) if saved else new_stack(recipe, runtime),
            labels,
            CLAIM,
            tag_format="BIO",
            hidden_size=recipe.hidden_size,
            rnn_layers=max(recipe.lstm_layers, 1),
        )
        if saved:
            self.tagger.load_state_dict(load_file(saved / WEIGHTS_FILE), strict=False)
        self.tagger.eval()

    def fit(self, lesson: Lesson) -> None:
        # The sentences are made once, since each keeps its embeddings from epoch to epoch.
        labelled = label(lesson.train, self.recipe.marker_share, random.Random(self.recipe.seed))
        sentences = [_sentence(words, runs) for words, runs in labelled]
        dev = [_sentence(split_words(example)) for example in lesson.dev]
        stage = Stage(
            name="train",
            epochs=self.recipe.epochs,
            items=lambda _: sentences,
            length=len,
            loss=self._loss,
            measure=lambda: measure_spans(lesson.dev, self._predict(dev)),
        )
        Loop(self.tagger, self.recipe, self.runtime, stage, lesson.checkpoints).run()

    def save(self, folder: Path) -> None:
        save_stack(self.tagger.embeddings, folder)
        weights = {
            name: weight.cpu().clone()
            for name, weight in self.tagger.state_dict().items()
            if ".model." not in name  # Transformers have folders of their own.
        }
        save_file(weights, folder / WEIGHTS_FILE)

    def freeze(self) -> None:
        self.tagger.requires_grad_(False)

    def export(self, folder: Path) -> None:
        raise ExportError("A flair model cannot be exported.")

    def predict(self, examples: Sequence[SpanExample]) -> list[SpanPrediction]:
        flair.device = self.runtime.device
        return self._predict([_sentence(split_words(example)) for example in examples], "none")

    def _predict(self, sentences: list[Any], storage: str = "cpu") -> list[SpanPrediction]:
        def predict_batch(batch: list[Any]) -> list[SpanPrediction]:
            if filled := [sentence for sentence in batch if len(sentence)]:
                with self._embedded(filled):
                    self.tagger.predict(
                        filled,
                        label_name=PREDICTED,
                        embedding_storage_mode=storage,
                        return_probabilities_for_all_classes=True,
                    )
            return [_prediction(sentence) for sentence in batch]

        return map_in_batches(predict_batch, sentences, len)

    def _loss(self, batch: Sequence[Any]) -> Tensor:
        with self._embedded(list(batch)):
            loss: Tensor = self.tagger.forward_loss(batch)[0]
        store_embeddings(list(batch), "cpu", dynamic_embeddings=[])
        return loss / len(batch) if self.recipe.optimizer == "adamw" else loss

    def _embedded(self, batch: list[Any]) -> torch.autocast:
        """Run transformers at the caller's precision, then give LSTMs and the CRF a full one."""
        for part in self.tagger.embeddings.eval().embeddings:
            if isinstance(part, TransformerWordEmbeddings):
                part.embed(batch)
        return torch.autocast(self.runtime.device.type, enabled=False)


def _sentence(words: list[Word], runs: Sequence[Run] = ()) -> Any:
    tokens = [Token(word.form) for word in words]
    for token, word in zip(tokens, words, strict=True):
        token.add_metadata("link", word.link)
    sentence = Sentence(tokens)
    sentence.add_metadata("words", words)
    for first, last in runs:
        sentence[first : last + 1].add_label(CLAIM, CLAIM)
    return sentence


def _prediction(sentence: Any) -> SpanPrediction:
    runs = [(span[0].idx - 1, span[-1].idx - 1) for span in sentence.get_spans(PREDICTED)]
    chances = [
        max(float(tag.score) for tag in token.get_tags_proba_dist(PREDICTED)) for token in sentence
    ]
    confidence = sum(chances) / len(chances) if chances else 1.0
    return SpanPrediction(to_spans(sentence.get_metadata("words"), runs), confidence)

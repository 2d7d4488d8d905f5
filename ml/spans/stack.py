"""The stack of frozen flair embeddings under a BiLSTM-CRF.

flair's own way to save is a pickle, which runs code when it is loaded. So a stack is saved as a
JSON description of its parts, and their weights go in the model's safetensors file.
"""

import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import flair
import torch
from flair import file_utils
from flair.data import Dictionary
from flair.embeddings import (
    FlairEmbeddings,
    StackedEmbeddings,
    TokenEmbeddings,
    TransformerWordEmbeddings,
    WordEmbeddings,
)
from flair.models import LanguageModel

from ml.errors import ModelError
from ml.progress import Progress
from ml.recipes import Recipe
from ml.runtime import Runtime
from ml.spans.words import Link

STACK_FILE = "stack.json"
LANGUAGE_MODEL_SHAPE = ("is_forward_lm", "hidden_size", "nlayers", "embedding_size", "nout")
LINK_VALUES = {Link.OUTSIDE: -1.0, Link.INSIDE: 1.0, Link.BEFORE_MARKER: 0.0}

# Importing flair points its log at standard output, which is for data here.
flair.logger.handlers.clear()
flair.logger.propagate = True
flair.logger.setLevel(logging.WARNING)


class LinkEmbeddings(TokenEmbeddings):  # type: ignore[misc]
    """The paper's link-position feature: 1 for a word in the link, and -1 for any other."""

    name = "link"
    embedding_length = 1

    def _add_embeddings_internal(self, sentences: list[Any]) -> None:
        for sentence in sentences:
            values = [[LINK_VALUES[token.get_metadata("link")]] for token in sentence]
            for token, value in zip(sentence, torch.tensor(values), strict=True):
                token.set_embedding(self.name, value)


def new_stack(recipe: Recipe, runtime: Runtime) -> Any:
    parts = [_transformer(runtime.locate(name)) for name in recipe.encoders]
    parts += [_pretrained(_word_vectors, name, runtime) for name in recipe.word_vectors]
    parts += [_pretrained(_character_model, name, runtime) for name in recipe.character_models]
    return _stack(parts, recipe)


def saved_stack(recipe: Recipe, folder: Path) -> Any:
    """The stack that `save_stack` described, ready to be given its weights."""
    described = json.loads((folder / STACK_FILE).read_text(encoding="utf-8"))
    parts = [_transformer(folder / name) for name in described["encoders"]]
    parts += [WordEmbeddings(None, name="words", **shape) for shape in described["word_vectors"]]
    for shape in described["character_models"]:
        characters = Dictionary(add_unk=False)
        for character in shape.pop("characters"):
            characters.add_item(character)
        parts.append(_character_model(LanguageModel(characters, has_decoder=False, **shape)))
    return _stack(parts, recipe)


def save_stack(stack: Any, folder: Path) -> None:
    described: dict[str, list[Any]] = {"encoders": [], "word_vectors": [], "character_models": []}
    for index, part in enumerate(stack.embeddings):
        if isinstance(part, TransformerWordEmbeddings):
            described["encoders"].append(f"encoder-{index}")
            part.model.save_pretrained(folder / f"encoder-{index}")
            part.tokenizer.save_pretrained(folder / f"encoder-{index}")
        elif isinstance(part, WordEmbeddings):
            shape = {"vocab": part.vocab, "embedding_length": part.embedding_length}
            described["word_vectors"].append(shape)
        elif isinstance(part, FlairEmbeddings):
            shape = {name: getattr(part.lm, name) for name in LANGUAGE_MODEL_SHAPE}
            shape["recurrent_type"] = part.lm.recurrent_type
            shape["characters"] = part.lm.dictionary.get_items()
            described["character_models"].append(shape)
    (folder / STACK_FILE).write_text(json.dumps(described), encoding="utf-8")


def _stack(parts: list[Any], recipe: Recipe) -> Any:
    if recipe.link_feature:
        parts = [*parts, LinkEmbeddings()]
    # flair joins the vectors in the order of these names, so they must not depend on a path.
    for index, part in enumerate(parts):
        part.name = f"{index:02}"
        part.static_embeddings = True
    return StackedEmbeddings(parts, overwrite_names=False).requires_grad_(False)


def _transformer(folder: Path) -> Any:
    def load(source: str) -> Any:
        # Frozen, the mean of all layers carries more syntax than the last layer does.
        return TransformerWordEmbeddings(
            source, layers="all", fine_tune=False, use_context_separator=False
        )

    return _load(load, str(folder))


def _word_vectors(source: str) -> Any:
    """By flair's name, or from a gensim, word2vec (.bin, .txt) or GloVe (.txt) file."""
    if not source.endswith(".txt"):
        return WordEmbeddings(source)
    with Path(source).open("rb") as file:
        header = file.readline().split()
    return WordEmbeddings(source, no_header=not all(cell.isdigit() for cell in header))


def _character_model(source: Any) -> Any:
    return FlairEmbeddings(source, has_decoder=False)


def _pretrained(load: Callable[[str], Any], source: str, runtime: Runtime) -> Any:
    runtime.on_progress(Progress("prepare", message=f"Loading the embeddings {source}"))
    return _load(load, source)


def _load(load: Callable[[str], Any], source: str) -> Any:
    try:
        with _downloads_as_allowed():
            return load(source)
    except (MemoryError, torch.OutOfMemoryError, ModelError):
        raise
    except Exception as error:  # flair passes on whatever gensim, pickle or requests raises.
        raise ModelError(
            f"The embeddings {source} cannot be loaded ({error}). If that is one of flair's "
            "names, check the connection, or download the file and give its path. "
            "If it is a path, check that the file is whole and of the right kind."
        ) from error


@contextmanager
def _downloads_as_allowed() -> Iterator[None]:
    """flair has no offline mode, but all that it downloads goes through one function."""
    usual = file_utils.get_from_cache
    if os.environ.get("FLAIR_OFFLINE"):
        file_utils.get_from_cache = _already_downloaded
    try:
        yield
    finally:
        file_utils.get_from_cache = usual


def _already_downloaded(url: str, cache_dir: Path) -> Path:
    if not (file := cache_dir / url.rpartition("/")[2]).exists():
        raise ModelError(
            f"The embeddings need {url}, and Factcheck is set to work offline. "
            f"Download it on another machine, and copy it to {file}."
        )
    return file

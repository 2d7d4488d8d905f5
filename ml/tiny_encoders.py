"""Real encoders of a few thousand random weights, which train in a moment and need no download."""

import re
import string
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
from tokenizers import BertWordPieceTokenizer, Tokenizer
from transformers import AutoConfig, AutoModelForSequenceClassification, BertTokenizerFast

from ml.pairs import MOST_TOKENS

SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
SHAPE = {
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "max_position_embeddings": MOST_TOKENS + 2,  # RoBERTa counts from after its padding.
    "pad_token_id": 0,
}
# The attention of DeBERTa-v3, which `ml.deberta` shortens. Other kinds ignore these.
RELATIVE_POSITIONS = {
    "relative_attention": True,
    "position_buckets": 16,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
}


def tiny_encoder(
    kind: str, texts: Iterable[str], labels: Sequence[str] = ("score",), **settings: Any
) -> tuple[Any, Any]:
    """A tokenizer that knows the words of `texts`, and an encoder with an output for each label.

    `kind` is a model type of transformers, and `settings` go to its configuration.
    """
    words = sorted(set(re.findall(r"[a-z]+|[^\w\s]", " ".join(texts).lower())))
    digits = [prefix + digit for prefix in ("", "##") for digit in string.digits]
    vocabulary = {token: index for index, token in enumerate([*SPECIAL_TOKENS, *words, *digits])}
    pieces = Tokenizer.from_str(BertWordPieceTokenizer(vocabulary).to_str())
    tokenizer = BertTokenizerFast(tokenizer_object=pieces, model_max_length=MOST_TOKENS)
    config = AutoConfig.for_model(
        kind,
        vocab_size=len(vocabulary),
        id2label=dict(enumerate(labels)),
        **SHAPE | RELATIVE_POSITIONS | settings,
    )
    torch.manual_seed(0)
    return tokenizer, AutoModelForSequenceClassification.from_config(config).eval()


def write_tiny_encoder(
    folder: Path, kind: str, texts: Iterable[str], labels: Sequence[str] = ("score",)
) -> None:
    for part in tiny_encoder(kind, texts, labels):
        part.save_pretrained(folder)

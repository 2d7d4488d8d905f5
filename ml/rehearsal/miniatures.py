"""Real recipes on tiny encoders, with lessons so easy that a few steps learn them."""

import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import flair
import torch
from flair.data import Dictionary
from flair.models import LanguageModel

from ml import records, verdicts
from ml.recipes import RECIPES, Recipe
from ml.records import EvidenceExample, JudgeExample, ParaphrasedPair, SpanExample, SupportExample
from ml.tiny_encoders import write_tiny_encoder

BERT, ROBERTA, DEBERTA = "tiny-bert", "tiny-roberta", "tiny-deberta"
TOPICS = [(food, ill) for food in ("tea", "rice", "olive oil") for ill in ("stress", "back pain")]
ASIDE = "Volunteers came by bus."

SPANS = [
    SpanExample(f"Trials say {claim}.", (0, 6), ((11, 11 + len(claim)),))
    for claim in (f"{food} lowers {ill}" for food, ill in TOPICS)
]
RATINGS = [
    SupportExample(f"{food} lowers {ill}", (ASIDE, f"Yes, {food} lowered {ill}."), (1.0, 5.0))
    for food, ill in TOPICS
]
STANCES = [
    EvidenceExample(
        f"{food} lowers {ill}",
        ("Yes, it fell.", "No, never at all.", ASIDE),
        (records.SUPPORTS, records.REFUTES, records.NOT_ENOUGH_INFO),
    )
    for food, ill in TOPICS
]
PARAPHRASES = [
    ParaphrasedPair((it.claim, passage), (f"{it.claim}.", passage))
    for it in STANCES
    for passage in it.passages
]
JUDGED = [
    JudgeExample(claim, (f"Yes, {food} lowered {ill}.",), outcome=outcome, wrong_words=wrong)
    for food, ill in TOPICS
    for claim, outcome, wrong in (
        (f"{food} lowers {ill}", verdicts.SUPPORTED, ""),
        (f"{food} raises {ill}", verdicts.CONTRADICTED, "raises"),
        (f"{food} lowers {ill} in infants", verdicts.UNCERTAIN, "infants"),
        (f"{food} grows on hills", verdicts.UNRELATED, ""),
    )
]


@dataclass(frozen=True)
class Miniature:
    name: str
    recipe: Recipe
    examples: Sequence[Any]
    unlabelled: Sequence[ParaphrasedPair] = ()
    uses_half_precision: bool = True


def make_miniatures(encoders: Path) -> list[Miniature]:
    """One or more for each architecture. What they start from is written to `encoders`."""
    texts = [repr([SPANS, RATINGS, STANCES, JUDGED])]
    write_tiny_encoder(encoders / BERT, "bert", texts)
    write_tiny_encoder(encoders / ROBERTA, "roberta", texts)
    entailment = ("entailment", "neutral", "contradiction")
    write_tiny_encoder(encoders / DEBERTA, "deberta-v2", texts, entailment)
    embeddings = _write_flair_embeddings(encoders)
    stack = _shrunk("spans-gpu", BERT, 0.25, epochs=12, batch_size=3, hidden_size=32, **embeddings)
    uda = _shrunk("stance-starter", DEBERTA, 0.02, batch_size=6, uda_ratio=1, uda_annealing="log")
    return [
        Miniature("Tagger", _shrunk("spans-cpu-baseline", BERT, 0.01), SPANS),
        Miniature("Tagger with adapter", _shrunk("spans-starter", DEBERTA, 0.02), SPANS),
        Miniature("BiLSTM-CRF", stack, SPANS),
        Miniature("Regressor", _shrunk("support-gpu", ROBERTA, 0.01, batch_size=4), RATINGS),
        Miniature("Ensemble", _shrunk("support-starter", ROBERTA, extra_encoders=(BERT,)), RATINGS),
        Miniature("Classifier with UDA", uda, STANCES, PARAPHRASES),
        Miniature(
            "Judge",
            _shrunk("judge-starter", DEBERTA, extra_encoders=(BERT,)),
            JUDGED,
            uses_half_precision=False,
        ),
    ]


def _shrunk(name: str, encoder: str, learning_rate: float = 1.0, **changes: Any) -> Recipe:
    small = {"epochs": 4, "batch_size": 2, "hidden_size": 16, "marker_share": 0.0}
    alone = {"stages": (), "mixed_in": ()}
    changes = small | alone | changes
    return replace(RECIPES[name], encoder=encoder, learning_rate=learning_rate, **changes)


def _write_flair_embeddings(folder: Path) -> dict[str, Any]:
    words, characters = folder / "words.txt", folder / "characters.pt"
    words.write_text("trials 1 0\nsay 0 1\n. -1 0\n")
    flair.device = torch.device("cpu")  # It would take the first GPU, whichever is to be tried.
    alphabet = Dictionary()
    for letter in f"{string.ascii_lowercase} ":
        alphabet.add_item(letter)
    LanguageModel(alphabet, is_forward_lm=True, hidden_size=8, nlayers=1).save(characters)
    return {"word_vectors": (str(words),), "character_models": (str(characters),)}

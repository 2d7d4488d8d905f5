"""Recipes for cited claims: Tables 5 and 9 of Zuo et al. (2022), presets and starters."""

from dataclasses import replace
from typing import Any

from ml.recipes.encoders import (
    BERT,
    BERT_CASED,
    BIOBERT,
    DEEPER_MINILM_RANKER,
    MINILM,
    MINILM_RANKER,
    ROBERTA,
    ROBERTA_STS,
    XLNET,
)
from ml.recipes.recipe import Recipe
from ml.records import SPANS, SUPPORT

# The paper does not say which of flair's character models it used; these are flair's default.
FLAIR_NEWS = ("news-forward", "news-backward")

STACKS: dict[str, tuple[str, dict[str, Any]]] = {
    "glove": ("GloVe", {"word_vectors": ("glove",)}),
    "bionlp": ("BioNLP", {"word_vectors": ("pubmed",)}),
    "flair": ("Flair", {"character_models": FLAIR_NEWS}),
    "roberta": ("RoBERTa", {"encoder": ROBERTA}),
    "biobert": ("BioBERT", {"encoder": BIOBERT}),
    "glove-roberta": ("GloVe + RoBERTa", {"encoder": ROBERTA, "word_vectors": ("glove",)}),
    "biobert-roberta": ("BioBERT + RoBERTa", {"encoder": BIOBERT, "extra_encoders": (ROBERTA,)}),
    "biobert-flair": ("BioBERT + Flair", {"encoder": BIOBERT, "character_models": FLAIR_NEWS}),
}
VERIFIERS = {"bert": ("BERT", BERT), "biobert": ("BioBERT", BIOBERT), "xlnet": ("XLNet", XLNET)}
STAGE_TITLES = {"stsb": "STS-B", "medical": "a medical similarity set"}


def _bilstm_crf(stack: str, *, link: bool = True, single: bool = False) -> Recipe:
    title, embeddings = STACKS[stack]
    return Recipe(
        name=f"spans-{stack}{'' if link else '-no-link'}{'-single' if single else ''}",
        task=SPANS,
        description=(
            f"Table 5: BiLSTM-CRF over {title}, {'with' if link else 'without'} the link "
            f"feature, on {'single-link' if single else 'all'} sentences."
        ),
        architecture="flair",
        epochs=60,
        learning_rate=0.1,
        optimizer="sgd",
        lstm_layers=2,
        link_feature=link,
        single_link_only=single,
        needs_gpu=True,
        **{"encoder": "", **embeddings},
    )


def _regressor(family: str, stages: tuple[str, ...]) -> Recipe:
    title, encoder = VERIFIERS[family]
    after = " and ".join(STAGE_TITLES[stage] for stage in stages)
    return Recipe(
        name="-".join(("support", family, *stages)),
        task=SUPPORT,
        description=f"Table 9: regression on {title}{f', after {after}' if after else ''}.",
        architecture="regressor",
        encoder=encoder,
        epochs=40,
        min_epochs=3,
        patience=3,
        learning_rate=2e-5,
        stages=stages,
        needs_gpu=True,
    )


BASELINE = Recipe(
    name="spans-bert-baseline-single",
    task=SPANS,
    description="Table 5: the baseline, fine-tuned BERT, on single-link sentences.",
    architecture="tagger",
    encoder=BERT_CASED,
    epochs=5,
    learning_rate=5e-5,
    link_feature=False,
    single_link_only=True,
    needs_gpu=True,
)
TABLE_5 = [
    *(_bilstm_crf(stack) for stack in STACKS),
    BASELINE,
    _bilstm_crf("glove", link=False, single=True),
    _bilstm_crf("glove", single=True),
    _bilstm_crf("roberta", link=False, single=True),
    _bilstm_crf("roberta", single=True),
    _bilstm_crf("biobert-flair", single=True),
]
TABLE_9 = [
    _regressor(family, stages)
    for family in VERIFIERS
    for stages in ((), ("stsb",), ("stsb", "medical"))
]

SPANS_CPU = Recipe(
    name="spans-cpu",
    task=SPANS,
    description="For a CPU: a small BiLSTM-CRF over MiniLM, with the link feature.",
    architecture="flair",
    encoder=MINILM,
    epochs=8,
    learning_rate=3e-3,
    batch_size=16,
    lstm_layers=1,
    hidden_size=128,
    marker_share=0.2,
)
SUPPORT_CPU = Recipe(
    name="support-cpu",
    task=SUPPORT,
    description="For a CPU: regression on a MiniLM cross-encoder.",
    architecture="regressor",
    encoder=MINILM_RANKER,
    epochs=4,
    learning_rate=5e-5,
    batch_size=16,
)
PRESETS = [
    SPANS_CPU,
    replace(
        SPANS_CPU,
        name="spans-cpu-no-link",
        description="For a CPU: a small BiLSTM-CRF over MiniLM, without the link feature.",
        link_feature=False,
    ),
    replace(
        BASELINE,
        name="spans-cpu-baseline",
        description="For a CPU: the baseline tagger on MiniLM, on all sentences.",
        encoder=MINILM,
        epochs=4,
        learning_rate=2e-4,
        single_link_only=False,
        needs_gpu=False,
    ),
    replace(
        _bilstm_crf("biobert-flair"),
        name="spans-gpu",
        description="For a GPU: the paper's best extractor, a BiLSTM-CRF over BioBERT + Flair.",
        marker_share=0.2,
    ),
    SUPPORT_CPU,
    replace(
        SUPPORT_CPU,
        name="support-cpu-stsb",
        description="For a CPU: regression on a MiniLM cross-encoder, after STS-B.",
        stages=("stsb",),
        stage_epochs=1,
    ),
    replace(
        _regressor("biobert", ("stsb",)),
        name="support-gpu",
        description="For a GPU: the paper's best verifier, regression on BioBERT after STS-B.",
    ),
]

STARTERS = [
    Recipe(
        name="spans-starter",
        task=SPANS,
        description="The shipped extractor: an adapter, a link input and a span-level CRF.",
        architecture="tagger",
        encoder=ROBERTA,
        epochs=5,
        averaged_epochs=4,
        learning_rate=6e-4,
        batch_size=16,
        max_tokens=256,
        adapter_rank=8,
        marker_share=0.3,
        lstm_layers=1,
        hidden_size=64,
    ),
    Recipe(
        name="support-starter",
        task=SUPPORT,
        description="The shipped verifier: ridge regression over two frozen cross-encoders.",
        architecture="ensemble",
        encoder=ROBERTA_STS,
        extra_encoders=(DEEPER_MINILM_RANKER,),
        epochs=1,
        max_tokens=256,
        learns_from_dev=True,
    ),
]

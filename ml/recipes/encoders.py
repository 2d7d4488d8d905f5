"""The hub names of the pretrained encoders that recipes use, and the commit of each."""

BERT = "google-bert/bert-base-uncased"
BERT_CASED = "google-bert/bert-base-cased"
BIOBERT = "dmis-lab/biobert-v1.1"
ROBERTA = "FacebookAI/roberta-base"
ROBERTA_LARGE = "FacebookAI/roberta-large"
XLNET = "xlnet/xlnet-base-cased"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
TINY_RANKER = "cross-encoder/ms-marco-TinyBERT-L2-v2"
MINILM_RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEEPER_MINILM_RANKER = "cross-encoder/ms-marco-MiniLM-L12-v2"
ROBERTA_STS = "cross-encoder/stsb-roberta-base"
SMALL_NLI = "cross-encoder/nli-deberta-v3-xsmall"
# The extractors of the first release are built on it, and their cards name no commit.
DEBERTA_NLI = "cross-encoder/nli-deberta-v3-base"
DEBERTA_FEVER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
DEBERTA_LARGE = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"

# What is downloaded, unless a model's card names another. Any other encoder is pinned by its card.
REVISIONS = {
    BERT: "86b5e0934494bd15c9632b12f734a8a67f723594",
    BERT_CASED: "cd5ef92a9fb2f889e972770a36d4ed042daf221e",
    ROBERTA: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    ROBERTA_LARGE: "722cf37b1afa9454edce342e7895e588b6ff1d59",
    MINILM: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    TINY_RANKER: "81d1926f67cb8eee2c2be17ca9f793c7c3bd20cc",
    MINILM_RANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    DEEPER_MINILM_RANKER: "7b0235231ca2674cb8ca8f022859a6eba2b1c968",
    ROBERTA_STS: "d576534b67143e2c70ee9966d7fdbf5835728d13",
    SMALL_NLI: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    DEBERTA_NLI: "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    DEBERTA_FEVER: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    DEBERTA_LARGE: "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
}

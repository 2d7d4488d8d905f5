"""Writing an encoder as a folder that `Int8Encoder` reads."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ml.deberta import attend_to_one_text
from ml.devices import release_memory
from ml.errors import ExportError
from ml.int8.encoder import GRAPH_FILE, WORDS_FILE, Int8Encoder, open_session
from ml.int8.linear import OUTLIERS, Inputs, Int8Linear
from ml.pairs import tokenize

# The same channels stand out whatever the text, so a few samples find them.
SAMPLES = [
    (
        "Drinking coffee cuts the risk of stroke by 20%.",
        "Among 4,512 adults followed for ten years, coffee intake was not associated with "
        "stroke (HR 0.97; 95% CI 0.85-1.10).",
    ),
    (
        "The ice has thinned since 1979, and summers there are now warmer than at any time in "
        "the record.",
        "Arctic sea ice is melting faster than models predicted",
    ),
    ("“It doesn't work,” she said.", "We found that mice given the drug lived longer."),
    (
        "children who sleep less are more likely to become obese",
        "CONCLUSIONS: These results suggest that short sleep may raise body mass index in "
        "adolescents, although further trials are needed.",
    ),
    ("A new study published on Tuesday shows that taxes have doubled in the last four years.",),
]
TRIAL = ("Exercise helps memory.", "Older people who walked daily recalled more of the words.")
# An export that went wrong, as by fixing the length of the text, errs by far more than this.
MAX_RELATIVE_ERROR = 0.25


@torch.no_grad()
def export_encoder(tokenizer: Any, encoder: Any, folder: Path) -> None:
    """The encoder is quantised in place, and is of no further use."""
    limit = int(tokenizer.model_max_length)
    samples = [tokenize(tokenizer, [texts], min(limit, 128)) for texts in SAMPLES]
    trial = tokenize(tokenizer, [TRIAL], min(limit, 128))
    expected = encoder(**trial, output_hidden_states=True).hidden_states[-1]

    tokenizer.save_pretrained(folder)
    encoder.config.save_pretrained(folder)
    np.save(folder / WORDS_FILE, encoder.get_input_embeddings().weight.half().numpy())
    try:
        attend_to_one_text(encoder)
        _quantise(encoder, samples)
        release_memory()
        _trace(encoder, samples[0], traced := folder / "traced.onnx")
        open_session(traced, keep_optimised=folder / GRAPH_FILE)  # So that each load need not.
        traced.unlink()
        found = Int8Encoder(folder)(**trial).last_hidden_state
    except (OSError, MemoryError):
        raise
    except Exception as error:  # Each architecture that cannot be traced fails in its own way.
        raise ExportError(f"{type(error).__name__}: {error}"[:300]) from error
    if not (found - expected).norm() < MAX_RELATIVE_ERROR * expected.norm():
        raise ExportError("Its export does not give the encoder's results.")


def _quantise(encoder: nn.Module, samples: list[Any]) -> None:
    layers = {
        name: (layer, Inputs())
        for name, layer in encoder.named_modules()
        # Heads and poolers have no number in their names. They cost little, and are sensitive.
        if isinstance(layer, nn.Linear)
        and any(map(str.isdigit, name.split(".")))
        and layer.in_features > OUTLIERS
    }
    for layer, inputs in layers.values():
        layer.register_forward_pre_hook(inputs)
    for sample in samples:
        encoder(**sample)
    while layers:
        name, (layer, inputs) = layers.popitem()
        if inputs.seen:
            encoder.set_submodule(name, Int8Linear(layer, inputs))


class _OneText(nn.Module):
    """The encoder as it reads a single text, which needs no padding and so no mask."""

    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, words: Tensor, sides: Tensor) -> tuple[Tensor, ...]:
        output = self.encoder(inputs_embeds=words, token_type_ids=sides, output_hidden_states=True)
        layers = torch.cat(output.hidden_states)
        return (layers, output.logits) if "logits" in output else (layers,)


def _trace(encoder: Any, sample: Any, file: Path) -> None:
    words = encoder.get_input_embeddings()(sample.input_ids)
    sides = sample.get("token_type_ids", torch.zeros_like(sample.input_ids))
    encoder.set_input_embeddings(nn.Embedding(1, words.shape[-1]))
    encoder.config._attn_implementation = "eager"
    # The tracer warns of each Python condition. The trial shows whether one of them mattered.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _OneText(encoder).eval(),
            (words, sides),
            file,
            input_names=["words", "sides"],
            dynamic_axes={"words": {1: "tokens"}, "sides": {1: "tokens"}},
            custom_opsets={"com.microsoft": 1},
            opset_version=17,
            dynamo=False,
        )

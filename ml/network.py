"""A pretrained transformer with a head: loading it, adapting it and saving it."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ml.deberta import skip_unused_positions
from ml.errors import ModelError
from ml.int8.encoder import load_exported
from ml.int8.export import export_encoder
from ml.pairs import MOST_TOKENS, TextPair, tokenize
from ml.recipes import Recipe
from ml.runtime import ENCODER_FOLDER, Runtime

WEIGHTS_FILE = "weights.safetensors"


def load_pretrained(folder: Path, kind: str = "AutoModel") -> tuple[Any, Any]:
    """The tokenizer and the network in a folder. `kind` names an Auto class of transformers."""
    # It warns of each head that it adds or drops, which is just what is being asked of it.
    transformers.logging.set_verbosity_error()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        return tokenizer, getattr(transformers, kind).from_pretrained(folder)
    except (OSError, ValueError, TypeError, SafetensorError) as error:
        raise ModelError(
            f"The encoder in {folder} cannot be loaded ({error}). "
            "Delete that folder and get it again, or choose another encoder."
        ) from error


def token_limit(recipe: Recipe, tokenizer: Any) -> int:
    return min(recipe.max_tokens, int(tokenizer.model_max_length))


def reading_limit(tokenizer: Any) -> int:
    return min(MOST_TOKENS, int(tokenizer.model_max_length))


def trained_weights(network: nn.Module) -> dict[str, Tensor]:
    return {
        name: weight.detach().cpu().clone()
        for name, weight in network.named_parameters()
        if weight.requires_grad
    }


class FrozenEncoder:
    """One of a recipe's encoders, for a model that trains only what comes after it."""

    def __init__(
        self, position: int, recipe: Recipe, runtime: Runtime, kind: str = "AutoModel"
    ) -> None:
        self.export_name = f"{ENCODER_FOLDER}-{position}"
        if runtime.exported:
            self.source = runtime.exported / self.export_name
            self.tokenizer, self.encoder = load_exported(self.source)
        else:
            self.source = runtime.locate(recipe.encoders[position])
            self.tokenizer, self.encoder = load_pretrained(self.source, kind)
            skip_unused_positions(self.encoder)
        self.encoder.to(runtime.device).eval()
        self.max_tokens = reading_limit(self.tokenizer)

    def export(self, folder: Path) -> None:
        export_encoder(self.tokenizer, self.encoder, folder / self.export_name)

    def run(self, pairs: Sequence[TextPair]) -> tuple[Any, Any]:
        """The tokenised pairs, and the encoder's output with all of its layers."""
        inputs = tokenize(self.tokenizer, pairs, self.max_tokens).to(self.encoder.device)
        return inputs, self.encoder(**inputs, output_hidden_states=True)


class Network(nn.Module):
    """The base of the models that train an encoder, in full or through an adapter.

    An adapter for an encoder from the hub is saved alone. Any other encoder is saved with it.
    """

    def __init__(self, recipe: Recipe, runtime: Runtime, saved: Path | None) -> None:
        super().__init__()
        self.recipe = recipe
        self.runtime = runtime
        bundled = saved / ENCODER_FOLDER if saved and (saved / ENCODER_FOLDER).is_dir() else None
        self.saves_encoder = bool(
            bundled or not recipe.adapter_rank or Path(recipe.encoder).expanduser().is_dir()
        )
        self.source = runtime.exported or bundled or runtime.locate(recipe.encoder)
        if runtime.exported:
            self.tokenizer, self.encoder = load_exported(self.source)
        else:
            self.tokenizer, self.encoder = load_pretrained(self.source, self.encoder_kind())
            skip_unused_positions(self.encoder)
            if recipe.adapter_rank:
                self.encoder = _with_adapter(self.encoder, recipe)
        self.max_tokens = token_limit(recipe, self.tokenizer)

    def encoder_kind(self) -> str:
        return "AutoModel"

    def tokenized(self, texts: Sequence[Sequence[Any]]) -> Any:
        limit = self.max_tokens if self.training else reading_limit(self.tokenizer)
        return tokenize(self.tokenizer, texts, limit).to(self.runtime.device)

    def restore(self, saved: Path | None) -> None:
        """Load the saved weights, if any, once the subclass has added its layers."""
        if saved:
            weights = load_file(saved / WEIGHTS_FILE)
            if self.runtime.exported:  # The adapter is part of the export.
                weights = _without_encoder(weights)
            self.load_state_dict(weights, strict=False)
            if set(weights) != set(self._weights_to_save()):
                raise ModelError(
                    f"The weights in {saved} do not fit the encoder {self.recipe.encoder}. "
                    "Use the encoder that the model was trained with."
                )
        self.to(self.runtime.device).eval()

    def save(self, folder: Path) -> None:
        weights = self._weights_to_save()
        if self.saves_encoder:
            self.freeze()
            self.encoder.save_pretrained(folder / ENCODER_FOLDER)
            self.tokenizer.save_pretrained(folder / ENCODER_FOLDER)
        else:
            weights = {name: weight.to(torch.float16) for name, weight in weights.items()}
        save_file(weights, folder / WEIGHTS_FILE)

    def freeze(self) -> None:
        if self.recipe.adapter_rank:
            self.encoder = self.encoder.merge_and_unload()

    def export(self, folder: Path) -> None:
        export_encoder(self.tokenizer, self.encoder, folder)

    def _weights_to_save(self) -> dict[str, Tensor]:
        weights = trained_weights(self)
        return _without_encoder(weights) if self.saves_encoder else weights


def _without_encoder(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name: weight for name, weight in weights.items() if not name.startswith("encoder.")}


def _with_adapter(encoder: Any, recipe: Recipe) -> Any:
    # Slow to import, and it warns about transformers 4, which flair needs.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        from peft import LoraConfig, get_peft_model

    rank = recipe.adapter_rank
    targets = _top_layers(encoder, recipe.adapter_layers) if recipe.adapter_layers else "all-linear"
    return get_peft_model(encoder, LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets))


def _top_layers(encoder: Any, count: int) -> list[str]:
    """The names of the linear maps in the last `count` layers."""
    first = encoder.config.num_hidden_layers - count
    return [
        name
        for name, module in encoder.named_modules()
        if isinstance(module, nn.Linear)
        and any(part.isdigit() and int(part) >= first for part in name.split("."))
    ]

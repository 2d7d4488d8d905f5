import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal, Self

from ml.errors import ModelError


@dataclass(frozen=True)
class Recipe:
    """How to train one model. Vary a recipe with `dataclasses.replace`."""

    name: str
    task: str
    description: str
    architecture: Literal[
        "tagger", "flair", "regressor", "ensemble", "classifier", "reader", "panel"
    ]
    # A hub name or a local folder. Empty for a flair stack that has no transformer.
    encoder: str
    epochs: int
    learning_rate: float = 5e-5
    seed: int = 1
    batch_size: int = 32
    # AdamW warms up and decays linearly. SGD halves its rate whenever the dev score stalls.
    optimizer: Literal["adamw", "sgd"] = "adamw"
    max_tokens: int = 128
    # Above 0, the encoder is frozen and only a LoRA adapter of this rank is trained and saved.
    adapter_rank: int = 0
    # Above 0, only this many of the encoder's top layers get the adapter, which trains faster.
    adapter_layers: int = 0
    needs_gpu: bool = False

    # Claim extractors.
    link_feature: bool = True
    single_link_only: bool = False
    # The share of training sentences whose link is turned into a marker such as "(1)".
    marker_share: float = 0.0
    # A tagger with no LSTM layers is the plain token classifier that the paper has as baseline.
    lstm_layers: int = 0
    hidden_size: int = 256
    # The rest of a flair stack: flair's names or local files.
    word_vectors: tuple[str, ...] = ()
    character_models: tuple[str, ...] = ()
    # Encoders beside `encoder`, in a flair stack or an ensemble. A judge's ranks passages.
    extra_encoders: tuple[str, ...] = ()

    # Training that comes before the run's own data. For a verifier, "stsb" and "medical", which
    # reads `medical_file`. For a classifier, the names of public data sets.
    stages: tuple[str, ...] = ()
    stage_epochs: int = 3
    medical_file: str = ""
    # The first epoch that may be chosen by its dev score.
    min_epochs: int = 1
    # Above 0, training stops after this many epochs with no better dev score. It is left out of
    # the `repr`, by which a stopped run finds its checkpoints.
    patience: int = field(default=0, repr=False, kw_only=True)
    # Above 1, the mean weights of the last this many epochs are kept, if no epoch is better on dev.
    averaged_epochs: int = field(default=0, repr=False, kw_only=True)
    # An ensemble can learn from the dev data too, since it cross-validates over all that it sees.
    learns_from_dev: bool = False

    # Classifiers and judges. Public data sets that are shuffled in with the run's own data.
    mixed_in: tuple[str, ...] = ()
    # Above 0, each epoch of each stage draws at most this many labelled rows.
    epoch_size: int = 0
    # Above 0, UDA adds an unlabelled batch that is this many times the labelled one.
    uda_ratio: int = 0
    # Below 1, this sharpens the prediction that the paraphrase is pulled towards.
    uda_temperature: float = 1.0
    # Unlabelled pairs count only where the model is surer than this.
    uda_threshold: float = 0.0
    # The schedule by which labelled pairs that are already learnt drop out: linear, log or exp.
    uda_annealing: str = ""

    @property
    def encoders(self) -> tuple[str, ...]:
        return tuple(name for name in (self.encoder, *self.extra_encoders) if name)

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self.to_json()))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        known = [setting.name for setting in fields(cls)]
        if unknown := sorted(set(values) - set(known)):
            raise ModelError(
                f"A recipe has no setting {', '.join(unknown)}. Use these: {', '.join(known)}."
            )
        settings: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in values.items()
        }
        try:
            return cls(**settings)
        except TypeError as error:
            raise ModelError(f"The recipe is incomplete ({error}). Add what it lacks.") from error

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls.from_dict(json.loads(text))

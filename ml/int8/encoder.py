"""An exported encoder, which answers as the transformers model that it was made from would."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
import torch
import transformers
from torch import Tensor, nn

from ml.errors import ExportError

GRAPH_FILE = "encoder.onnx"
GRAPH_WEIGHTS_FILE = "encoder.weights"
WORDS_FILE = "words.npy"


class Layers(Sequence[Tensor]):
    """A batch's hidden states. Most callers want one layer or none, so each is padded on demand."""

    def __init__(self, by_text: list[np.ndarray], is_text: Tensor) -> None:
        self.by_text = by_text
        self.is_text = is_text.numpy()

    def __len__(self) -> int:
        return len(self.by_text[0])

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self[depth] for depth in range(len(self))[index])
        tokens = np.concatenate([layers[index] for layers in self.by_text])
        padded = np.zeros((*self.is_text.shape, tokens.shape[-1]), np.float32)
        padded[self.is_text] = tokens
        return torch.from_numpy(padded)


class Output(NamedTuple):
    hidden_states: Sequence[Tensor]
    logits: Tensor | None

    @property
    def last_hidden_state(self) -> Tensor:
        return self.hidden_states[-1]


class WordVectors:
    """The vocabulary is most of an encoder's size. Mapped, only the words in use take memory."""

    def __init__(self, file: Path) -> None:
        self.table = np.load(file, mmap_mode="r")
        self.embedding_dim = self.table.shape[1]

    def __call__(self, ids: Tensor) -> Tensor:
        return torch.from_numpy(self.table[ids.numpy()]).float()


def open_session(graph: Path, keep_optimised: Path | None = None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would plan anew for each length of text.
    options.log_severity_level = 3
    levels = onnxruntime.GraphOptimizationLevel
    options.graph_optimization_level = levels.ORT_DISABLE_ALL  # The export has done it.
    if keep_optimised:
        # The level above this one would tie the file to one kind of processor.
        options.graph_optimization_level = levels.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(keep_optimised)
        # In a file of their own, the weights are mapped at each load, and not parsed and copied.
        options.add_session_config_entry(
            "session.optimized_model_external_initializers_file_name", GRAPH_WEIGHTS_FILE
        )
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class Int8Encoder(nn.Module):
    """Reads each text of a batch alone, on a core of its own.

    That wastes nothing on padding. And as the 8-bit scale of a layer's input is set by all that it
    is given, it keeps a text's result from depending on its neighbours.
    """

    device = torch.device("cpu")

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.session = open_session(folder / GRAPH_FILE)
        self.input_names = [it.name for it in self.session.get_inputs()]
        self.words = WordVectors(folder / WORDS_FILE)
        ones = torch.ones(1, 2, dtype=torch.long)
        width = self(input_ids=ones, attention_mask=ones).last_hidden_state.shape[-1]
        self.config = SimpleNamespace(hidden_size=width)

    def get_input_embeddings(self) -> WordVectors:
        return self.words

    def forward(self, *, attention_mask: Tensor, **inputs: Any) -> Output:
        is_text = attention_mask.bool()
        words = (
            self.words(inputs["input_ids"]) if "input_ids" in inputs else inputs["inputs_embeds"]
        )
        given = {"words": words, "sides": inputs.get("token_type_ids", attention_mask * 0)}
        feeds = [
            {name: given[name][row, own][None].numpy() for name in self.input_names}
            for row, own in enumerate(is_text)
        ]
        with ThreadPoolExecutor(torch.get_num_threads()) as cores:
            read = list(cores.map(lambda feed: self.session.run(None, feed), feeds))
        layers = Layers([own for own, *_ in read], is_text)
        logits = [torch.from_numpy(logits) for _, *rest in read for logits in rest]
        return Output(layers, torch.cat(logits) if logits else None)


def load_exported(folder: Path) -> tuple[Any, Any]:
    """The tokenizer and the encoder that `export_encoder` wrote."""
    transformers.logging.set_verbosity_error()  # It takes any large vocabulary for Mistral's.
    try:
        # `AutoTokenizer` gives the same tokens, and takes three seconds to import.
        return transformers.PreTrainedTokenizerFast.from_pretrained(folder), Int8Encoder(folder)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise ExportError(f"The export in {folder} is damaged: {error}") from error

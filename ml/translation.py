"""Paraphrases for UDA, by translating from English to German and back."""

import re
import zlib
from collections.abc import Sequence
from pathlib import Path

import torch

from ml import hub
from ml.batching import map_in_batches
from ml.devices import choose_device
from ml.network import load_pretrained
from ml.progress import OnProgress, ignore_progress
from ml.stems import stems

TEMPERATURE = 0.7
MAX_TOKENS = 160
# A translation this much longer than its source repeats itself, and a shorter one is cut off.
MAX_GROWTH = 1.8
MIN_SHARED_STEMS = 0.5
UP = re.compile(r"\b(?:ris(?:e[ns]?|ing)|rose|increas\w+|gr[eo]w(?:n|s|ing|th)?|higher|warmer)\b")
DOWN = re.compile(r"\b(?:f[ae]ll(?:en|s|ing)?|(?:decreas|declin|reduc|drop)\w*|lower|cooler)\b")
NEGATION = re.compile(r"\b(?:no|not|never|none|neither|nor|nothing|without|cannot)\b|n['’]t\b")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class Translator:
    """One direction. A T5 model is told the languages; a Marian model knows only one pair."""

    def __init__(self, folder: Path, source: str, target: str, device: torch.device) -> None:
        self.tokenizer, self.model = load_pretrained(folder, "AutoModelForSeq2SeqLM")
        self.model.to(device).eval()
        is_prompted = "t5" in self.model.config.model_type
        self.prompt = f"translate {source} to {target}: " if is_prompted else ""

    def translate(self, texts: Sequence[str]) -> list[str]:
        return map_in_batches(self._translate_batch, texts, len)

    def _translate_batch(self, texts: Sequence[str]) -> list[str]:
        inputs = self.tokenizer(
            [self.prompt + text for text in texts],
            padding=True,
            truncation=True,
            max_length=MAX_TOKENS,
            return_tensors="pt",
        ).to(self.model.device)
        tokens = self.model.generate(
            **inputs,
            do_sample=True,
            temperature=TEMPERATURE,
            num_beams=1,
            max_new_tokens=int(inputs.input_ids.shape[1] * MAX_GROWTH),
        )
        return list(self.tokenizer.batch_decode(tokens, skip_special_tokens=True))


class BackTranslator:
    def __init__(
        self,
        to_german: str,
        to_english: str,
        *,
        device: str = "auto",
        encoders: Path | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> None:
        there, back = (hub.locate(name, encoders, on_progress) for name in (to_german, to_english))
        self.there = Translator(there, "English", "German", choose_device(device))
        self.back = Translator(back, "German", "English", choose_device(device))

    def paraphrase(self, texts: Sequence[str], draws: int = 1) -> list[str | None]:
        """A paraphrase of each text, or None where each of `draws` tries changed its meaning."""
        torch.manual_seed(zlib.crc32(" ".join(texts).encode(errors="replace")))
        kept: dict[str, str] = {}
        for _ in range(draws):
            waiting = [text for text in texts if text not in kept]
            returned = zip(waiting, self.back.translate(self.there.translate(waiting)), strict=True)
            kept |= {text: other for text, other in returned if keeps_meaning(text, other)}
        return [kept.get(text) for text in texts]


def keeps_meaning(original: str, paraphrase: str) -> bool:
    """A lost negation or number, or a fall for a rise, would teach the model to ignore them."""
    shorter, longer = sorted([len(original.strip()), len(paraphrase.strip())])
    directions = _directions(original)
    return (
        0 < longer <= shorter * MAX_GROWTH
        and _fixed_parts(original) == _fixed_parts(paraphrase)
        and (not directions or _directions(paraphrase) <= directions)
        and len(stems(original) & stems(paraphrase)) >= MIN_SHARED_STEMS * len(stems(original))
    )


def _directions(text: str) -> set[re.Pattern[str]]:
    return {direction for direction in (UP, DOWN) if direction.search(text.lower())}


def _fixed_parts(text: str) -> tuple[int, list[str]]:
    # German swaps the decimal point and the comma, and the way back does not always undo that.
    numbers = sorted(re.sub(r"[.,]", "", number) for number in NUMBER.findall(text))
    return len(NEGATION.findall(text.lower())), numbers

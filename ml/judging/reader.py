"""The trained judge. It reads a claim once, with its best few passages, on a frozen encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

from ml import datasets
from ml.checkpoints import load_checkpoint, save_checkpoint
from ml.errors import ModelError
from ml.evaluation.judge import measure_judge
from ml.flags import holds_back
from ml.flags.raising import rule_flags
from ml.judging import heads, pointing
from ml.judging.cutoffs import Chances, Cutoffs, Trial
from ml.judging.encoding import Encoders, Read, Skim
from ml.judging.questions import Question, questions_for
from ml.judging.records import CitedClaim
from ml.network import WEIGHTS_FILE
from ml.progress import Progress
from ml.recipes import Recipe
from ml.records import JUDGE, JudgeExample, JudgePrediction, wording
from ml.runtime import Lesson, Runtime
from ml.verdicts import OUTCOMES, SUPPORTED, UNCERTAIN, UNRELATED

CLAIMS_AT_ONCE = 16
# The large encoder was spared, or there was nothing but what the authors believe.
UNREAD = Chances(supported=0.0, contradicted=0.0, unrelated=0.95)


class Reader:
    def __init__(self, recipe: Recipe, runtime: Runtime, saved: Path | None) -> None:
        self.recipe = recipe
        self.runtime = runtime
        self.encoders = Encoders(recipe, runtime)
        self.weights = load_file(saved / WEIGHTS_FILE) if saved else {}
        self.cutoffs = Cutoffs.load(saved)

    def fit(self, lesson: Lesson) -> dict[str, Any]:
        """Learn from all the data, and return figures from cross-validation by abstract."""
        examples = [*lesson.train, *lesson.dev, *self._public(lesson)]
        if {*OUTCOMES} - {it.outcome for it in examples} or not any(
            it.wrong_words for it in examples
        ):
            raise ModelError(
                "A judge learns from claims of every verdict, and from near misses whose wrong "
                "words are marked. Add the public data set “Near misses”."
            )
        groups = {
            abstract: number
            for number, abstract in enumerate(sorted({it.passages for it in examples}))
        }
        reads = self._read_with_checkpoints(examples, lesson.checkpoints)
        taught = {
            it: _taught(it, read, groups[it.passages])
            for it, read in zip(examples, reads, strict=True)
            if read
        }
        self.weights, chances = heads.fit(list(taught.values()))
        held_out = dict.fromkeys(examples, UNREAD) | {
            it: own._replace(supported=0.0) if taught[it].is_blocked else own
            for it, own in zip(taught, chances, strict=True)
        }
        self.cutoffs = Cutoffs.fit(
            [
                Trial(own.supported, it.outcome, it.source, bool(it.wrong_words))
                for it, own in held_out.items()
            ]
        )
        figures = measure_judge(
            list(held_out), [self.cutoffs.decide(it)[0] for it in held_out.values()]
        )
        self.runtime.on_progress(
            Progress("train", 1, 1, 1, 1 - figures["accuracy"], figures, "Fitted the heads")
        )
        return figures

    def save(self, folder: Path) -> None:
        save_file(self.weights, folder / WEIGHTS_FILE)
        self.cutoffs.save(folder)

    def freeze(self) -> None:
        """The encoders are frozen from the start."""

    def export(self, folder: Path) -> None:
        self.encoders.export(folder)

    def predict(self, examples: Sequence[JudgeExample]) -> list[JudgePrediction]:
        """A claim that is read in windows is as good as its worst one."""
        predictions = []
        for start in range(0, len(examples), CLAIMS_AT_ONCE):
            asked = [
                questions_for(CitedClaim.of(it)) for it in examples[start : start + CLAIMS_AT_ONCE]
            ]
            flat = [question for own in asked for question in own]
            answers = map(self._answer, flat, self.encoders.read(flat))
            predictions += [
                min(islice(answers, len(own)), key=lambda it: it[0])[1] for own in asked
            ]
        return predictions

    def _answer(self, question: Question, skim: Skim) -> tuple[float, JudgePrediction]:
        """The chance that it is supported, and the prediction."""
        read, parts = skim.read, question.parts
        if read is None:
            outcome = UNRELATED if skim.chosen or not parts else UNCERTAIN
            closest = parts[skim.chosen[0]].index if skim.chosen else 0
            return 0.0, JudgePrediction(*OUTCOMES[outcome], UNREAD.unrelated, closest)
        chances = heads.chances(self.weights, read)
        outcome, confidence = self.cutoffs.decide(chances)
        suspicion = heads.suspicion(self.weights, read)
        deciding = pointing.deciding_part(question, skim.chosen, read, suspicion)
        if read.is_cut:
            return 0.0, JudgePrediction(
                *OUTCOMES[UNCERTAIN], 0.0, parts[deciding].index, is_cut=True
            )
        found = JudgePrediction(*OUTCOMES[outcome], confidence, parts[deciding].index)
        if outcome == SUPPORTED:
            return confidence, replace(found, is_trusted=confidence > self.cutoffs.trusted_above)
        words = pointing.fault(question, read, suspicion)
        fault = read.words[words[0]][0], read.words[words[-1]][1]
        instead = pointing.counterpart(question, read, words, deciding)
        return chances.supported, replace(found, fault=fault, instead=instead)

    def _public(self, lesson: Lesson) -> Iterator[JudgeExample]:
        for name in self.recipe.mixed_in:
            examples = datasets.load(name, JUDGE, "train", lesson.data_dir)
            yield from (it for it in examples if wording(it.claim) not in lesson.withheld)

    def _read_with_checkpoints(
        self, examples: Sequence[JudgeExample], checkpoints: Path
    ) -> list[Read | None]:
        """Nothing for a claim that is plainly unrelated, or that takes several windows."""
        reads: list[Read | None] = []
        for start in range(0, len(examples), CLAIMS_AT_ONCE):
            file = checkpoints / f"read-{start}.pt"
            if not (state := load_checkpoint(file)):
                asked = [
                    questions_for(CitedClaim.of(it))
                    for it in examples[start : start + CLAIMS_AT_ONCE]
                ]
                skims = zip(asked, self.encoders.read([own[0] for own in asked]), strict=True)
                state = {
                    "reads": [
                        asdict(it.read) if it.read and not own[1:] else None for own, it in skims
                    ]
                }
                save_checkpoint(file, state)
            reads += [own and Read(**own) for own in state["reads"]]
            self.runtime.on_progress(Progress("read", len(reads), len(examples)))
        return reads


def _taught(example: JudgeExample, read: Read, group: int) -> heads.Taught:
    cited = CitedClaim.of(example)
    start = cited.assertion.statement.lower().find(example.wrong_words.lower())
    end = start + len(example.wrong_words) if start >= 0 else 0
    wrong = torch.tensor([first < end and last > start for first, last in read.words])
    is_blocked = holds_back(SUPPORTED, (flag.kind for flag in rule_flags(cited)))
    return heads.Taught(read, example.outcome, wrong, group, is_blocked)

"""The trained judge. It reads a claim once, with its best few passages, on a frozen encoder."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import torch
from safetensors.torch import load_file, save_file

from ml import datasets
from ml.checkpoints import load_checkpoint, save_checkpoint
from ml.datasets.formats import bucket
from ml.errors import ExportError, ModelError
from ml.evaluation.judge import measure_judge
from ml.flags import holds_back
from ml.flags.raising import rule_flags
from ml.int8.exports import discard
from ml.judging import heads, pointing
from ml.judging.anchor import Anchor
from ml.judging.cutoffs import Chances, Cutoffs, Trial
from ml.judging.encoding import Encoders, Read, Skim
from ml.judging.questions import Question, questions_for
from ml.judging.records import CitedClaim
from ml.judging.refitting import Answered, refit
from ml.network import WEIGHTS_FILE
from ml.progress import Progress
from ml.recipes import Recipe
from ml.records import JUDGE, JudgeExample, JudgePrediction, JudgeReading, WindowReading, wording
from ml.runtime import Lesson, Runtime
from ml.verdicts import OUTCOMES, SUPPORTED, UNCERTAIN, UNRELATED

logger = logging.getLogger(__name__)

CLAIMS_AT_ONCE = 16
# The large encoder was spared, or there was nothing but what the authors believe.
UNREAD = Chances(supported=0.0, contradicted=0.0, unrelated=0.95)


# Judges that are in use at once, such as a starter and its refits, hold one copy of their encoders.
_loaded: WeakValueDictionary[object, Encoders] = WeakValueDictionary()


class Reader:
    def __init__(self, recipe: Recipe, runtime: Runtime, saved: Path | None) -> None:
        self.recipe = recipe
        self.runtime = runtime
        self.saved = saved
        self.weights = load_file(saved / WEIGHTS_FILE) if saved else {}
        self.cutoffs = Cutoffs.load(saved)
        self.anchor: Anchor | None = None

    @cached_property
    def encoders(self) -> Encoders:
        """Loaded only when there is something to read."""
        readings = self.runtime.readings
        try:
            if readings is None:
                return Encoders(self.recipe, self.runtime)
            key = readings.version, self.runtime.device
            return _loaded.get(key) or _loaded.setdefault(key, Encoders(self.recipe, self.runtime))
        except ExportError:
            discard(self.runtime.exported)
            raise

    def fit(self, lesson: Lesson) -> dict[str, Any]:
        """Learn from all the data, and return figures from cross-validation by abstract."""
        held_out = self._refit(self.saved, lesson) if self.saved else self._fit_anew(lesson)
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
        if self.anchor:
            self.anchor.save(folder)

    def freeze(self) -> None:
        """The encoders are frozen from the start."""

    def export(self, folder: Path) -> None:
        Encoders(self.recipe, self.runtime).export(folder)

    def predict(self, examples: Sequence[JudgeExample]) -> list[JudgePrediction]:
        """A claim that is read in windows is as good as its worst one."""
        return [
            min(map(self._answer, reading.windows), key=lambda it: it[0])[1]
            for reading in self.readings(examples)
        ]

    def readings(self, examples: Sequence[JudgeExample]) -> list[JudgeReading]:
        """Reads only what no judge with these encoders and probes has read."""
        kept = self.runtime.readings
        try:
            if kept is None:
                return self._read(examples)
            version = f"{kept.version} {heads.probes_digest(self.weights)}"
            return replace(kept, version=version).predict(examples, self._read)
        except ExportError as error:
            logger.warning("%s runs slowly, in full precision: %s", self.recipe.name, error)
            self.runtime = replace(self.runtime, exported=None, readings=None)
            return self._read(examples)

    def _read(self, examples: Sequence[JudgeExample]) -> list[JudgeReading]:
        readings = []
        for batch in _batches(examples):
            asked = [questions_for(CitedClaim.of(it)) for it in batch]
            flat = [question for own in asked for question in own]
            windows = map(self._condensed, flat, self.encoders.read(flat))
            readings += [JudgeReading(tuple(islice(windows, len(own)))) for own in asked]
        return readings

    def _condensed(self, question: Question, skim: Skim) -> WindowReading:
        read, parts = skim.read, question.parts
        if read is None:
            closest = parts[skim.chosen[0]].index if skim.chosen else 0
            return WindowReading(closest, is_hearsay=bool(parts) and not skim.chosen)
        suspicion = heads.suspicion(self.weights, read)
        deciding = pointing.deciding_part(question, skim.chosen, read, suspicion)
        if read.is_cut:
            return WindowReading(parts[deciding].index, is_cut=True)
        words = pointing.fault(question, read, suspicion)
        return WindowReading(
            parts[deciding].index,
            row=tuple(heads.row_of(self.weights, read).tolist()),
            gist=heads.pack(heads.gist_of(read)),
            fault=(read.words[words[0]][0], read.words[words[-1]][1]),
            instead=pointing.counterpart(question, read, words, deciding),
        )

    def _answer(self, window: WindowReading) -> tuple[float, JudgePrediction]:
        """The chance that it is supported, and the prediction."""
        if window.is_cut:
            return 0.0, JudgePrediction(*OUTCOMES[UNCERTAIN], 0.0, window.deciding, is_cut=True)
        if not window.row:
            outcome = UNCERTAIN if window.is_hearsay else UNRELATED
            return 0.0, JudgePrediction(*OUTCOMES[outcome], UNREAD.unrelated, window.deciding)
        chances = heads.chances(self.weights, torch.tensor(window.row), heads.unpack(window.gist))
        outcome, confidence = self.cutoffs.decide(chances)
        found = JudgePrediction(
            *OUTCOMES[outcome],
            confidence,
            window.deciding,
            subject_right=self.cutoffs.subject_right,
        )
        if outcome == SUPPORTED:
            return confidence, replace(found, is_trusted=confidence > self.cutoffs.trusted_above)
        return chances.supported, replace(found, fault=window.fault, instead=window.instead)

    def _refit(self, saved: Path, lesson: Lesson) -> dict[JudgeExample, Chances]:
        """Keep the probes, and move the heads from the anchor's as far as the examples warrant."""
        self.anchor = Anchor.load(saved)
        examples = [*lesson.train, *lesson.dev]
        answered = {}
        for done, batch in enumerate(_batches(examples)):
            message = "Gathering the readings of the claims"
            self.runtime.on_progress(
                Progress("read", done * CLAIMS_AT_ONCE, len(examples), message=message)
            )
            for it, reading in zip(batch, self.readings(batch), strict=True):
                worst = min(reading.windows, key=lambda own: self._answer(own)[0])
                if worst.row:
                    features = torch.cat([torch.tensor(worst.row), heads.unpack(worst.gist)])
                    answered[it] = Answered(features, it.outcome, _fold(it), _is_blocked(it))
        if not answered:
            raise ModelError(
                "None of these claims is near enough to its evidence for the judge to read it, "
                "so they teach it nothing. Collect more answers."
            )
        refitted, self.cutoffs, chances = refit(self.anchor, list(answered.values()))
        self.weights |= refitted
        return dict.fromkeys(examples, UNREAD) | dict(zip(answered, chances, strict=True))

    def _fit_anew(self, lesson: Lesson) -> dict[JudgeExample, Chances]:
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
        sources = {it.source for it in taught if it.wrong_words}
        twins = [taught[it] for it in lesson.train if it in taught and it.source in sources]
        self.anchor = Anchor.of(self.weights, self.cutoffs, twins)
        return held_out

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
    return heads.Taught(read, example.outcome, wrong, group, _is_blocked(example))


def _is_blocked(example: JudgeExample) -> bool:
    return holds_back(SUPPORTED, (flag.kind for flag in rule_flags(CitedClaim.of(example))))


def _fold(example: JudgeExample) -> int:
    """The same for all claims on one abstract, with or without passages of its paper's body."""
    return bucket(example.passages[0], heads.FOLDS)


def _batches(examples: Sequence[JudgeExample]) -> Iterator[Sequence[JudgeExample]]:
    return (examples[at : at + CLAIMS_AT_ONCE] for at in range(0, len(examples), CLAIMS_AT_ONCE))

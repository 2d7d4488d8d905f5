"""Predictions remembered on disk, by the text and the model's version. No text is stored."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ml.records import (
    JUDGE_READS,
    EvidencePrediction,
    Example,
    JudgePrediction,
    JudgeReading,
    LabelPrediction,
    Prediction,
    SpanPrediction,
    SupportPrediction,
    WindowReading,
)

logger = logging.getLogger(__name__)

MAX_PREDICTIONS = 500_000
# The fields of an example that a model reads. The rest are its labels.
QUESTION_FIELDS = ("text", "link", *JUDGE_READS)


@dataclass(frozen=True)
class PredictionCache:
    file: Path
    version: str

    def predict(
        self, examples: Sequence[Example], predict: Callable[[Sequence[Any]], list[Any]]
    ) -> list[Any]:
        keys = [self._key(example) for example in examples]
        known = self._recall(keys)
        asked = {key: it for key, it in zip(keys, examples, strict=True) if key not in known}
        if asked:
            learnt = dict(zip(asked, predict(list(asked.values())), strict=True))
            self._keep(learnt)
            known |= learnt
        return [known[key] for key in keys]

    def _key(self, example: Example) -> bytes:
        question = [getattr(example, name, None) for name in QUESTION_FIELDS]
        return hashlib.sha256(json.dumps([self.version, question]).encode()).digest()

    def _recall(self, keys: Sequence[bytes]) -> dict[bytes, Prediction | JudgeReading]:
        known = {}
        with self._forgiving(), self._database() as database:
            for key in keys:
                for (stored,) in database.execute("SELECT found FROM known WHERE key = ?", [key]):
                    known[key] = _prediction(json.loads(stored))
        return known

    def _keep(self, learnt: dict[bytes, Prediction | JudgeReading]) -> None:
        rows = [(key, json.dumps(asdict(found))) for key, found in learnt.items()]
        with self._forgiving(), self._database() as database:
            database.executemany("INSERT OR REPLACE INTO known VALUES (?, ?)", rows)
            database.execute(
                "DELETE FROM known WHERE rowid <= (SELECT max(rowid) FROM known) - ?",
                [MAX_PREDICTIONS],
            )

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.file)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS known (key BLOB PRIMARY KEY, found TEXT)")
            yield database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """A damaged file or a full disk only costs time, since the model can still be asked."""
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            logger.warning("The cache %s cannot be used, and may be deleted: %s", self.file, error)


def _prediction(values: dict[str, Any]) -> Prediction | JudgeReading:
    if "spans" in values:
        return SpanPrediction(tuple(map(tuple, values["spans"])), values["confidence"])
    if "scores" in values:
        return SupportPrediction(tuple(values.pop("scores")), **values)
    if "fault" in values:
        return JudgePrediction(**_with_tuples(values))
    if "windows" in values:
        return JudgeReading(tuple(WindowReading(**_with_tuples(it)) for it in values["windows"]))
    if "passages" in values:
        passages = tuple(LabelPrediction(**passage) for passage in values["passages"])
        return EvidencePrediction(passages, values["priors"])
    return LabelPrediction(**values)


def _with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(it) if isinstance(it, list) else it for name, it in values.items()}

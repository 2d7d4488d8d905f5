"""Fit the weights that place a story's sentences, or score them on the test splits."""

import argparse
import json
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.labelled_stories import Story, abc_science, cd2cr, written
from benchmarks.shelf import print_table
from ml.story.following import Reader
from ml.story.placing import ENOUGH, decide, place, weigh
from ml.story.weights import FILE, Features, Weights
from ml.story.wording import Wording, read_wording

FOLDS = 5
# A sentence's features depend on how the ones before it were read, so the fit is repeated.
ROUNDS = 3
# A word gets a weight if so many sentences have it.
FEWEST_USES = 12
# How much a sentence of each set counts. Only the written stories cite several papers.
SETS = {
    "ABC": 0.4,
    "written": 1.0,
    "written, with abstracts": 0.7,
    "CD2CR": 0.4,
    "CD2CR, with abstracts": 0.7,
}
# The fit starts from these proportions, since most cues are too rare to be weighed by data alone.
_PRIOR = {
    4: ["credits a study", "own finding"],
    2: ["compares groups", "method", "attributes"],
    1.5: ["compares", "past"],
    1: ["finds", "infers", "number", "share", "calls it new"],
    -1.5: ["defines"],
    -2: ["future", "personal"],
    -2.5: ["background", "date", "generic"],
    -3: ["public life"],
    -4: ["advice", "fragment", "opinion"],
    -5: ["credit line"],
}
PRIOR = {name: weight for weight, names in _PRIOR.items() for name in names}
Places = Sequence[int | None]


class Example(NamedTuple):
    kind: str
    story: Story
    wordings: list[Wording]

    @property
    def fold(self) -> int:
        return zlib.crc32(self.story.name.encode()) % FOLDS

    def reader(self) -> Reader:
        return Reader(self.wordings, self.story.sources)


class Row(NamedTuple):
    features: Features
    is_report: bool
    example: Example


def examples_of(abc: Path, conll: Path, split: str) -> list[Example]:
    sets = {
        "ABC": abc_science(abc, split),
        "written": written(split),
        "CD2CR": cd2cr(conll, split),
    }
    examples = []
    for kind, stories in sets.items():
        for story in (each for each in stories if each.sources):
            wordings = read_wording(story.lines)
            examples.append(Example(kind, story.without_abstracts(), wordings))
            if any(source.abstract for source in story.sources):
                examples.append(Example(f"{kind}, with abstracts", story, wordings))
    return examples


def regress(rows: Sequence[Row]) -> dict[str, float]:
    uses = Counter(name for row in rows for name in row.features)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {name: value for name, value in row.features.items() if uses[name] >= FEWEST_USES}
        for row in rows
    )
    model = LogisticRegression(C=0.7, fit_intercept=False, max_iter=500)
    model.fit(matrix, [row.is_report for row in rows], [SETS[row.example.kind] for row in rows])
    return dict(zip(vectorizer.feature_names_, model.coef_[0].tolist(), strict=True))


def fit_wording(examples: Iterable[Example]) -> dict[str, float]:
    """The prior is one more feature, whose weight is then shared out among its cues."""
    rows = []
    for example in (each for each in examples if "abstracts" not in each.kind):
        for wording, source in zip(example.wordings, example.story.reported, strict=True):
            # Other work reads like any report. It is the reader who sets it aside.
            if wording.is_prose and not (wording.line.cites or wording.is_other_work):
                prior = sum(PRIOR.get(name, 0) * it for name, it in wording.features.items())
                rows.append(Row({**wording.features, "prior": prior}, source is not None, example))
    weights = regress(rows)
    scale = weights.pop("prior")
    return weights | {name: weights.get(name, 0) + scale * it for name, it in PRIOR.items()}


def fit(examples: Sequence[Example]) -> tuple[Weights, list[Weights]]:
    """The weights from all the examples, and for each fold those from the others."""
    wordings = [fit_wording(it for it in examples if it.fold != fold) for fold in range(FOLDS)]
    folds = [Weights(each, {"wording": 2}) for each in wordings]
    for _ in range(ROUNDS):
        rows = [
            Row(candidate.features, candidate.source == example.story.reported[at], example)
            for example in examples
            for at, candidate in weigh(example.reader(), folds[example.fold]).items()
        ]
        folds = [
            Weights(each, regress([row for row in rows if row.example.fold != fold]))
            for fold, each in enumerate(wordings)
        ]
    return Weights(fit_wording(examples), regress(rows)), folds


def print_scores(title: str, placed: Iterable[tuple[Example, Places]]) -> None:
    """Sentences with a link are not placed, and ABC's headlines are only captions."""
    counts = {kind: Counter[str]() for kind in SETS}
    for example, places in placed:
        story = example.story
        for line, source, found in zip(story.lines, story.reported, places, strict=True):
            if not (line.cites or (line.is_headline and example.kind == "ABC")):
                counts[example.kind].update(
                    reported=source is not None,
                    right=source is not None and found == source,
                    placed=found is not None,
                    none=source is None and found is not None,
                )
    shares = (("right", "reported"), ("none", "placed"))
    rows = [
        [kind, *(f"{it[a]} of {it[b]} ({it[a] / it[b]:.0%})" for a, b in shares)]
        for kind, it in counts.items()
        if it["reported"] and it["placed"]
    ]
    print_table([title, "Right paper", "Report none"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abc", type=Path, help="science.txt of NLTK's ABC corpus")
    parser.add_argument("cd2cr", type=Path, help="train.conll of CD2CR")
    parser.add_argument("--test", action="store_true", help="fit nothing, and score what is stored")
    options = parser.parse_args()
    examples = examples_of(options.abc, options.cd2cr, "test" if options.test else "train")
    if options.test:
        print_scores("Test", ((it, place(it.story.lines, it.story.sources)) for it in examples))
        return
    weights, folds = fit(examples)
    rounded = {
        part: {name: round(value, 2) for name, value in sorted(each.items())}
        for part, each in weights._asdict().items()
    }
    FILE.write_text(json.dumps(rounded, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    readers = [it.reader() for it in examples]
    weighed = [weigh(reader, folds[it.fold]) for it, reader in zip(examples, readers, strict=True)]
    for enough in (ENOUGH - 0.1, ENOUGH, ENOUGH + 0.1):
        places = [decide(*each, enough) for each in zip(readers, weighed, strict=True)]
        print_scores(f"Cross-validated, from {enough:.2f}", zip(examples, places, strict=True))


if __name__ == "__main__":
    main()

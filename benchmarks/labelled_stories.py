"""Stories whose sentences are labelled with the papers that they report.

`labels/placing/README.md` describes the three sets. Each has the splits `train` and `test`.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ml.story.records import Line, Source

LABELS = Path(__file__).parent / "labels" / "placing"
_BETWEEN_SENTENCES = re.compile(r'(?:(?<=[a-z)]{2}[.?!])|(?<=[a-z][.?!]"))\s+(?=[A-Z"])')
_SPACE_OF_TOKENS = re.compile(r" (?=[,.;:?%)-]|['’]s\b|n['’]t)|(?<=[(-]) ")


@dataclass(frozen=True)
class Story:
    name: str
    lines: list[Line]
    sources: list[Source]
    # For each line, the source that it reports.
    reported: list[int | None]

    def without_abstracts(self) -> "Story":
        return replace(self, sources=[Source(is_subject=it.is_subject) for it in self.sources])


def written(split: str) -> Iterator[Story]:
    for block in (LABELS / f"written_{split}.txt").read_text(encoding="utf-8").split("\n\n"):
        name, *rows = block.strip().splitlines()
        lines, reported, sources = [], [], {}
        for paragraph, row in enumerate(rows):
            if row.startswith("@"):
                letter, paper = row.lstrip("@").split(" ", 1)
                title, _, abstract = paper.partition(" :: ")
                sources[_number(letter)] = Source(title, abstract, row.startswith("@@"))
                continue
            for sentence in row.split(" | "):
                mark, text = sentence.split(" ", 1)
                cites = (_number(mark[0]),) if mark[0].isupper() else ()
                is_heading = text.startswith("#")
                is_headline = is_heading and not any(it.is_headline for it in lines)
                lines.append(Line(text.lstrip("# "), paragraph, is_headline, is_heading, cites))
                reported.append(None if "-" in mark else _number(mark))
        count = 1 + max([*sources, *(each for line in lines for each in line.cites)], default=-1)
        yield Story(name, lines, [sources.get(at, Source()) for at in range(count)], reported)


def _number(letter: str) -> int:
    return ord(letter.lower()) - ord("a")


def abc_science(file: Path, split: str) -> Iterator[Story]:
    """The text has no links, so the sentence that names the journal is given one."""
    texts = re.split(r"\n\s*\n", file.read_text(encoding="latin-1"))
    for number, labels in json.loads((LABELS / "abc.json").read_text())[split].items():
        [(citing, positions)] = labels.items()
        lines: list[Line] = []
        for paragraph, row in enumerate(texts[int(number)].strip().splitlines()):
            is_heading = len(row.split()) < 9 and not row.rstrip().endswith((".", '"', ":"))
            for text in _BETWEEN_SENTENCES.split(row.strip()):
                cites = (0,) if len(lines) == int(citing) else ()
                lines.append(Line(text, paragraph, not lines, is_heading, cites))
        reported = [0 if at in positions else None for at in range(len(lines))]
        yield Story(f"abc {number}", lines, [Source()], reported)


def cd2cr(file: Path, split: str) -> Iterator[Story]:
    """Each is a few sentences of a story, with the abstract of the paper that it is about."""
    tokens: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in file.read_text(encoding="utf-8").splitlines():
        if len(cells := row.split("\t")) > 6:
            topic, kind, _ = cells[2].split("_")
            tokens[topic, kind][cells[3]].append(cells[5])
    for topic, positions in json.loads((LABELS / "cd2cr.json").read_text())[split].items():
        news, paper = (
            [_SPACE_OF_TOKENS.sub("", " ".join(each)) for each in tokens[topic, kind].values()]
            for kind in ("news", "science")
        )
        lines = [Line(text, paragraph) for paragraph, text in enumerate(news)]
        reported = [0 if at in positions else None for at in range(len(lines))]
        # Several stories may be about one paper, and then they share a name.
        yield Story(paper[0], lines, [Source("", " ".join(paper), is_subject=True)], reported)

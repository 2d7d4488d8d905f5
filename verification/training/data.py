"""The examples for a run: a project's settled answers, a public data set, or both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from annotations.models import Item, passage_lookups
from corpus.models import Project
from jobs.errors import UserError
from ml import datasets
from ml.progress import OnProgress
from ml.records import Example, Span, SpanExample, SupportExample
from verification.models import Placement, Task
from verification.training.splits import DEV, TEST, TRAIN, place_citations, split_of
from verification.versions import ITEM_KINDS


@dataclass(frozen=True)
class Labelled:
    example: Example
    # Empty for public data.
    item_id: int | None = None
    is_blind: bool = False


@dataclass(frozen=True)
class Data:
    train: list[Labelled] = field(default_factory=list)
    dev: list[Labelled] = field(default_factory=list)
    test: list[Labelled] = field(default_factory=list)


def examples_of(rows: Iterable[Labelled]) -> list[Example]:
    return [row.example for row in rows]


def gather(task: str, project: Project | None, dataset: str, *, use_answers: bool = True) -> Data:
    """Training and dev examples. `test` is the project's own: no public test split is opened."""
    own = project_data(task, project) if project else Data()
    train, dev = (own.train, own.dev) if use_answers else ([], [])
    if dataset:
        # A project may have imported the public data, whose split is not the project's.
        tested = {_wording(row.example) for row in own.test}
        held_out = tested | {_wording(row.example) for row in dev}
        public_dev = _without(tested, public_data(task, dataset, DEV))
        train = [
            *_without({_wording(row.example) for row in public_dev}, train),
            *_without(held_out, public_data(task, dataset, TRAIN)),
        ]
        dev = [*dev, *public_dev]
    return Data(train, dev, own.test)


def evaluation_examples(
    task: str, project: Project | None, dataset: str | None, split: str
) -> list[Example]:
    if dataset:
        return examples_of(public_data(task, dataset, split))
    if project is None:
        raise UserError("Say what to measure on: a data set, or a project's answers.")
    if rows := getattr(project_data(task, project), split):
        return examples_of(rows)
    raise UserError(f"{project} has no settled answers in its {split} split. Annotate more items.")


def fetch_public_data(name: str, source: Path | None, on_progress: OnProgress) -> Path:
    if settings.OFFLINE and not source:
        raise UserError(f"Downloads are off. Run `factcheck fetch_dataset {name} --from FOLDER`.")
    return datasets.fetch(name, settings.DATASETS_DIR, source, on_progress=on_progress)


def public_data(task: str, dataset: str, split: str) -> list[Labelled]:
    return list(map(Labelled, datasets.load(dataset, task, split, settings.DATASETS_DIR)))


def project_data(task: str, project: Project) -> Data:
    place_citations(project)
    held_out = _held_out_sentences(project)
    data = Data()
    for item in _settled_items(task, project):
        example = _span_example(item) if task == Task.SPANS else _support_example(item)
        if example is None:
            continue
        citation = item.citation
        split = citation.placement.split if citation else split_of(item.sentence.article.digest)
        # A sentence that cites papers on both sides counts only on the most guarded one.
        also_in = held_out.get(_squeeze(item.sentence.text), set())
        if split == TEST or not also_in - {split}:
            getattr(data, split).append(Labelled(example, item.pk, item.is_blind))
    return data


def _settled_items(task: str, project: Project) -> Iterator[Item]:
    return (
        project.items.filter(kind=ITEM_KINDS[task], state=Item.State.SETTLED)
        .select_related("sentence__article", "citation__placement", "claim", "abstract")
        .prefetch_related(*passage_lookups())
        .order_by("pk")
        .iterator(chunk_size=500)
    )


def _held_out_sentences(project: Project) -> dict[str, set[str]]:
    """Answered or not: a sentence must not be trained on now and held out later."""
    placements = Placement.objects.filter(
        citation__sentence__article__project=project, split__in=[DEV, TEST]
    )
    splits = defaultdict(set)
    for text, split in placements.values_list("citation__sentence__text", "split").iterator():
        splits[_squeeze(text)].add(split)
    return splits


def _span_example(item: Item) -> SpanExample | None:
    if item.citation is None or item.resolution is None or item.resolution["no_paper"]:
        return None
    fragments = [
        (start, end)
        for claim in item.resolution["claims"]
        if claim["sentence"] == item.sentence_id
        for start, end in claim["fragments"]
    ]
    text, link = item.sentence.text, (item.citation.start, item.citation.end)
    # A file of bare claims imports each as its own sentence and link, which teaches nothing.
    if fragments == [link] == [(0, len(text))]:
        return None
    return SpanExample(text, link, _merged(fragments))


def _support_example(item: Item) -> SupportExample | None:
    if item.resolution is None:
        return None
    return SupportExample(
        str(item.claim),
        tuple(passage.text for passage in item.passages),
        tuple(float(rating["score"]) for rating in item.resolution["ratings"]),
    )


def _merged(fragments: Iterable[Span]) -> tuple[Span, ...]:
    """Two claims may share words, but a tagger gives each word one tag."""
    merged: list[Span] = []
    for start, end in sorted(fragments):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)


def _without(wordings: set[str], rows: Iterable[Labelled]) -> list[Labelled]:
    return [row for row in rows if _wording(row.example) not in wordings]


def _wording(example: Example) -> str:
    return _squeeze(example.text if isinstance(example, SpanExample) else example.claim)


def _squeeze(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))

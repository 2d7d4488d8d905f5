"""The examples for a run: a project's settled answers, a public data set, or both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Length

from annotations.models import Answer, Item, passage_lookups
from corpus.models import Citation, Project
from jobs.errors import UserError
from ml import datasets
from ml.records import Example, ParaphrasedPair, text_of, wording
from verification.models import Placement, Task, TrainingRun
from verification.registry.dataset_files import data_folder
from verification.registry.versions import ITEM_KINDS
from verification.training.examples import EXAMPLES, RULED, example_of, ruling_on
from verification.training.splits import DEV, TEST, TRAIN, place_citations, split_of
from verification.training.unlabelled import paraphrased_pairs

# An annotator's suggestion is stored with the answer. The review screen shows the latest.
HAD_SUGGESTION = Q(suggestion__isnull=False) | Q(
    kind=Answer.Kind.REVIEW, user__isnull=False, item__suggestions__created_at__lt=F("updated_at")
)
# Raters who agree on middling scores have answered, though a reviewer will see the item. Without
# these, no model would be taught or tested on a claim that its paper only partly says.
AGREED_IN_REVIEW = Q(state=Item.State.REVIEW, dispute=Item.Dispute.UNCERTAIN)
ANSWERED = Q(state=Item.State.SETTLED) | AGREED_IN_REVIEW
# The extractor and the detector share one kind of item, and each learns from its own part of it.
# A file of bare claims makes each a link from end to end.
TEACHING: dict[str, Q] = {
    Task.SPANS: Q(citation__origin=Citation.Origin.LINK)
    & ~Q(citation__start=0, citation__end=Length("sentence__text")),
    Task.CHECKWORTHY: Q(citation=None),
}


@dataclass(frozen=True)
class Labelled:
    example: Example
    # Empty for public data.
    item_id: int | None = None
    is_blind: bool = False
    # Somebody who answered it had a suggestion in view.
    is_prefilled: bool = False
    # The same for all items about one paper, and for the uncited claims of one article.
    paper: str = ""


@dataclass(frozen=True)
class Data:
    train: list[Labelled] = field(default_factory=list)
    dev: list[Labelled] = field(default_factory=list)
    test: list[Labelled] = field(default_factory=list)
    unlabelled: list[ParaphrasedPair] = field(default_factory=list)


def examples_of(rows: Iterable[Labelled]) -> list[Example]:
    return [row.example for row in rows]


def data_for(run: TrainingRun) -> Data:
    data = gather(run.task, run.project, run.dataset, use_answers=run.use_answers)
    if not (run.recipe.uda_ratio and run.project):
        return data
    held_out = {_wording(row.example) for row in (*data.dev, *data.test)}
    pairs = paraphrased_pairs(run.project)
    return replace(data, unlabelled=[it for it in pairs if wording(it.original[0]) not in held_out])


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


def public_data(task: str, dataset: str, split: str) -> list[Labelled]:
    return list(map(Labelled, datasets.load(dataset, task, split, data_folder())))


def project_data(task: str, project: Project) -> Data:
    papers = place_citations(project)
    digests = _first_digests(project)
    held_out = _held_out_sentences(project, digests)
    answers = Answer.objects.filter(item__project=project).exclude(kind=Answer.Kind.QUALIFICATION)
    answered_here = set(answers.exclude(user=None).values_list("item", flat=True))
    suggested = set(answers.filter(HAD_SUGGESTION).values_list("item", flat=True))
    data = Data()
    for item in _settled_items(task, project):
        example = example_of(task, item)
        citation = item.citation
        # An import may have added the citation since the others were placed.
        if example is None or (citation and citation.pk not in papers):
            continue
        digest = digests.get(item.pk, item.sentence.article.digest)
        split = citation.placement.split if citation else split_of(digest)
        # A sentence that stands on both sides counts only on the most guarded one.
        also_in = held_out.get(wording(item.sentence.text), set())
        if split == TEST or not also_in - {split}:
            # A ruling is made with the model's verdict in view.
            is_ruled = task == Task.JUDGE and ruling_on(item) is not None
            # An import draws blind items too, but nobody answered those in the workbench.
            was_served = item.pk in suggested or item.pk in answered_here
            is_blind = item.is_blind and was_served and not is_ruled
            is_prefilled = not is_blind and (is_ruled or item.pk in suggested)
            paper = papers[citation.pk] if citation else digest
            getattr(data, split).append(Labelled(example, item.pk, is_blind, is_prefilled, paper))
    return data


def count_new_answers(task: str, project_id: int, since: datetime) -> int:
    """How many items have come to teach this task since then. One query, as each answer asks."""
    answered = Answer.objects.filter(item=OuterRef("pk"), updated_at__gt=since)
    is_new = Q(state=Item.State.SETTLED, settled_at__gt=since) | (
        AGREED_IN_REVIEW & (Q(created_at__gt=since) | Exists(answered))
    )
    is_ruled = RULED & Q(claim__verdict__decided_at__gt=since) if task == Task.JUDGE else Q()
    items = _items_for(task).filter(is_new | is_ruled, project=project_id)
    return (items.filter(resolution__no_paper=False) if task == Task.SPANS else items).count()


def left_out(run: TrainingRun) -> list[str]:
    """In words, the answers that the run cannot learn from yet."""
    if not (run.project and run.use_answers and run.task in EXAMPLES):
        return []
    in_review = _items_for(run.task).filter(project=run.project, state=Item.State.REVIEW)
    count = in_review.exclude(_answered(run.task)).count()
    note = f"Items left out until a reviewer settles their annotators’ disagreement: {count}."
    return [note] if count else []


def _answered(task: str) -> Q:
    return ANSWERED | RULED if task == Task.JUDGE else ANSWERED


def _items_for(task: str) -> QuerySet[Item]:
    return Item.objects.filter(TEACHING.get(task, Q()), kind=ITEM_KINDS[task])


def _settled_items(task: str, project: Project) -> Iterator[Item]:
    return (
        project.items.filter(_answered(task), kind=ITEM_KINDS[task])
        .select_related("sentence__article", "citation__placement", "claim__verdict", "abstract")
        .prefetch_related(*passage_lookups())
        .order_by("pk")
        .iterator(chunk_size=500)
    )


def _first_digests(project: Project) -> dict[int, str]:
    """By uncited item, the article in which it was first asked, so that no revision moves it."""
    uncited = project.items.filter(citation=None).order_by("sentence__article")
    digests: dict[int, str] = {}
    for pk, source, own in uncited.values_list("pk", "carried_from", "sentence__article__digest"):
        digests[pk] = digests.get(source, own) if source else own
    return digests


def _held_out_sentences(project: Project, digests: dict[int, str]) -> dict[str, set[str]]:
    """The held-out sentences, answered or not, so that none is trained on and later tested."""
    placements = Placement.objects.filter(
        citation__sentence__article__project=project, split__in=[DEV, TEST]
    )
    splits = defaultdict(set)
    for text, split in placements.values_list("citation__sentence__text", "split").iterator():
        splits[wording(text)].add(split)
    uncited = project.items.filter(citation=None)
    for pk, text in uncited.values_list("pk", "sentence__text").iterator():
        if pk in digests and (split := split_of(digests[pk])) != TRAIN:
            splits[wording(text)].add(split)
    return splits


def _without(wordings: set[str], rows: Iterable[Labelled]) -> list[Labelled]:
    return [row for row in rows if _wording(row.example) not in wordings]


def _wording(example: Example) -> str:
    return wording(text_of(example))

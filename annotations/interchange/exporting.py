"""Exports: a stream of bytes, with notes on what the format cannot hold and what is left out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q

from annotations.interchange import loading
from annotations.interchange.formats import (
    brat,
    doccano,
    label_studio_writing,
    lossless,
    pairs,
    sentences,
    span_columns,
)
from annotations.interchange.reading import Notes
from annotations.interchange.records import Document
from annotations.models import Basis, Item
from corpus.files.problems import counted, quoted
from corpus.models import Citation, Project, Sentence
from jobs.errors import UserError

JSON_LINES, JSON, TEXT = "application/jsonl", "application/json", "text/plain; charset=utf-8"
LOSES_AUTHORS = (
    "Label Studio credits every answer to whoever imports the file, so keep the file for the "
    "authors' names. No answer is marked as ground truth."
)
AGREED_ONLY = "It holds what people agreed on, and not who answered, comments or suggestions."
AGREED_BUT_IN_REVIEW = (
    "Items included although they wait for a reviewer, since their raters agree on an uncertain "
    "verdict (choose “Settled” to leave them out)"
)


@dataclass(frozen=True)
class Export:
    filename: str
    content_type: str
    chunks: Iterator[bytes]  # Nothing is read until these are.
    notes: list[str]
    count: int  # Of the sentences or items in it.


@dataclass(frozen=True)
class AnnotationFormat:
    label: str
    suffix: str
    content_type: str
    write: Callable[[Iterable[Document]], Iterator[bytes]]
    cannot_hold: str
    kind: str | None = Item.Kind.SPANS  # None holds both kinds, and retired items too.
    holds_answers: bool = False


ANNOTATION_FORMATS = {
    "jsonl": AnnotationFormat(
        "Factcheck JSON lines",
        "jsonl",
        JSON_LINES,
        lossless.write,
        "It holds every text, link, abstract, rated passage, answer, ruling and suggestion. "
        "Accounts, settings, drafts and papers that nothing cites stay behind. An import works the "
        "verdicts out again, and searches again for the claims that have no evidence.",
        kind=None,
        holds_answers=True,
    ),
    "beyond-belief-columns": AnnotationFormat(
        "Beyond Belief columns",
        "txt",
        TEXT,
        span_columns.write,
        f"{AGREED_ONLY} It has no place for URLs, the spaces between tokens, the “no paper” mark, "
        "or which fragments form one claim.",
    ),
    "beyond-belief-pairs": AnnotationFormat(
        "Beyond Belief pairs",
        "tsv",
        "text/tab-separated-values; charset=utf-8",
        pairs.write,
        f"{AGREED_ONLY} It has no place for the news sentence, the paper's URL, tabs, line breaks "
        "or the “contradicts” mark, which leaves a plain 2.",
        kind=Item.Kind.RATING,
    ),
    "brat": AnnotationFormat(
        "brat", "zip", "application/zip", brat.write, f"{AGREED_ONLY} Abstracts stay behind."
    ),
    "doccano": AnnotationFormat(
        "doccano",
        "jsonl",
        JSON_LINES,
        doccano.write,
        f"{AGREED_ONLY} Abstracts stay behind. doccano shows a claim's fragments as separate "
        "spans; the “fragments” key joins them again on import. Tick “Allow overlapping spans” "
        "when you create the doccano project, or it drops a link or claim that overlaps another.",
    ),
    "label-studio": AnnotationFormat(
        "Label Studio, claims",
        "json",
        JSON,
        label_studio_writing.write_spans,
        "It holds everyone's answers and the latest suggestion, but no abstracts, comments, "
        f"revisions or qualification answers. {LOSES_AUTHORS}",
        holds_answers=True,
    ),
    "label-studio-ratings": AnnotationFormat(
        "Label Studio, ratings",
        "json",
        JSON,
        label_studio_writing.write_ratings,
        "It holds everyone's ratings, but not the news sentence, the paper's URL, suggestions, "
        f"comments, revisions or qualification answers. {LOSES_AUTHORS}",
        kind=Item.Kind.RATING,
        holds_answers=True,
    ),
}
SENTENCE_FORMATS = {
    "jsonl": ("JSON lines", JSON_LINES, sentences.write_json_lines),
    "csv": ("CSV", "text/csv; charset=utf-8", sentences.write_csv),
}
FORMATS = {"sentences": list(SENTENCE_FORMATS), "annotations": list(ANNOTATION_FORMATS)}
SCOPES = {"all": "All that it can hold", "settled": "Settled", "reviewed": "Settled by a reviewer"}

WHY_UNSETTLED: dict[str, str] = {
    Item.State.WAITING: "their claim is only the model's",
    Item.State.OPEN: "they still need answers",
    Item.State.REVIEW: "they wait for a reviewer",
    Item.State.RETIRED: "their claim, abstract or article was replaced",
}


def export(project: Project, what: str, format: str, *, only: str = "all") -> Export:
    """`what` and `format` are from `FORMATS`, and `only` from `SCOPES`."""
    for given, choices in ((what, FORMATS), (format, FORMATS.get(what, ())), (only, SCOPES)):
        if given not in choices:
            raise UserError(f"{quoted(given)} is not one of {', '.join(choices)}. Choose one.")
    if what == "sentences":
        return _sentences(project, format, only)

    form, notes = ANNOTATION_FORMATS[format], Notes()
    notes.say(form.cannot_hold)
    wanted, count = _select(project, form, only, notes)
    if form.write is span_columns.write:
        left_out = _beyond_columns(project, wanted, notes)
        wanted, count = wanted & ~Q(pk__in=left_out), count - len(left_out)
    documents = loading.documents(project, wanted, with_answers=form.holds_answers)
    if form.kind == Item.Kind.SPANS:
        documents = map(_with_links_only, documents)
    name = "annotations" if format == "jsonl" else format
    return Export(
        f"{project.slug}-{name}.{form.suffix}",
        form.content_type,
        form.write(documents),
        [f"The export holds {counted(count, 'item')}.", *notes.lines()],
        count,
    )


def _with_links_only(document: Document) -> Document:
    """Whatever reads such a file would take any other citation's anchor for a link."""
    return replace(
        document, links=[it for it in document.links if it.origin == Citation.Origin.LINK]
    )


def _sentences(project: Project, format: str, only: str) -> Export:
    _, content_type, write = SENTENCE_FORMATS[format]
    articles = project.articles
    current = Sentence.objects.filter(article__in=articles.filter(replaced_by=None))
    current = current.filter(loading.OF_THE_TEXT)
    wanted = Q()
    if only != "all":
        settled = Item.objects.filter(sentence=OuterRef("pk"), state=Item.State.SETTLED)
        wanted = Q(Exists(settled.filter(basis=Basis.REVIEWER) if only == "reviewed" else settled))
    count = current.filter(wanted).count()
    notes = Notes()
    notes.say(f"The export holds {counted(count, 'sentence')}, with any links to research.")
    notes.say("It has no place for claims, answers or abstracts. Export annotations for those.")
    notes.count(
        "Articles left out because a newer version took their place",
        times=articles.exclude(replaced_by=None).count(),
    )
    if wanted:
        whose = "a reviewer has" if only == "reviewed" else "people have"
        notes.count(
            f"Sentences left out because {whose} settled none of their items",
            times=current.count() - count,
        )
    chunks = write(loading.sentences(project, wanted))
    return Export(f"{project.slug}-sentences.{format}", content_type, chunks, notes.lines(), count)


def _select(project: Project, form: AnnotationFormat, only: str, notes: Notes) -> tuple[Q, int]:
    """A filter for the items to export, and their number. Notes how many are not, and why."""
    # Only the project's own format has a place for a claim that belongs to no link.
    unlinked = Q(kind=Item.Kind.SPANS) & ~Q(citation__origin=Citation.Origin.LINK)
    held = ~unlinked if form.kind == Item.Kind.SPANS else Q()
    if held:
        notes.count(
            "Items left out because this format holds only the claims of links",
            times=project.items.filter(unlinked).count(),
        )
    groups = project.items.filter(held).values("kind", "state", "basis", "dispute")
    wanted, total = Q(pk__in=[]), 0
    for group in groups.annotate(count=Count("pk")).order_by("kind", "state", "basis", "dispute"):
        standing: dict[str, Any] = dict(group)
        count = standing.pop("count")
        if reason := _why_left_out(form, only, **standing):
            notes.count(f"Items left out because {reason}", times=count)
        else:
            wanted, total = wanted | Q(**standing), total + count
            if standing["state"] == Item.State.REVIEW and not form.holds_answers:
                notes.count(AGREED_BUT_IN_REVIEW, times=count)
    return wanted & held, total


def _why_left_out(
    form: AnnotationFormat, only: str, kind: str, state: str, basis: str, dispute: str
) -> str:
    if form.kind and kind != form.kind:
        return f"this format holds no {'ratings' if kind == Item.Kind.RATING else 'claim spans'}"
    if only == "reviewed" and state == Item.State.SETTLED and basis != Basis.REVIEWER:
        return "no reviewer has answered them"
    is_asked = state in (Item.State.OPEN, Item.State.REVIEW)
    # Raters who agree on middling scores have given an answer, though a reviewer will see it.
    is_agreed = state == Item.State.REVIEW and dispute == Item.Dispute.UNCERTAIN
    if only == "all" and (not form.kind or (form.holds_answers and is_asked) or is_agreed):
        return ""
    return WHY_UNSETTLED.get(state, "")


def _beyond_columns(project: Project, wanted: Q, notes: Notes) -> list[int]:
    """The items whose claims one column of tags over one sentence cannot show."""
    left_out = []
    rows = project.items.filter(wanted).values_list("pk", "sentence", "resolution")
    for pk, sentence_id, resolution in rows.iterator():
        claims = resolution["claims"] if resolution else []
        spans = sorted(fragment for claim in claims for fragment in claim["fragments"])
        if any(claim["sentence"] != sentence_id for claim in claims):
            notes.count("Items left out because a claim lies in a neighbouring sentence")
        elif any(left[1] > right[0] for left, right in pairwise(spans)):
            notes.count("Items left out because their claims overlap")
        else:
            continue
        left_out.append(pk)
    return left_out

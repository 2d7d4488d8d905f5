"""A stored paper, laid out for its page."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Exists, OuterRef, Q, QuerySet

from corpus.models import Citation, FullText, Paper, Passage, Project


@dataclass(frozen=True)
class Paragraph:
    """A paragraph, or as much of one as is on a page, with what stands above it."""

    passages: list[Passage]
    new_page: int | None
    # Each with the rank of its HTML tag.
    headings: list[tuple[int, str]]
    # Of the table or figure that starts here.
    label: str


def papers_of(project: Project | int) -> QuerySet[Paper]:
    """Those that the project holds or cites."""
    cited = Citation.objects.filter(paper=OuterRef("pk"), sentence__article__project=project)
    attached = FullText.objects.filter(paper=OuterRef("pk"), project=project)
    shared = Q(project=None) & (Q(Exists(cited)) | Q(Exists(attached)))
    return Paper.objects.filter(Q(project=project) | shared)


def paragraphs_of(passages: Iterable[Passage], rank: int = 2) -> Iterator[Paragraph]:
    page, path, last_section = None, [""], ""
    for _, run in groupby(passages, lambda each: (each.paragraph, each.page, each.section)):
        together = list(run)
        first, headings, label = together[0], [], ""
        names = first.section.split(": ")
        if first.kind == Passage.Kind.TEXT:
            headings = [
                (min(rank + depth, 4), name)
                for depth, name in enumerate(names)
                if name and names[: depth + 1] != path[: depth + 1]
            ]
            path = names
        elif first.section != last_section and names != path:
            label = names[-1]
        yield Paragraph(together, first.page if first.page != page else None, headings, label)
        page, last_section = first.page, first.section

"""Print the figures on references in docs/quality.md, from the reference lists of JATS papers."""

import argparse
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import django
from lxml import etree

from benchmarks.shelf import print_table
from corpus.drafts import PaperDraft


def names(paper: PaperDraft, shape: str, between: str = ", ", dot: str = ".") -> str:
    def written(author: str) -> str:
        family, _, given = author.partition(", ")
        initials = "".join(letter + dot for letter in given if letter.isupper())
        return shape.format(family=family, initials=initials).strip(", ")

    return between.join(map(written, paper.authors[:3])) + " et al" * (len(paper.authors) > 3)


def vancouver(paper: PaperDraft) -> str:
    authors = names(paper, "{family} {initials}", dot="")
    return f"{authors}. {paper.title}. {paper.journal}. {paper.year};12:34-56."


def apa(paper: PaperDraft) -> str:
    authors = names(paper, "{family}, {initials}")
    return f"{authors} ({paper.year}). {paper.title}. {paper.journal}, 12(3), 34-56."


def harvard(paper: PaperDraft) -> str:
    authors = names(paper, "{family}, {initials}", " and ")
    return f"{authors} ({paper.year}) ‘{paper.title}’, {paper.journal}, 12(3), pp. 34–56."


def ieee(paper: PaperDraft) -> str:
    authors = names(paper, "{initials} {family}")
    return f"{authors}, “{paper.title},” {paper.journal}, vol. 12, pp. 34–56, {paper.year}."


STYLES = {"Vancouver": vancouver, "APA": apa, "Harvard": harvard, "IEEE": ieee}


def listed_papers(file: Path) -> Iterator[PaperDraft]:
    def text(element: etree._Element, name: str) -> str:
        return str(element.xpath(f"normalize-space(.//{name})"))

    for entry in etree.parse(file, etree.XMLParser(resolve_entities=False)).iter("ref"):
        title, year = text(entry, "article-title").rstrip("."), text(entry, "year")[:4]
        authors = [f"{text(it, 'surname')}, {text(it, 'given-names')}" for it in entry.iter("name")]
        if title and year.isdigit() and authors:
            journal = text(entry, "source")
            yield PaperDraft(title=title, authors=tuple(authors), journal=journal, year=int(year))


def nearest(paper: PaperDraft, others: Sequence[PaperDraft]) -> PaperDraft:
    def likeness(other: PaperDraft) -> float:
        one, two = (set(re.findall(r"\w+", each.title.lower())) for each in (paper, other))
        return len(one & two) / len(one | two)

    return max(others, key=likeness)


def counts(papers: Sequence[PaperDraft], style: Callable[[PaperDraft], str]) -> list[int]:
    from corpus.matching.closeness import closest, has_another_title
    from corpus.reading.works import read_work

    outcomes = []
    for paper in papers:
        reference, others = style(paper), [each for each in papers if each is not paper]
        outcomes.append(
            (
                closest(read_work(reference), papers) == [paper],
                bool(closest(read_work(reference), others)),
                has_another_title(reference, paper.title),
                has_another_title(reference, nearest(paper, others).title),
            )
        )
    return [sum(column) for column in zip(*outcomes, strict=True)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="papers as JATS")
    files = parser.parse_args().files
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "factcheck_site.settings")
    django.setup()
    lists = [list({it.title.lower(): it for it in listed_papers(file)}.values()) for file in files]
    lists = [papers for papers in lists if len(papers) > 1]
    print(f"{sum(map(len, lists))} references in {len(lists)} lists\n")
    print_table(
        ["Style", "Matched", "Another taken", "Own DOI flagged", "Nearest title’s DOI flagged"],
        [
            [name, *map(sum, zip(*(counts(papers, style) for papers in lists), strict=True))]
            for name, style in STYLES.items()
        ],
    )

"""Print how many of the sample stories' sentences are tied to the paper that they report."""

import argparse
import json
import os
from collections import Counter, defaultdict
from pathlib import Path

import django

from benchmarks.shelf import print_table
from ml.progress import ignore_progress

LABELS = Path(__file__).parent / "labels" / "story.json"
# By the position of a sentence, the keys of papers.
Papers = dict[int, set[str]]


def check(story: Path, scope: str) -> tuple[Papers, Papers]:
    """The papers that each sentence cites, and those against which its claims are checked."""
    from corpus.models import Citation
    from corpus.reading import read_article
    from verification.pipeline.scratch import check_now, scratch_project
    from verification.reports.article import verdicts_of

    cited: Papers = defaultdict(set)
    checked: Papers = defaultdict(set)
    with scratch_project() as project:
        draft = read_article(story.read_bytes(), name=story.name)
        article = check_now(project, draft, scope, ignore_progress)
        citations = Citation.objects.filter(sentence__article=article)
        for citation in citations.exclude(origin=Citation.Origin.STORY):
            cited[citation.sentence.position].add(citation.key)
        for verdict in verdicts_of(article):
            if verdict.claim and verdict.citation and verdict.citation.key:
                checked[verdict.sentence.position].add(verdict.citation.key)
    return cited, checked


def tally(labels: dict[str, list[int]], cited: Papers, checked: Papers) -> Counter[str]:
    reported: Papers = defaultdict(set)
    for citing, positions in labels.items():
        for position in positions:
            reported[position] |= cited.get(int(citing), set())
    right = {at for at, papers in checked.items() if papers & reported.get(at, set())}
    unlinked = reported.keys() - cited.keys()
    return Counter(
        reported=len(reported),
        right=len(right),
        unlinked=len(unlinked),
        unlinked_right=len(unlinked & right),
        checked=len(checked),
        wrong=len((checked.keys() & reported.keys()) - right),
        none=len(checked.keys() - reported.keys()),
    )


def figures(counts: Counter[str]) -> list[str]:
    shares = [
        (counts["right"], counts["reported"]),
        (counts["unlinked_right"], counts["unlinked"]),
        (counts["wrong"], counts["checked"]),
        (counts["none"], counts["checked"]),
    ]
    return [f"{part} of {whole} ({part / whole:.0%})" if whole else "" for part, whole in shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", type=Path, help="the folder of sample news pages")
    folder = parser.parse_args().stories

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "factcheck_site.settings")
    django.setup()
    from django.conf import settings

    from jobs.database import prepare_database

    settings.OFFLINE = True
    prepare_database()
    labels = json.loads(LABELS.read_text())
    header = ["Right paper", "Of those with no link", "Wrong paper", "Report none"]
    for scope in ("story", "cited"):
        rows, totals = [], {half: Counter[str]() for half in ("development", "held_out")}
        for half, total in totals.items():
            for name, listed in labels[half].items():
                counts = tally(listed, *check(folder / name, scope))
                total.update(counts)
                rows.append([name, *figures(counts)])
        totals["all"] = sum(totals.values(), Counter[str]())
        rows += [[half, *figures(total)] for half, total in totals.items()]
        print_table([f"Scope `{scope}`", *header], rows)


if __name__ == "__main__":
    main()

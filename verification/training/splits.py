"""Which of a project's answers are trained on, and which are held out.

The split follows a hash of the paper, so every claim about one paper lands on the same side,
and nothing moves as answers accumulate.
"""

import hashlib
from collections import defaultdict

from corpus.bulk import batches
from corpus.links import id_keys
from corpus.models import Citation, Project
from verification.models import Placement

TRAIN, DEV, TEST = "train", "dev", "test"
DEV_PERCENT = TEST_PERCENT = 15
IDENTIFIERS = ("doi", "pmid", "pmcid")


def split_of(key: str) -> str:
    bucket = int(hashlib.sha256(key.encode()).hexdigest(), 16) % 100
    return TEST if bucket < TEST_PERCENT else DEV if bucket < TEST_PERCENT + DEV_PERCENT else TRAIN


def place_citations(project: Project) -> dict[int, str]:
    """Put each citation on its paper's side. Returns the name of its paper, by its id.

    Links that were placed apart may turn out to lead to one paper. They all join the least guarded
    of their sides, since a model may have learnt from it already.
    """
    stored = Placement.objects.filter(citation__sentence__article__project=project)
    placed = dict(stored.values_list("citation", "split"))
    papers = _papers_cited(project)
    taken = {(paper, placed[pk]) for pk, paper in papers.items() if pk in placed}
    changes = defaultdict(list)
    for pk, paper in papers.items():
        sides = (split for split in (TRAIN, DEV, TEST) if (paper, split) in taken)
        if (split := next(sides, None) or split_of(paper)) != placed.get(pk):
            changes[split].append(pk)
    for split, ids in changes.items():
        new = [Placement(citation_id=pk, split=split) for pk in ids if pk not in placed]
        Placement.objects.bulk_create(new, batch_size=1000, ignore_conflicts=True)
        for moved in batches(pk for pk in ids if pk in placed):
            Placement.objects.filter(citation__in=moved).update(split=split)
    return papers


def _papers_cited(project: Project) -> dict[int, str]:
    """Citations that share an identifier, a link or a record get one name."""
    rows = Citation.objects.filter(sentence__article__project=project).values_list(
        "pk", "url", "key", "paper", "sentence__text", *(f"paper__{it}" for it in IDENTIFIERS)
    )
    names = {}
    for pk, url, key, paper_id, text, *values in rows.iterator():
        ids = dict(zip(IDENTIFIERS, values, strict=True))
        known = [*values, url, *id_keys(ids), key, paper_id and f"paper:{paper_id}"]
        names[pk] = [name for name in known if name] or [text]
    papers, paper_of = {}, dict[str, str]()
    # Those with the most names come first, so that they tie the others together.
    for pk, own in sorted(names.items(), key=lambda it: -len(it[1])):
        papers[pk] = next((paper_of[name] for name in own if name in paper_of), own[0])
        paper_of |= {name: papers[pk] for name in own if name not in paper_of}
    return papers

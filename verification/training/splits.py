"""Which of a project's answers are trained on, and which are held out.

The split follows a hash of the paper, so every claim about one paper lands on the same side,
and nothing moves as answers accumulate.
"""

import hashlib

from corpus.models import Citation, Project
from verification.models import Placement

TRAIN, DEV, TEST = "train", "dev", "test"
DEV_PERCENT = TEST_PERCENT = 15


def split_of(key: str) -> str:
    bucket = int(hashlib.sha256(key.encode()).hexdigest(), 16) % 100
    return TEST if bucket < TEST_PERCENT else DEV if bucket < TEST_PERCENT + DEV_PERCENT else TRAIN


def place_citations(project: Project) -> None:
    unplaced = Citation.objects.filter(sentence__article__project=project, placement=None)
    Placement.objects.bulk_create(
        [
            Placement(citation=citation, split=split_of(_paper_key(citation)))
            for citation in unplaced.select_related("paper", "sentence").iterator()
        ],
        batch_size=1000,
        ignore_conflicts=True,
    )


def _paper_key(citation: Citation) -> str:
    paper = citation.paper
    identifier = paper and (paper.doi or paper.pmid or paper.pmcid)
    # All of a story's sentences about a paper that has no name must still fall on one side.
    is_story = citation.origin == Citation.Origin.STORY
    unnamed = f"paper:{citation.paper_id}" if is_story else citation.sentence.text
    return identifier or citation.url or unnamed

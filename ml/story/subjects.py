"""Finding the study that a story is about, among those that it cites."""

from collections.abc import Sequence

from ml.story.records import Source
from ml.story.topics import Topic, content_of
from ml.story.wording import IS_NEW, LISTS, NAMES_VENUE, Wording

# A news story names its study within so many sentences.
OPENING = 8
# It says what its news is within so many.
LEAD = 5
# A text that cites more papers than this, and opens with no study, is about none of them.
MOST_PAPERS = 2


def subjects_of(
    wordings: Sequence[Wording], sources: Sequence[Source], topics: Sequence[Topic]
) -> list[int]:
    """Those that it is said to be about, else the one that it presents as its news, if any."""
    said = [number for number, source in enumerate(sources) if source.is_subject]
    if any(sources[number].is_known for number in said):
        return said
    headline = content_of(" ".join(it.line.text for it in wordings if it.line.is_headline))
    billing: dict[int, int] = {}
    for wording in wordings:
        for source in wording.line.cites:
            billing[source] = max(billing.get(source, -9), _billing(wording))
    if not billing or any(it.line.is_headline and it.has(LISTS) for it in wordings):
        return said
    # Of equals, the first.
    best = max(billing, key=lambda it: billing[it] + min(topics[it].shared(headline), 4) / 3)
    opens_with_study = any(it.credits_study and not it.is_other_work for it in wordings[:OPENING])
    if billing[best] <= 0:
        # A lone link is the study that the story opens with, unless another has a venue.
        has_unlinked = said or any(it.has(NAMES_VENUE) and not it.line.cites for it in wordings)
        is_news = opens_with_study and list(billing.values()) == [0] and not has_unlinked
    else:
        # A feature presents several studies, and neither opens with one nor calls one new.
        is_news = opens_with_study or billing[best] > 2 or len(billing) <= MOST_PAPERS
    return [best] if is_news else said


def _billing(wording: Wording) -> int:
    """How much a citing sentence presents its paper as the story's news."""
    if wording.is_other_work:
        return -1
    return wording.credits_study + wording.has(NAMES_VENUE) + 2 * wording.has(IS_NEW)

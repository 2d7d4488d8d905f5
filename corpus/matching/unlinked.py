"""The citations that a story makes with no link, ready to be stored beside its links."""

import re
from collections.abc import Collection, Iterator, Sequence

from corpus.drafts import ReferenceDraft, SentenceDraft
from corpus.links import link_key
from corpus.matching.mentions import Kind, find_mention
from corpus.matching.references import MENTIONED
from corpus.models import Citation, Sentence
from corpus.reading.works import read_work
from corpus.text import storable

# A study's link may come so many sentences after the one that brings it in.
LINK_WITHIN = 3

_GOES_ON = re.compile(
    r"\b(?:(?:the|this|their|its) (?:\w+ )?(?:study|research|paper|trial|analysis|review|findings"
    r"|results|work|team|authors|researchers|scientists)|published)\b",
    re.IGNORECASE,
)


def with_references(
    links: Sequence[Citation], sentence_id: int, draft: SentenceDraft, cited: Collection[str]
) -> list[Citation]:
    """A sentence's links, each with its entry's words, and then its references that have none.

    `cited` holds the addresses that lead to research.
    """
    citations = list(links)
    for reference in dict.fromkeys(draft.references):
        if reference.url in cited and (own := [it for it in links if it.url == reference.url]):
            for link in own:
                link.reference = link.reference or storable(reference.text)
        elif reference.url in cited or _may_be_paper(reference, draft):
            citations.append(_citation(sentence_id, reference, cited))
    return citations


def mentions_in(sentences: Sequence[Sentence], citing: Collection[int]) -> Iterator[Citation]:
    """The studies that a story mentions and does not cite. `citing` holds the ids that cite one."""
    has_study = bool(citing)
    is_before_all = True
    for at, sentence in enumerate(sentences):
        is_before_all &= sentence.pk not in citing
        if sentence.kind != Sentence.Kind.BODY or sentence.pk in citing:
            continue
        mention = find_mention(sentence.text)
        if mention is None or (mention.goes_on and has_study):
            continue
        # A lead brings in the study that the story links further down.
        is_lead = mention.kind is Kind.INTRODUCED and has_study and is_before_all
        if not (is_lead or _is_linked_ahead(sentences[at + 1 : at + 1 + LINK_WITHIN], citing)):
            has_study = True
            yield Citation(
                sentence_id=sentence.pk,
                start=mention.start,
                end=mention.end,
                origin=Citation.Origin.MENTION,
                state=Citation.State.NOT_FOUND,
                problem=MENTIONED,
            )
            is_before_all = False


def _is_linked_ahead(following: Sequence[Sentence], citing: Collection[int]) -> bool:
    for sentence in following:
        mention = find_mention(sentence.text)
        if mention and not mention.goes_on:
            return False
        if sentence.pk in citing and sentence.kind == Sentence.Kind.BODY:
            return bool(_GOES_ON.search(sentence.text))
    return False


def _may_be_paper(reference: ReferenceDraft, draft: SentenceDraft) -> bool:
    """An entry that links to some other page is listed among the other links already."""
    if not any(link.url == reference.url for link in draft.links):
        return True
    work = read_work(reference.text)
    return work.is_bare or work.has_others or bool(re.search(r"\b[A-Z]{1,2}\b", work.first_author))


def _citation(sentence_id: int, reference: ReferenceDraft, cited: Collection[str]) -> Citation:
    url = storable(reference.url) if reference.url in cited else ""
    text = reference.text
    if reference.url and not url and reference.url not in text:
        text = f"{text} {reference.url}"
    return Citation(
        sentence_id=sentence_id,
        start=reference.start,
        end=reference.end,
        origin=Citation.Origin.REFERENCE,
        reference=storable(text),
        url=url,
        key=link_key(url) if url else "",
    )

"""Where reviewers placed a story's sentences, which no answer implies."""

from collections.abc import Sequence

from annotations.interchange.storing.citations import StoredLink
from annotations.interchange.storing.texts import StoredText
from annotations.items.sync import sync_citations
from corpus.bulk import batches
from corpus.models import Citation, Sentence


def store_placings(texts: Sequence[StoredText], links: Sequence[StoredLink]) -> None:
    """A sentence that is tied to a paper here already, or by a reviewer to none, stays so."""
    withdrawn = {link.citation.pk for link in links if link.is_new and link.record.is_withdrawn}
    added = [it for it in links if it.is_new and it.record.origin == Citation.Origin.STORY]
    for batch in batches(link for link in added if not link.text.is_new):
        rows = Citation.objects.filter(
            sentence__in=[link.citation.sentence_id for link in batch],
            origin=Citation.Origin.STORY,
            is_withdrawn=False,
        ).exclude(pk__in=[link.citation.pk for link in batch])
        tied = set(rows.values_list("sentence", flat=True))
        for link in batch:
            sentence = link.text.sentences[link.record.sentence]
            if sentence.pk in tied or sentence.is_placed_by_reviewer:
                withdrawn.add(link.citation.pk)
    for ids in batches(withdrawn):
        Citation.objects.filter(pk__in=ids).update(is_withdrawn=True)
        sync_citations(ids)
    placed = (text.sentence_id(n) for text in texts if text.is_new for n in text.document.placed)
    for ids in batches(placed):
        Sentence.objects.filter(pk__in=ids).update(is_placed_by_reviewer=True)

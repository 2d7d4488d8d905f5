"""Keeping a claim in the way when a story's next version only takes its source from it."""

from annotations.models import Verdict
from annotations.revisions.pairing import pair_versions, reworded
from corpus.bulk import insert
from corpus.models import Article, Citation, Sentence

LOST = "An earlier version gave a source for this sentence, and this one gives none."

_VOUCHED_FOR_NOTHING = (Verdict.Reason.NO_CLAIM, Verdict.Reason.NO_PAPER)


def mark_lost_sources(earlier: Article, article: Article) -> None:
    """Make a mention of each such sentence, which is then unchecked. The caller syncs them.

    Else a story would become ready because its writer deleted a link, a footnote or a comment.
    """
    citations = list(Citation.objects.filter(sentence__article=article))
    doubted = _doubted_sentences(earlier, still_cited={each.key for each in citations})
    if not doubted:
        return
    pairing = pair_versions(earlier, article)
    was = pairing.same | reworded(pairing)
    citing = {each.sentence_id for each in citations if each.origin != Citation.Origin.ABOUT}
    insert(
        _mention(sentence)
        for sentence in pairing.later
        if sentence.pk in was and was[sentence.pk].pk in doubted
        if sentence.pk not in citing and not sentence.is_placed_by_reviewer
    )


def _doubted_sentences(earlier: Article, still_cited: set[str]) -> set[int]:
    """The ids of those with a source whose claim was neither cleared nor accepted."""
    verdicts = Verdict.objects.filter(sentence__article=earlier, is_final=True, is_accepted=False)
    doubted = set()
    for verdict in verdicts.exclude(reason__in=_VOUCHED_FOR_NOTHING).select_related("citation"):
        source = verdict.citation
        if source is None or (verdict.label == Verdict.Label.SUPPORTED and not verdict.is_warned):
            continue
        if source.origin == Citation.Origin.STORY and source.key in still_cited:
            continue
        if source.origin != Citation.Origin.MENTION or source.chosen_by or source.problem == LOST:
            doubted.add(source.sentence_id)
    return doubted


def _mention(sentence: Sentence) -> Citation:
    return Citation(
        sentence=sentence,
        start=0,
        end=len(sentence.text),
        origin=Citation.Origin.MENTION,
        state=Citation.State.NOT_FOUND,
        problem=LOST,
    )

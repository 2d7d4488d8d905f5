"""Which sentences and citations of two versions are the same."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from corpus.models import Article, Citation, Sentence
from ml.judging.assertion import refers_back
from ml.stems import stems

# An editor curls quotes by itself. Each character becomes one other, so offsets hold.
PLAIN = str.maketrans("‘’“”\N{NO-BREAK SPACE}", "''\"\" ")
# Of their words, the share that two sentences have in common if one is the other reworded.
REWORDED_FROM = 0.4
SAME_LINK_ADDS = 0.35
# A word that more sentences have tells nothing, and would make the search quadratic.
MOST_SENTENCES_WITH_A_WORD = 50


@dataclass(frozen=True)
class Pairing:
    earlier: list[Sentence]
    later: list[Sentence]
    # By a later sentence's id, the earlier one that has the same words.
    same: dict[int, Sentence]
    # Those of them that follow other words than they did,
    moved: set[int] = field(default_factory=set)
    # and those that refer back to such words, and so may mean something else now.
    unsettled: set[int] = field(default_factory=set)


def pair_versions(earlier: Article, later: Article) -> Pairing:
    old, new = (list(it.sentences.exclude(kind=Sentence.Kind.REFERENCE)) for it in (earlier, later))
    before = _sentences_before(old) | _sentences_before(new)
    pairing = Pairing(old, new, _with_same_words(old, new, before))
    for sentence in new:
        was, previous = pairing.same.get(sentence.pk), before.get(sentence.pk)
        if was is None:
            continue
        is_disturbed = before.get(was.pk) != (previous and pairing.same.get(previous.pk, previous))
        if is_disturbed:
            pairing.moved.add(sentence.pk)
        elif previous:
            # It may refer to the last sentence but one, or to one that refers back in its turn.
            reaches = previous.pk in pairing.moved and previous.paragraph == sentence.paragraph
            is_disturbed = reaches or previous.pk in pairing.unsettled
        if is_disturbed and any(_leans(it, before.get(it.pk)) for it in (was, sentence)):
            pairing.unsettled.add(sentence.pk)
    return pairing


def reworded(pairing: Pairing) -> dict[int, Sentence]:
    """By a changed sentence's id, the earlier one most like it."""
    links = _link_keys({it.article_id for it in (*pairing.earlier, *pairing.later)})
    kept = {sentence.pk for sentence in pairing.same.values()}
    old = {it.pk: it for it in pairing.earlier if it.pk not in kept}
    new = [it for it in pairing.later if it.pk not in pairing.same]
    words = {it.pk: stems(it.text) for it in (*old.values(), *new)}
    holders = defaultdict(list)
    for pk in old:
        for term in words[pk] | links[pk]:
            holders[term].append(pk)
    scored = []
    for pk in (it.pk for it in new):
        found = (holders[term] for term in words[pk] | links[pk])
        near = Counter(it for ids in found if len(ids) <= MOST_SENTENCES_WITH_A_WORD for it in ids)
        for other, _ in near.most_common(MOST_SENTENCES_WITH_A_WORD):
            bonus = SAME_LINK_ADDS * bool(links[pk] & links[other])
            scored.append((likeness(words[pk], words[other]) + bonus, pk, other))
    pairs: dict[int, Sentence] = {}
    for score, pk, other in sorted(scored, reverse=True):
        if score >= REWORDED_FROM and pk not in pairs and other in old:
            pairs[pk] = old.pop(other)
    return pairs


def likeness(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def has_same_paper(earlier: Citation | None, later: Citation | None) -> bool:
    """Two claims that cite nothing count as having the same."""
    if earlier is None or later is None:
        return earlier is later
    if earlier.paper_id:
        return earlier.paper_id == later.paper_id
    return (earlier.key, earlier.reference) == (later.key, later.reference)


def is_same_citation(earlier: Citation | None, later: Citation | None) -> bool:
    """For sentences with the same words. A link on other words may vouch for another claim."""
    if earlier is None or later is None:
        return earlier is later
    overlaps = earlier.start < later.end and later.start < earlier.end
    return overlaps and earlier.origin == later.origin and has_same_paper(earlier, later)


def _link_keys(article_ids: set[int]) -> dict[int, set[str]]:
    keys = defaultdict(set)
    cited = Citation.objects.written().filter(sentence__article__in=article_ids).exclude(key="")
    for sentence_id, key in cited.values_list("sentence", "key"):
        keys[sentence_id].add(key)
    return keys


def _sentences_before(sentences: Sequence[Sentence]) -> dict[int, Sentence]:
    """A title is left out, since it is added only when the story's papers are known."""
    text = (it for it in sentences if it.kind != Sentence.Kind.TITLE)
    return {sentence.pk: before for before, sentence in pairwise(text)}


def _with_same_words(
    old: Sequence[Sentence], new: Sequence[Sentence], before: dict[int, Sentence]
) -> dict[int, Sentence]:
    """A sentence that is said twice goes to the one that follows the same words, else in order."""
    plain = {it.pk: it.text.translate(PLAIN) for it in (*old, *new)}
    placed = {pk: (text, pk in before and plain[before[pk].pk]) for pk, text in plain.items()}
    same: dict[int, Sentence] = {}
    for keys in (placed, plain):
        taken, free = set(same.values()), defaultdict(list)
        for sentence in reversed(old):
            if sentence not in taken:
                free[keys[sentence.pk]].append(sentence)
        for sentence in new:
            if sentence.pk not in same and (alike := free[keys[sentence.pk]]):
                same[sentence.pk] = alike.pop()
    return same


def _leans(sentence: Sentence, before: Sentence | None) -> bool:
    if before is None or sentence.kind != Sentence.Kind.BODY:
        return False
    is_subheading = before.kind == Sentence.Kind.HEADING and before.position > 0
    return is_subheading or refers_back(sentence.text, before.text)

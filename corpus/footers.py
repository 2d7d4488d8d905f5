"""The papers that a story names in its footer, as in “Journal reference: …”. It is about them."""

import re
from collections.abc import Iterator, Sequence

from corpus.bulk import insert
from corpus.citations import OUTCOME, announce
from corpus.models import WITH_STORY, Article, Citation, Sentence

Kind = Sentence.Kind

_NAMES_THE_STUDY = re.compile(
    r"(?:journal references?|more information|reference|citation|original (?:paper|study)|paper)"
    r" ?(?::|\.?$)",
    re.IGNORECASE,
)
_NAMES_OTHER_WORK = re.compile(r"further reading|resources", re.IGNORECASE)
# A longer list is the story's background, whatever its label.
MOST_UNDER_LABEL = 5
MOST_IN_OTHER_LIST = 2


def note_footer_papers(articles: Sequence[Article]) -> None:
    """Add their footers' papers to `about`. Call it once, when whole stories are first wanted."""
    stories = [each for each in articles if each.claims in WITH_STORY]
    entries = Citation.objects.filter(sentence__article__in=stories, sentence__kind=Kind.REFERENCE)
    with_entries = set(entries.values_list("sentence__article", flat=True))
    new = [
        about_copy(link, link.sentence)
        for article in stories
        if article.pk in with_entries
        for link in _footer_links(list(article.sentences.prefetch_related("citations")))
    ]
    announce(each.pk for each in insert(new))


def about_copy(citation: Citation, sentence: Sentence) -> Citation:
    """An unsaved one, which says that the sentence's story is about the citation's paper."""
    names = ("url", "key", "reference", "chosen_by", *OUTCOME)
    kept = {name: getattr(citation, name) for name in names}
    whole = {"start": 0, "end": len(sentence.text)}
    return Citation(sentence=sentence, origin=Citation.Origin.ABOUT, **whole, **kept)


def _footer_links(sentences: Sequence[Sentence]) -> list[Citation]:
    entries = list(_entries(sentences))
    named = [link for label, link in entries if _NAMES_THE_STUDY.match(label)]
    if named:
        return named if len(named) <= MOST_UNDER_LABEL else []
    in_text = [it for s in sentences if s.kind != Kind.REFERENCE for it in s.citations.all()]
    # An entry with no link has its citation where the text cites it, and none in the list.
    listed = " ".join(each.text for each in sentences if each.kind == Kind.REFERENCE)
    unlinked = {it.reference for it in in_text if it.reference and not it.url}
    if len(entries) + sum(each in listed for each in unlinked) > MOST_IN_OTHER_LIST:
        return []
    cited = {it.key for it in in_text}
    return [
        link
        for label, link in entries
        if not (link.key and link.key in cited)
        and not _NAMES_OTHER_WORK.match(label)
        # Higher up, “Source: …” belongs to a chart.
        and 2 * link.sentence.position >= len(sentences) - 1
    ]


def _entries(sentences: Sequence[Sentence]) -> Iterator[tuple[str, Citation]]:
    """The first link of each reference to a new paper, with the words that introduce it."""
    label, seen = "", set()
    for sentence in sentences:
        if sentence.kind != Kind.REFERENCE:
            label = sentence.text if sentence.kind == Kind.HEADING else ""
            continue
        if _NAMES_THE_STUDY.match(sentence.text) or _NAMES_OTHER_WORK.match(sentence.text):
            label = sentence.text
        links = sorted(sentence.citations.all(), key=lambda link: link.key.startswith("url:"))
        if links and (name := links[0].key or links[0].reference) not in seen:
            seen.add(name)
            yield label, links[0]

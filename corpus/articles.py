"""Storing articles: each once, a changed one as a new version, its research links as citations."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from corpus.bulk import batches, insert
from corpus.citations import announce, match_stored
from corpus.domains import research_domains
from corpus.drafts import ArticleDraft, Link, SentenceDraft
from corpus.footers import note_footer_papers
from corpus.links import leads_to_research, link_key, url_key
from corpus.matching.unlinked import mentions_in, with_references
from corpus.models import Article, CheckRequest, Citation, OtherLinkKey, Project, Scope, Sentence
from corpus.papers import find_papers
from corpus.resolution import resolve_project
from corpus.scopes import want_detection, want_placing, widen
from corpus.text import digest_of, storable
from corpus.versions import newest_version, replace_version, version_before
from corpus.word_files import keep_word_file
from jobs.errors import OutdatedError, UserError

# Fewer sentences than this cannot show that two articles with one title are the same story.
MIN_SENTENCES_TO_COMPARE = 3


@transaction.atomic
def store_article(
    project: Project,
    draft: ArticleDraft,
    *,
    added_by: User | None = None,
    every_link_cites: bool = False,
    claims: str = "",
    replaces: Article | None = None,
) -> tuple[Article, bool]:
    """The stored article, and whether it is new. `claims` overrides the project's scope.

    `replaces` is any version of the story that this is a new version of. Without it, the address
    or the title tells.
    """
    if replaces:
        take_turn(project)
        replaces = newest_version(Article.objects.get(pk=replaces.pk))
    store = partial(_store_batch, project, [draft], added_by, every_link_cites, claims)
    [(article, is_new)] = store(replaces)
    if article.replaced_by_id and (replaces or article.story == _story(draft)):
        # The story was changed back. The earlier copy gives up its digest to the new version.
        article.digest = digest_of([article.digest, article.pk])
        article.save(update_fields=["digest"])
        [(article, is_new)] = store(replaces or newest_version(article))
    elif replaces and article != replaces and not is_new:
        article = declare_version(article, replaces)
    if claims:
        widen(article, claims)
    if added_by and not project.is_demo:
        CheckRequest.objects.get_or_create(article=article, user=added_by)
    return article, is_new


@transaction.atomic
def declare_version(article: Article, earlier: Article) -> Article:
    """Make a stored article the new version of another story. Saying so twice does it once."""
    take_turn(article.project)
    article, earlier = (Article.objects.get(pk=each.pk) for each in (article, earlier))
    if earlier.replaced_by_id == article.pk:
        return article
    if article.replaced_by_id or version_before(article):
        raise UserError(f"“{article}” has other versions already, so it cannot join another story.")
    if earlier.replaced_by_id:
        raise OutdatedError(f"“{earlier}” has a newer version by now. Choose that one.")
    if earlier.pk >= article.pk:
        raise UserError(f"“{article}” can replace only a story that was added before it.")
    replace_version(earlier, article)
    return article


def store_articles(
    project: Project,
    drafts: Iterable[ArticleDraft],
    *,
    added_by: User | None = None,
    every_link_cites: bool = False,
) -> list[tuple[Article, bool]]:
    """`store_article` for each draft, in order. Each batch commits, unless the caller is atomic.

    A replaced version stays replaced, so that repeating an import adds nothing.
    """
    return [
        stored
        for batch in batches(drafts, 200)
        for stored in _store_batch(project, batch, added_by, every_link_cites)
    ]


@transaction.atomic
def cite_link(sentence: Sentence, start: int, end: int, url: str) -> Citation:
    """Make a citation of one of the sentence's other links. Doing so twice gives the same one."""
    locked = Sentence.objects.select_for_update().get(pk=sentence.pk)
    if (
        existing := locked.citations.written()
        .filter(start=start, end=end, url=storable(url))
        .first()
    ):
        return existing
    if [start, end, url] not in locked.other_links:
        raise UserError("This sentence has no such link. Reload the page and choose it again.")
    sentence.other_links = [link for link in locked.other_links if link != [start, end, url]]
    sentence.save(update_fields=["other_links"])
    citation = new_citation(sentence.pk, Link(start, end, url))
    widen(locked.article, Scope.CITED)
    add_citations(locked.article.project_id, [citation])
    announce([citation.pk])
    return citation


def take_turn(project: Project) -> None:
    """Wait for the project's other writers, so that no two of them add the same story."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)


def new_article(
    project: Project, draft: ArticleDraft, digest: str, added_by: User | None, **fields: Any
) -> Article:
    return Article(
        project=project,
        digest=digest,
        title=storable(draft.title),
        url=storable(draft.url),
        publisher=storable(draft.publisher),
        published_on=draft.published_on,
        added_by=added_by,
        **fields,
    )


def add_articles(
    new: Sequence[tuple[Article, Sequence[SentenceDraft]]], cited: Collection[str] = ()
) -> list[list[Sentence]]:
    """Store articles, and return the sentences of each. Links to `cited` are left to the caller."""
    insert(article for article, _ in new)
    texts = [
        [
            Sentence(
                article=article,
                position=position,
                paragraph=each.paragraph,
                kind=each.kind,
                text=storable(each.text),
                other_links=[
                    [link.start, link.end, storable(link.url)]
                    for link in dict.fromkeys(each.links)
                    if link.url not in cited
                ],
            )
            for position, each in enumerate(drafts, _first_position(drafts))
        ]
        for article, drafts in new
    ]
    for batch in batches((sentence for sentences in texts for sentence in sentences), 2000):
        insert(batch)
        insert(
            OtherLinkKey(project_id=sentence.article.project_id, sentence=sentence, key=key)
            for sentence in batch
            for key in sorted({link_key(url) for _, _, url in sentence.other_links})
        )
    return texts


def _first_position(drafts: Sequence[SentenceDraft]) -> int:
    return Sentence.TITLE_POSITION if drafts and drafts[0].kind == Sentence.Kind.TITLE else 0


def new_citation(sentence_id: int, link: Link) -> Citation:
    url = storable(link.url)
    key = link_key(url) if url else ""
    return Citation(sentence_id=sentence_id, start=link.start, end=link.end, url=url, key=key)


def add_citations(project_id: int, citations: Sequence[Citation]) -> list[Citation]:
    """Store citations. Stored papers are attached at once, and a job looks up the others."""
    unknown = [each for each in citations if each.state == Citation.State.PENDING]
    if len(match_stored(project_id, unknown)) < len(unknown):
        resolve_project.enqueue(project_id=project_id)
    return [stored for batch in batches(citations, 2000) for stored in insert(batch)]


@transaction.atomic
def _store_batch(
    project: Project,
    drafts: Sequence[ArticleDraft],
    added_by: User | None,
    every_link_cites: bool,
    claims: str = "",
    replaces: Article | None = None,
) -> list[tuple[Article, bool]]:
    take_turn(project)
    digests = [_digest(draft) for draft in drafts]
    known = {article.digest: article for article in project.articles.filter(digest__in=digests)}
    results, new = [], []
    for draft, digest in zip(drafts, digests, strict=True):
        is_new = digest not in known
        if is_new:
            _check(draft)
            fields = {"story": _story(draft), "claims": claims or project.claims}
            known[digest] = new_article(project, draft, digest, added_by, **fields)
            new.append((known[digest], draft))
        results.append((known[digest], is_new))
    drafted = [sentence for _, draft in new for sentence in draft.sentences]
    urls = {link.url for each in drafted for link in each.links}
    urls |= {reference.url for each in drafted for reference in each.references if reference.url}
    cited = urls if every_link_cites else _research_urls(project, urls)
    texts = add_articles([(article, draft.sentences) for article, draft in new], cited)
    citations = [
        citation
        for (_, draft), sentences in zip(new, texts, strict=True)
        for citation in _citations_in(draft, sentences, cited)
    ]
    announce(citation.pk for citation in add_citations(project.pk, citations))
    note_footer_papers([article for article, _ in new])
    want_detection(project.pk, [article for article, _ in new])
    want_placing(project.pk, [article for article, _ in new])
    for article, draft in new:
        # The files of one `verify` are each checked in their own right.
        is_sought = article.story and not project.is_scratch
        if earlier := replaces or (_earlier_version(article, draft) if is_sought else None):
            replace_version(earlier, article)
    for draft, (article, _) in zip(drafts, results, strict=True):
        if draft.word_file:
            keep_word_file(article, draft.word_file)
    return results


def _citations_in(
    draft: ArticleDraft, sentences: Sequence[Sentence], cited: Collection[str]
) -> list[Citation]:
    citations = []
    for each, sentence in zip(draft.sentences, sentences, strict=True):
        links = (link for link in dict.fromkeys(each.links) if link.url in cited)
        own = [new_citation(sentence.pk, link) for link in links]
        citations += with_references(own, sentence.pk, each, cited)
    return [*citations, *mentions_in(sentences, {each.sentence_id for each in citations})]


def _research_urls(project: Project, urls: set[str]) -> set[str]:
    domains = research_domains()
    others = {url: link_key(url) for url in urls if not leads_to_research(url, domains)}
    library = find_papers(project.pk, others.values())
    if project.stands_in_for:
        library |= find_papers(project.stands_in_for, others.values())
    return {url for url in urls if url not in others or others[url] in library}


def _earlier_version(article: Article, draft: ArticleDraft) -> Article | None:
    """The newest version of a story that has had this one's address or title."""
    same_story = Article.objects.filter(
        project=article.project_id, story=article.story, pk__lt=article.pk
    )
    latest = same_story.exclude(replaced_by__story=article.story).order_by("-pk")
    found = next((old for old in latest[:5] if draft.url or _mostly_same(old, draft)), None)
    return found and newest_version(found)


def _mostly_same(article: Article, draft: ArticleDraft) -> bool:
    old = set(article.sentences.exclude(kind=Sentence.Kind.TITLE).values_list("text", flat=True))
    new = {sentence.text for sentence in draft.sentences}
    return 2 * len(old & new) > max(len(old), len(new))


def _story(draft: ArticleDraft) -> str:
    if draft.url:
        return url_key(draft.url)
    if draft.title and len(draft.sentences) >= MIN_SENTENCES_TO_COMPARE:
        return f"title:{digest_of(draft.title)}"
    return ""


def _digest(draft: ArticleDraft) -> str:
    """Only words and links count: a page, its saved copy and its paste are one article."""

    def content(sentence: SentenceDraft) -> list[object]:
        links = [(link.start, link.end, url_key(link.url)) for link in sentence.links]
        return [storable(sentence.text), links]

    return digest_of([content(sentence) for sentence in draft.sentences])


def _check(draft: ArticleDraft) -> None:
    if not draft.sentences:
        raise UserError("The article has no text. Paste its text, or choose another file.")
    for sentence in draft.sentences:
        if not all(0 <= link.start < link.end <= len(sentence.text) for link in sentence.links):
            raise UserError(
                f"A link lies outside its sentence, “{storable(sentence.text[:60])}”. "
                "Correct its offsets."
            )

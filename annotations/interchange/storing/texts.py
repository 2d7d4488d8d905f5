"""Articles and their sentences, exactly as a file gave them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User

from annotations.interchange.records import Document
from annotations.items.sync import retire_article
from corpus.articles import add_articles, new_article
from corpus.drafts import ArticleDraft, SentenceDraft
from corpus.models import WITH_UNCITED, Article, Project, Scope, Sentence
from corpus.scopes import widen
from corpus.text import one_line, storable

TITLE_LENGTH = 100


@dataclass(frozen=True)
class StoredText:
    document: Document
    article: Article
    sentences: list[Sentence]
    is_new: bool

    def sentence_id(self, position: int) -> int:
        return self.sentences[position].pk


def store_texts(
    project: Project, documents: Sequence[Document], added_by: User | None, added: Counter[str]
) -> list[StoredText]:
    names = [(each.digest, each.digest_of_words()) for each in documents]
    found = project.articles.filter(digest__in={digest for pair in names for digest in pair})
    articles = {article.digest: article for article in found}
    digests = {article.pk: digest for digest, article in articles.items()}
    sentences: dict[str, list[Sentence]] = defaultdict(list)
    for sentence in Sentence.objects.filter(article__in=list(digests)):
        sentences[digests[sentence.article_id]].append(sentence)

    texts = {digest: _words(rows) for digest, rows in sentences.items()}
    placed, new = [], {}
    for document, (digest, of_words) in zip(documents, names, strict=True):
        words = _words(document.sentences)
        # An export whose text was edited by hand is no longer the article that it names.
        if not digest or (digest in articles and texts.get(digest) != words):
            digest = of_words
        if is_new := digest not in articles:
            articles[digest], texts[digest] = _article(project, document, digest, added_by), words
            new[digest] = articles[digest], document.sentences
        placed.append((document, digest, is_new))

    sentences.update(zip(new, add_articles(list(new.values())), strict=True))
    added["sentence"] += sum(len(sentences[digest]) for digest in new)
    stored = [
        StoredText(document, articles[digest], _aligned(document, sentences[digest]), is_new)
        for document, digest, is_new in placed
    ]
    for text in stored:
        if any(link.spans or link.rated for link in text.document.links):
            widen(text.article, Scope.CITED)
    return stored


def retire_earlier_versions(project: Project, texts: Sequence[StoredText]) -> None:
    for text in texts:
        if not text.document.replaces:
            continue
        earlier = project.articles.filter(digest=text.document.replaces, pk__lt=text.article.pk)
        for article_id in earlier.filter(replaced_by=None).values_list("pk", flat=True):
            earlier.update(replaced_by=text.article)
            retire_article(article_id)


def _words(sentences: Iterable[Sentence | SentenceDraft]) -> list[str]:
    """An article is the same whether or not its title has been added as a sentence."""
    return [storable(each.text) for each in sentences if each.kind != Sentence.Kind.TITLE]


def _aligned(document: Document, rows: list[Sentence]) -> list[Sentence]:
    """The rows of the document's own sentences. A title that only the document has is stored."""
    first, kind = document.sentences[0], Sentence.Kind.TITLE
    if first.kind != kind:
        return [row for row in rows if row.kind != kind]
    if rows[0].kind != kind:
        title = {"position": Sentence.TITLE_POSITION, "kind": kind, "text": storable(first.text)}
        rows.insert(0, Sentence.objects.create(article_id=rows[0].article_id, **title))
    return rows


def _article(project: Project, document: Document, digest: str, added_by: User | None) -> Article:
    opening = one_line(document.sentences[0].text)
    if len(opening) > TITLE_LENGTH:
        opening = f"{opening[:TITLE_LENGTH].rsplit(' ', 1)[0]}…"
    # The links of a data file are always checked, since they are what it was made for.
    # Its texts are no stories, so no other sentence is taken to report those links' papers.
    claims = Scope.ALL if project.claims in WITH_UNCITED else Scope.CITED
    title = document.title if document.digest else opening
    return new_article(
        project,
        ArticleDraft(
            document.sentences,
            title=title,
            url=document.url,
            publisher=document.publisher,
            published_on=document.published_on,
        ),
        digest,
        added_by,
        story=document.story,
        version=document.version,
        is_confidential=document.is_confidential,
        claims=document.claims if document.digest else claims,
    )

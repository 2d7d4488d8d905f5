"""Articles and their sentences, exactly as a file gave them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User

from annotations.interchange.records import Document
from annotations.items.sync import retire_article
from corpus.bulk import insert
from corpus.models import Article, Project, Scope, Sentence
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

    stored, new = [], []
    for document, (digest, of_words) in zip(documents, names, strict=True):
        words = [storable(each.text) for each in document.sentences]
        # An export whose text was edited by hand is no longer the article that it names.
        if not digest or (digest in articles and [s.text for s in sentences[digest]] != words):
            digest = of_words
        if is_new := digest not in articles:
            articles[digest] = _article(project, document, digest, added_by)
            sentences[digest] = _sentences(articles[digest], document)
            new.append(digest)
        stored.append(StoredText(document, articles[digest], sentences[digest], is_new))

    insert(articles[digest] for digest in new)
    new_sentences = [sentence for digest in new for sentence in sentences[digest]]
    added["sentence"] += len(insert(new_sentences))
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


def _article(project: Project, document: Document, digest: str, added_by: User | None) -> Article:
    opening = one_line(document.sentences[0].text)
    if len(opening) > TITLE_LENGTH:
        opening = f"{opening[:TITLE_LENGTH].rsplit(' ', 1)[0]}…"
    # The links of a data file are always checked, since they are what it was made for.
    claims = Scope.CITED if project.claims == Scope.CITED else Scope.ALL
    return Article(
        project=project,
        digest=digest,
        story=document.story,
        version=document.version,
        title=storable(document.title) if document.digest else opening,
        url=storable(document.url),
        publisher=storable(document.publisher),
        published_on=document.published_on,
        claims=document.claims if document.digest else claims,
        added_by=added_by,
    )


def _sentences(article: Article, document: Document) -> list[Sentence]:
    return [
        Sentence(
            article=article,
            position=position,
            paragraph=each.paragraph,
            kind=each.kind,
            text=storable(each.text),
            other_links=[[link.start, link.end, storable(link.url)] for link in each.links],
        )
        for position, each in enumerate(document.sentences)
    ]

"""Keeping an article's Word file."""

from corpus.drafts import FileDraft
from corpus.models import Article, WordFile


def keep_word_file(article: Article, file: FileDraft) -> None:
    """The same text in another file may have new comments or formatting, so the last one wins."""
    WordFile.objects.update_or_create(
        article=article, defaults={"name": file.name, "content": file.content}
    )

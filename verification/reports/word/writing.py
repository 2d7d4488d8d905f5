"""Choosing the file that goes back, and the comments that go into it."""

from collections.abc import Iterator, Sequence

from corpus import limits
from corpus.models import Article, Sentence, WordFile
from jobs.errors import UserError
from verification.reports.report import Report
from verification.reports.sign_off import sign_offs
from verification.reports.word.commenting import Comment, with_comments
from verification.reports.word.new_file import NewFile
from verification.reports.word.wording import comment_on, still_checking


def commented_file(report: Report) -> bytes:
    """The file in which its one article came, or else a new one with all of its articles."""
    articles = report.articles
    if not articles:
        raise UserError("No claim matches, so there is no story to comment on. Choose an article.")
    if len(articles) > limits.MAX_STORIES_IN_WORD or (
        len(articles) > 1
        and Sentence.objects.filter(article__in=articles).count() > limits.MAX_SENTENCES
    ):
        raise UserError(
            f"One Word file holds up to {limits.MAX_STORIES_IN_WORD} stories, and "
            f"{limits.MAX_SENTENCES:,} sentences. Choose one article, or narrow the filters."
        )
    comments = list(_comments(report, articles))
    if len(articles) == 1 and (draft := WordFile.objects.filter(article=articles[0]).first()):
        return with_comments(bytes(draft.content), draft.name, _in_draft(articles[0]), comments)
    new = NewFile(articles)
    return with_comments(new.saved(), "", new.sentences, [*new.sources, *comments])


def _comments(report: Report, articles: Sequence[Article]) -> Iterator[Comment]:
    signed = sign_offs(articles[0].project, articles)
    for article in articles:
        is_unfinished = signed[article.pk].is_pending and not article.replaced_by_id
        if is_unfinished and (opening := article.sentences.first()):
            yield still_checking(opening)
    yield from (comment_on(found) for found in report.findings() if found.attention)


def _in_draft(article: Article) -> list[tuple[int, str]]:
    """A title that was added as a sentence is not in the file, and must not be sought there."""
    rows = article.sentences.values_list("pk", "text", "kind")
    return [(pk, "" if kind == Sentence.Kind.TITLE else text) for pk, text, kind in rows]

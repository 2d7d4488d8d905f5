"""The short way in for most rows of a large file: a new link, with the claims marked for it."""

from collections import Counter
from collections.abc import Sequence

from django.utils import timezone

from annotations.answers.content import SpanContent
from annotations.answers.saving import add_span_items
from annotations.answers.validation import clean_comment, clean_spans
from annotations.interchange.contents import span_content
from annotations.interchange.records import AnswerRecord, Judgement, Task
from annotations.interchange.storing.citations import StoredLink
from annotations.interchange.storing.texts import StoredText
from annotations.items.claims import new_span_item
from annotations.models import Answer
from corpus.models import Citation, Project, Scope, Sentence


def store_new_links(
    project: Project, links: Sequence[StoredLink], added: Counter[str]
) -> list[StoredLink]:
    """Make the span items of new links, in the file's order. Returns the links with more to do."""
    answered, unfinished = [], []
    for link in links:
        sentence, task = link.text.sentences[link.record.sentence], link.record.spans or Task()
        is_about = link.record.origin == Citation.Origin.ABOUT
        has_no_claims = is_about or sentence.kind == Sentence.Kind.REFERENCE
        if not link.is_new or has_no_claims or link.text.article.claims == Scope.UNCITED:
            unfinished.append(link)
            continue
        if task.suggestions or any(answer.history for answer in task.answers):
            unfinished.append(link)
            task = Task()
        item = new_span_item(project, sentence.pk, link.citation.pk)
        item.sentence, item.citation = sentence, link.citation
        if task.is_blind is not None:
            item.is_blind, item.is_gold = task.is_blind, task.is_gold
        contents = {said: _content(link.text, said) for said in {a.content for a in task.answers}}
        answered.append((item, [_answer(each, contents[each.content]) for each in task.answers]))
        added["answer"] += len(task.answers)
    add_span_items(answered)
    return unfinished


def _content(text: StoredText, said: Judgement) -> SpanContent:
    marked = (text.sentences[claim.sentence] for claim in said.claims)
    return clean_spans(span_content(said, text.sentence_id), {it.pk: it.text for it in marked})


def _answer(record: AnswerRecord, content: SpanContent) -> Answer:
    written_at = record.updated_at or timezone.now()
    return Answer(
        kind=record.kind,
        imported_name=record.author,
        content=content,
        comment=clean_comment(record.comment),
        seconds=record.seconds,
        outcome=record.outcome,
        created_at=record.created_at or written_at,
        updated_at=written_at,
    )

"""Items, with the suggestions and answers that a file gives for them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils import timezone

from annotations.answers.content import Content
from annotations.answers.imported import ImportedAnswer, store_answers
from annotations.interchange.contents import marked_claim, rating_content, span_content
from annotations.interchange.records import AnswerRecord, Judgement, RatedClaim, Task
from annotations.interchange.storing.citations import (
    StoredLink,
    abstract_words,
    store_loose_abstracts,
    words_of,
)
from annotations.interchange.storing.new_links import store_new_links
from annotations.interchange.storing.texts import StoredText
from annotations.items import imported
from annotations.items.claims import detection_items
from annotations.items.suggestions import save_suggestions
from annotations.models import Answer, Item, Suggestion
from corpus.drafts import PaperDraft
from corpus.evidence.documents import add_passages
from corpus.models import Passage, Project
from corpus.text import storable

CHANGED_ANSWER = "changed answer"


@dataclass
class _Work:
    item: Item
    task: Task
    text: StoredText
    # The stored row of each of the task's suggestions.
    suggestions: Sequence[Suggestion] = ()

    def content(self, said: Judgement) -> Content:
        if self.item.kind == Item.Kind.RATING:
            return rating_content(said)
        return span_content(said, self.text.sentence_id)

    def answer(self, record: AnswerRecord) -> ImportedAnswer:
        return ImportedAnswer(
            self.item,
            record.author,
            self.content(record.content),
            record.kind,
            record.comment,
            record.seconds,
            record.updated_at,
            record.created_at,
            [(self.content(it.content), it.comment, it.written_at) for it in record.history],
            None if record.suggestion is None else self.suggestions[record.suggestion],
            record.outcome,
        )


def store_tasks(
    project: Project, texts: Sequence[StoredText], links: Sequence[StoredLink], added: Counter[str]
) -> None:
    """Spans come first, because settling them is what opens the rating items."""
    rest = store_new_links(project, links, added)
    items = imported.span_items([link.citation.pk for link in rest])
    spans = [_Work(items[k.citation.pk], k.record.spans, k.text) for k in rest if k.record.spans]
    _store([*spans, *_detections(project, texts)], added)
    _store([*_cited(project, links), *_uncited(project, texts)], added)


def _detections(project: Project, texts: Sequence[StoredText]) -> list[_Work]:
    asked = [(text, each) for text in texts for each in text.document.detections]
    items = detection_items(project, [text.sentence_id(each.sentence) for text, each in asked])
    return [_Work(item, each.task, text) for item, (text, each) in zip(items, asked, strict=True)]


def _cited(project: Project, links: Sequence[StoredLink]) -> list[_Work]:
    rated = [(link, each) for link in links for each in link.record.rated]
    # A link's own abstract, or an earlier version that it was rated against.
    earlier = Item.objects.filter(citation__in={link.citation.pk for link, _ in rated})
    pairs: list[tuple[int, int | None]] = [*earlier.values_list("citation", "abstract")]
    pairs += [(link.citation.pk, link.citation.abstract_id) for link, _ in rated]
    words = abstract_words({abstract_id for _, abstract_id in pairs})
    abstract_ids = {(citation, words[pk]): pk for citation, pk in pairs if pk}

    keys = [(link.citation.pk, words_of(each.abstract)) for link, each in rated]
    missing = {
        k: r.abstract for k, (_, r) in zip(keys, rated, strict=True) if k not in abstract_ids
    }
    loose = store_loose_abstracts(project, [PaperDraft(passages=each) for each in missing.values()])
    abstract_ids.update(zip(missing, loose, strict=True))

    claims = [
        imported.CitedClaim(
            key[0],
            marked_claim(each.claim, link.text.sentence_id),
            abstract_ids[key],
            _passages(project, each),
        )
        for key, (link, each) in zip(keys, rated, strict=True)
    ]
    items = imported.rating_items(project, claims)
    return [_Work(item, r.task, link.text) for item, (link, r) in zip(items, rated, strict=True)]


def _uncited(project: Project, texts: Sequence[StoredText]) -> list[_Work]:
    rated = [(text, each) for text in texts for each in text.document.uncited]
    claims = [
        imported.UncitedClaim(
            marked_claim(each.claim, text.sentence_id),
            _passages(project, each),
        )
        for text, each in rated
    ]
    items = imported.store_uncited_claims(project, claims)
    add_passages(project, (passage for claim in claims for passage in claim.passages))
    return [_Work(item, r.task, text) for item, (text, r) in zip(items, rated, strict=True)]


def _passages(project: Project, rated: RatedClaim) -> list[Passage]:
    return [
        Passage(project=project, **vars(each) | {"text": storable(each.text)})
        for each in rated.evidence
    ]


def _store(works: Sequence[_Work], added: Counter[str]) -> None:
    stored = Answer.objects.filter(item__in=[work.item for work in works])
    rows = list(stored.values_list("item", "kind", "imported_name", "user__username"))
    known = {(item, kind, username or name) for item, kind, name, username in rows}
    # What a member answered here is theirs to change, even if the file has their name.
    members = {(item, kind, username) for item, kind, _, username in rows if username}

    answered = {item for item, _, _ in known}
    _restore_flags([work for work in works if work.item.pk not in answered])
    _store_suggestions([work for work in works if work.task.suggestions], added)

    given = {(w.item.pk, a.kind, a.author): (w, a) for w in works for a in w.task.answers}
    written = store_answers(
        work.answer(a) for key, (work, a) in given.items() if key not in members
    )
    new = given.keys() - known
    added["answer"] += len(new)
    added[CHANGED_ANSWER] += written - len(new)


def _restore_flags(works: Sequence[_Work]) -> None:
    alike = defaultdict(list)
    for work in works:
        if work.task.is_blind is not None:
            alike[work.task.is_blind, work.task.is_gold].append(work.item.pk)
    for (is_blind, is_gold), ids in alike.items():
        Item.objects.filter(pk__in=ids).update(is_blind=is_blind, is_gold=is_gold)


def _store_suggestions(works: Sequence[_Work], added: Counter[str]) -> None:
    stored = defaultdict(list)
    for row in Suggestion.objects.filter(item__in=[work.item for work in works]):
        stored[row.item_id].append(row)

    new = []
    for work in works:
        rows = []
        for record in work.task.suggestions:
            row = Suggestion(
                item=work.item,
                model_version=record.model_version,
                content=work.content(record.content),
                confidence=record.confidence,
                created_at=record.created_at or timezone.now(),
            )
            same = (
                other
                for other in stored[work.item.pk]
                if other.model_version == row.model_version
                and (other.created_at == record.created_at or other.content == row.content)
            )
            rows.append(next(same, row))
            if rows[-1] is row:
                new.append(row)
        work.suggestions = rows
    save_suggestions(new)
    added["suggestion"] += len(new)

"""An item as JSON for the person who answers it. Nothing else sends an item to an annotator."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from operator import itemgetter
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from annotations.answers.annotating import check_in_round, own_answer, take_in_hand, why_closed
from annotations.answers.prefilling import prefill
from annotations.answers.validation import around
from annotations.models import Evidence, Item, Lease, Suggestion
from annotations.queue import ordering
from annotations.queue.leases import end_leases
from annotations.queue.qualification import unfinished_round
from corpus.models import Citation, Project, Sentence

Json = dict[str, Any]

# Plain values from queries that are built once, since every answer waits for the next question.
_SUBJECTS = Item.objects.values(
    *("pk", "kind", "is_blind", "sentence", "citation", "claim", "abstract"),
    *("sentence__article", "sentence__position", "citation__url", "citation__origin"),
    *("sentence__article__title", "sentence__article__publisher"),
    *("citation__paper", "citation__paper__title"),
    *("citation__paper__journal", "citation__paper__year"),
)
_CLAIMS = Item.objects.values_list(
    *("claim__text", "claim__fragments"),
    *("abstract__paper__title", "abstract__paper__journal", "abstract__paper__year"),
)
# A row for each link, and for each sentence that has none.
_SENTENCES = Sentence.objects.values_list(
    "pk", "text", "citations__start", "citations", "citations__end", "citations__origin", "position"
).order_by()
_PASSAGES = Evidence.objects.values_list(
    *("passage__text", "passage__section", "passage__source_title", "passage__source_url"),
    *("passage__retrieved_at", "passage__page", "passage__abstract"),
)
_PAPER_FIELDS = ("title", "journal", "year")


def present_queue(
    project: Project, user: User, kind: str | None, count: int, have: Collection[object] = ()
) -> Json:
    """This person's next tasks, less those in `have`. With none left, the reason why."""
    kinds = [kind] if kind else ordering.ALL_KINDS
    if round_ := unfinished_round(project, user):
        in_hand = [item.pk for item in round_.due[:count]]
        tasks = [present(item, user) for item in round_.due[:count] if item.pk not in have]
    else:
        leases = ordering.next_leases(project, user, kinds, count)
        in_hand = [lease.item_id for lease in leases]
        tasks = [_present_leased(lease) for lease in leases if lease.item_id not in have]
    return {
        "tasks": tasks,
        "in_hand": in_hand,
        "outlook": None if in_hand or round_ else asdict(ordering.outlook(project, user, kinds)),
        "round": round_
        and {
            "state": round_.state,
            "left": len(round_.remaining),
            "size": round_.size,
            "percent": round_.percent,
            "pass_percent": project.pass_percent,
        },
    }


def present(item: Item, user: User) -> Json:
    """The question with this person's own work on it. An unanswered item is leased to them."""
    round_ = unfinished_round(item.project, user)
    answer = own_answer(item, user, round_)
    if not (answer or round_):
        end_leases(item.leases.filter(expires_at__lte=timezone.now()).exclude(user=user))
        return _present_leased(take_in_hand(item, user))
    task = _task(item.pk, answer.suggestion if answer else None)
    if answer:
        task["closed"] = why_closed(item, round_, user)
        task["answer"] = {
            "content": answer.content,
            "comment": answer.comment,
            "revision": answer.revision,
        }
    elif round_:
        check_in_round(item, round_)
    return task | {"round": round_ and {"size": round_.size}}


def _present_leased(lease: Lease) -> Json:
    task = _task(lease.item_id, lease.suggestion)
    if lease.draft or lease.comment:
        task["draft"] = {"content": lease.draft, "comment": lease.comment}
    return task


def _task(item_id: int, suggestion: Suggestion | None) -> Json:
    [item] = _SUBJECTS.filter(pk=item_id)
    shown = None if item["is_blind"] else _suggested(item["kind"], suggestion)
    blank = {"answer": None, "draft": None, "closed": "", "round": None}
    return _asked(item) | blank | {"suggestion": shown}


def present_suggestion(item: Item, suggestion: Suggestion | None) -> Json | None:
    return _suggested(item.kind, suggestion)


def _suggested(kind: str, suggestion: Suggestion | None) -> Json | None:
    if suggestion is None:
        return None
    return {
        "content": prefill(kind, suggestion.content),
        "model": suggestion.model_version,
        "confidence": suggestion.confidence,
    }


def question(item: Item) -> Json:
    """What is asked, without anybody's answer."""
    return _asked(_SUBJECTS.get(pk=item.pk))


def _asked(item: Mapping[str, Any]) -> Json:
    in_view = around(item["sentence__article"], item["sentence__position"])
    rows = sorted(_SENTENCES.filter(in_view), key=itemgetter(-1))
    sentences = {pk: text for pk, text, *_ in rows}
    links = sorted(
        (start, link, end, pk)
        for pk, _, start, link, end, origin, _ in rows
        if link and origin not in Citation.UNWRITTEN
    )
    title = item["sentence__article__title"]
    asked: Json = {
        "id": item["pk"],
        "kind": item["kind"],
        "is_detection": item["kind"] == Item.Kind.SPANS and item["citation"] is None,
        "article": {
            # A typed claim is its own title.
            "title": "" if title == sentences[item["sentence"]] else title,
            "publisher": item["sentence__article__publisher"],
        },
        "sentence": item["sentence"],
        "sentences": [{"id": pk, "text": text} for pk, text in sentences.items()],
        "links": [
            {"sentence": sentence, "start": start, "end": end, "is_asked": link == item["citation"]}
            for start, link, end, sentence in links
        ],
        "origin": item["citation__origin"],
        "url": item["citation__url"],
        "paper": item["citation__paper"]
        and {name: item[f"citation__paper__{name}"] for name in _PAPER_FIELDS},
    }
    if item["claim"]:
        [(text, fragments, *paper)] = _CLAIMS.filter(pk=item["pk"])
        if item["abstract"]:
            asked["paper"] = dict(zip(_PAPER_FIELDS, paper, strict=True))
        asked["claim"] = {"text": text, "fragments": fragments}
        passages = _PASSAGES.filter(item=item["pk"])
        asked["passages"] = [
            {
                "text": text,
                "section": section,
                "source": source,
                "url": url,
                "retrieved_on": retrieved_at and retrieved_at.date().isoformat(),
                "page": page,
                "is_from_body": bool(item["abstract"] and not abstract),
            }
            for text, section, source, url, retrieved_at, page, abstract in passages
        ]
    return asked

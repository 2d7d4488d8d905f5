"""One document for each text, however often the files repeat it."""

from dataclasses import replace
from itertools import count

from annotations.interchange.reading import Notes
from annotations.interchange.records import (
    AnswerRecord,
    DetectionRecord,
    Document,
    LinkRecord,
    RatedClaim,
    Task,
)
from corpus.files.shelves import Shelf


def merge(document: Document, held: Shelf[Document], notes: Notes) -> None:
    key = f"{document.digest} {document.digest_of_words()}"
    first = held.get(key) or replace(document, links=[], uncited=[], detections=[])
    _add_links(first.links, document.links, notes)
    _add_rated(first.uncited, document.uncited, notes)
    _add_detections(first.detections, document.detections, notes)
    held.put(first, key)


def _add_links(held: list[LinkRecord], links: list[LinkRecord], notes: Notes) -> None:
    by_key = {link.key: link for link in held}
    for link in links:
        if link.key not in by_key:
            by_key[link.key] = replace(link, spans=None, rated=[])
            held.append(by_key[link.key])
        same = by_key[link.key]
        same.paper = same.paper or link.paper
        if link.spans:
            same.spans = _with_task(same.spans, link.spans, notes)
        _add_rated(same.rated, link.rated, notes)


def _add_rated(held: list[RatedClaim], claims: list[RatedClaim], notes: Notes) -> None:
    for rated in claims:
        same = next(
            (r for r in held if (r.claim, r.passages) == (rated.claim, rated.passages)), None
        )
        if same:
            _with_task(same.task, rated.task, notes)
        else:
            held.append(replace(rated, task=_with_task(None, rated.task, notes)))


def _add_detections(
    held: list[DetectionRecord], detections: list[DetectionRecord], notes: Notes
) -> None:
    tasks = {each.sentence: each.task for each in held}
    for each in detections:
        tasks[each.sentence] = _with_task(tasks.get(each.sentence), each.task, notes)
    held[:] = [DetectionRecord(sentence, task) for sentence, task in tasks.items()]


def _with_task(held: Task | None, task: Task, notes: Notes) -> Task:
    if held is None:
        held = replace(task, answers=[])
    else:
        held.suggestions += [each for each in task.suggestions if each not in held.suggestions]
    for answer in task.answers:
        if answer.suggestion is not None:
            seen = task.suggestions[answer.suggestion]
            answer = replace(answer, suggestion=held.suggestions.index(seen))
        _add_answer(held.answers, answer, notes)
    return held


def _add_answer(held: list[AnswerRecord], answer: AnswerRecord, notes: Notes) -> None:
    """Two different answers under one name are both kept, so that a reviewer decides."""
    given = {other.author: other.content for other in held if other.kind == answer.kind}
    if answer.author not in given:
        held.append(answer)
        return
    names = (answer.author if n == 1 else f"{answer.author} ({n})" for n in count(1))
    name = next(name for name in names if given.get(name, answer.content) == answer.content)
    if name in given:
        notes.count("Answers that are given twice, and stored once")
        return
    notes.count("Answers that differ from another under the same name, kept as “name (2)”")
    held.append(replace(answer, author=name))

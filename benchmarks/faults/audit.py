"""The database beside the ledger. It is read in plain SQL, so the product has no say in it."""

import json
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import psycopg

from benchmarks.faults.clients import EPOCHS
from benchmarks.faults.furnishing import DESK
from benchmarks.faults.ledger import Answer, Ledger

ANSWERS_AND_THEIR_HISTORY = """
    SELECT username, item_id, revision, content, comment
    FROM annotations_answer JOIN auth_user ON auth_user.id = user_id
    UNION ALL
    SELECT username, item_id, old.revision, old.content, old.comment
    FROM annotations_answerrevision old
    JOIN annotations_answer answer ON answer.id = answer_id
    JOIN auth_user ON auth_user.id = user_id
"""
MISCOUNTED_ITEMS = """
    SELECT item.id FROM annotations_item item
    LEFT JOIN annotations_answer answer ON answer.item_id = item.id
    JOIN corpus_project project ON project.id = item.project_id
    GROUP BY item.id, overlap HAVING count(answer.id) != answer_count OR answer_count > overlap
"""
# Outer joins, so that a row which is missing or doubled at any level shows.
SENTENCES = """
    FROM corpus_sentence sentence
    JOIN corpus_article article ON article.id = sentence.article_id
    JOIN corpus_project project ON project.id = article.project_id
    LEFT JOIN corpus_citation citation ON citation.sentence_id = sentence.id
    LEFT JOIN annotations_item item ON item.citation_id = citation.id AND item.kind = 'spans'
"""
IMPORTED_ROWS = f"""
    SELECT sentence.text, citation.url, answer.content #> '{{claims, 0, fragments, 0}}', revision
    {SENTENCES} LEFT JOIN annotations_answer answer ON answer.item_id = item.id
    WHERE project.slug != '{DESK}'
"""
CHECKED_LINKS = f"""
    SELECT sentence.text, citation.url, EXISTS (
        SELECT FROM annotations_verdict verdict
        WHERE verdict.citation_id = citation.id AND is_current AND verdict.basis != ''
    ) {SENTENCES} WHERE project.slug = '{DESK}'
"""
RUNS = """
    SELECT run.id, job.state, jsonb_array_length(curve), EXISTS (
        SELECT FROM verification_comparison WHERE version_id = run.version_id
    ) FROM verification_trainingrun run LEFT JOIN jobs_job job ON job.id = job_id
"""
VERSIONS_OF_NO_RUN = """
    SELECT id FROM verification_modelversion version WHERE project_id IS NOT NULL
    AND NOT EXISTS (SELECT FROM verification_trainingrun WHERE version_id = version.id)
"""
UNFINISHED_JOBS = "SELECT id, kind, state FROM jobs_job WHERE state IN ('queued', 'running')"
# Nobody cancels anything in a fault run.
SILENT_ENDS = """
    SELECT id, kind, state FROM jobs_job
    WHERE state = 'cancelled' OR state = 'failed' AND error = ''
"""


def audit(ledger: Ledger, connection: psycopg.Connection) -> list[str]:
    def rows(query: str) -> list[tuple[Any, ...]]:
        return connection.execute(query.encode()).fetchall()

    stored_answers = [Answer(*row) for row in rows(ANSWERS_AND_THEIR_HISTORY)]
    imported = [
        (text, url, text[slice(*fragment)] if fragment else None, revision)
        for text, url, fragment, revision in rows(IMPORTED_ROWS)
    ]
    return [
        *_differences("answers", map(_frozen, ledger.answers), map(_frozen, stored_answers)),
        *_differences(
            "imported rows",
            ((each.sentence, each.url, each.claim, 1) for file in ledger.imports for each in file),
            imported,
        ),
        *_differences(
            "checked links",
            ((each.sentence, each.url, True) for article in ledger.checks for each in article),
            rows(CHECKED_LINKS),
        ),
        *_differences(
            "runs", ((run, "succeeded", EPOCHS, True) for run in ledger.runs), rows(RUNS)
        ),
        *_any("Items whose answers are miscounted", rows(MISCOUNTED_ITEMS)),
        *_any("Model versions of no run", rows(VERSIONS_OF_NO_RUN)),
        *_any("Unfinished jobs", rows(UNFINISHED_JOBS)),
        *_any("Jobs that ended without a word", rows(SILENT_ENDS)),
    ]


def _frozen(answer: Answer) -> Answer:
    return answer._replace(content=json.dumps(answer.content, sort_keys=True))


def _differences(what: str, told: Iterable[Hashable], found: Iterable[Hashable]) -> Iterator[str]:
    expected, stored = Counter(told), Counter(found)
    yield from _any(f"Lost or altered {what}", list((expected - stored).elements()))
    yield from _any(f"Doubled or unknown {what}", list((stored - expected).elements()))


def _any(what: str, rows: list[Any]) -> Iterator[str]:
    if rows:
        yield f"{what}: {len(rows)}, such as {rows[0]}"

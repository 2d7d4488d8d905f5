"""The fault run in short, with each target crashed once, and the proof that its audit can fail."""

import random
from collections import Counter

import psycopg
import pytest

from benchmarks.faults.audit import audit
from benchmarks.faults.ledger import Activity
from benchmarks.faults.report import report
from benchmarks.faults.running import run
from benchmarks.faults.site import Target, running_site
from benchmarks.faults.striking import plan
from benchmarks.servers import PostgreSQL

ONE_ANSWER = "id = (SELECT min(id) FROM annotations_answer WHERE user_id IS NOT NULL)"
ONE_JOB = "id = (SELECT min(id) FROM jobs_job)"
DAMAGE = {
    f"UPDATE annotations_answer SET content = '[]' WHERE {ONE_ANSWER}": "Lost or altered answers",
    "INSERT INTO annotations_answerrevision (answer_id, revision, content, comment, written_at) "
    f"SELECT id, revision, content, comment, now() FROM annotations_answer WHERE {ONE_ANSWER}": (
        "Doubled or unknown answers"
    ),
    "DELETE FROM annotations_answer WHERE user_id IS NULL": "Lost or altered imported rows",
    "UPDATE annotations_answer SET revision = 2 WHERE user_id IS NULL": (
        "Doubled or unknown imported rows"
    ),
    "UPDATE annotations_item SET answer_count = 0": "Items whose answers are miscounted",
    "UPDATE annotations_verdict SET is_current = false": "Lost or altered checked links",
    "UPDATE verification_trainingrun SET curve = curve || curve": "Lost or altered runs",
    "UPDATE verification_trainingrun SET version_id = NULL": "Model versions of no run",
    f"UPDATE jobs_job SET state = 'running' WHERE {ONE_JOB}": "Unfinished jobs",
    f"UPDATE jobs_job SET state = 'failed' WHERE {ONE_JOB}": "Jobs that ended without a word",
}


def test_a_hundred_faults_hit_each_target_ten_times_and_each_server_in_each_activity():
    planned = plan(100, random.Random(1))
    hits = Counter(target for target, _ in planned)
    assert min(hits[target] for target in Target) >= 10
    for target in (Target.WEB, Target.BROKER, Target.DATABASE):
        assert {aim for hit, aim in planned if hit == target} == set(Activity)


@pytest.mark.machines
@pytest.mark.needs("postgresql", "redis")
@pytest.mark.timeout(1200)
def test_nothing_is_lost_when_each_part_crashes_and_the_audit_would_notice(tmp_path):
    with PostgreSQL() as database:
        with running_site(tmp_path, database) as site:
            ledger, faults = run(site, faults=len(Target), seed=1)
        with psycopg.connect(database.url, autocommit=True) as connection:
            print(*report(ledger, faults, connection), sep="\n")
            assert ledger.violations + audit(ledger, connection) == []
            assert {fault.target for fault in faults} == set(Target)
            for damage, complaint in DAMAGE.items():
                with connection.transaction(force_rollback=True):
                    connection.execute(damage)
                    assert complaint in "\n".join(audit(ledger, connection))

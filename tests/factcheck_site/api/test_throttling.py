import pytest
from django.core.cache import cache

from benchmarks.servers import Redis
from factcheck_site.home import shared_cache


@pytest.mark.needs("redis")
def test_processes_count_together_in_redis_and_still_answer_while_it_is_down(
    owner, client_of, settings, caplog
):
    def ask_another_process():
        cache.clear()
        return api.get("/api/v1/me/")

    api = client_of(owner)
    settings.API_RATES = {"requests": "2/hour", "costly": ""}
    with Redis() as broker:
        settings.CACHES = settings.CACHES | {"requests": shared_cache(broker.url)}
        replies = [ask_another_process() for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert 0 < int(replies[2]["Retry-After"]) <= 3600

    assert api.get("/api/v1/me/").status_code == 200
    assert "not counted, since Redis cannot be used" in caplog.text

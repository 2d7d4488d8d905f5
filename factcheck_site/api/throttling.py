import logging
import time
from functools import cache
from typing import Any

from django.conf import settings
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 0.25
REST_SECONDS = 30


class SharedCounts:
    """Counters in Redis. After a failure it is left alone for a while, so that no request waits."""

    def __init__(self, url: str) -> None:
        self._resting_until = 0.0
        self._redis = Redis.from_url(
            url,
            socket_timeout=PATIENCE_SECONDS,
            socket_connect_timeout=PATIENCE_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )

    def add_one(self, key: str, seconds: int) -> tuple[int, int] | None:
        """The count so far, and the seconds until it starts again."""
        if time.monotonic() < self._resting_until:
            return None
        steps = self._redis.pipeline()
        steps.set(key, 0, ex=seconds, nx=True)
        steps.incr(key)
        steps.ttl(key)
        try:
            _, count, seconds_left = steps.execute()
        except (RedisError, TypeError) as error:  # TypeError: an option that only Celery knows.
            logger.warning("Each web process counts API requests by itself for now: %s", error)
            self._resting_until = time.monotonic() + REST_SECONDS
            return None
        return count, seconds_left


@cache
def _counts_in(broker: str) -> SharedCounts | None:
    return SharedCounts(broker) if broker.startswith(("redis://", "rediss://")) else None


class Throttle(UserRateThrottle):
    """Counts by account, whichever of its tokens is used. An empty rate is no limit."""

    scope = "requests"
    num_requests: int
    duration: int
    _seconds_left: int | None = None

    def get_rate(self) -> str | None:
        return settings.API_RATES[str(self.scope)] or None

    def allow_request(self, request: Request, view: Any) -> bool:
        shared = _counts_in(settings.CELERY_BROKER_URL) if self.rate else None
        key = f"factcheck:{self.get_cache_key(request, view)}"
        if shared and (counted := shared.add_one(key, self.duration)):
            count, self._seconds_left = counted
            return count <= self.num_requests
        return super().allow_request(request, view)

    def wait(self) -> float | None:
        return super().wait() if self._seconds_left is None else max(self._seconds_left, 1)


class CostlyThrottle(Throttle):
    """A second, lower limit on the actions that a view lists as `costly`."""

    scope = "costly"

    def allow_request(self, request: Request, view: Any) -> bool:
        is_costly = getattr(view, "action", None) in getattr(view, "costly", ())
        return not is_costly or super().allow_request(request, view)

import logging
from typing import Any

from django.conf import settings
from django.core.cache import caches
from django.utils.connection import ConnectionProxy
from redis import RedisError
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle

logger = logging.getLogger(__name__)


class Throttle(UserRateThrottle):
    """Counts by account, whichever of its tokens is used. An empty rate is no limit."""

    scope = "requests"
    cache: Any = ConnectionProxy(caches, "requests")

    def get_rate(self) -> str | None:
        return settings.API_RATES[str(self.scope)] or None

    def allow_request(self, request: Request, view: Any) -> bool:
        try:
            return super().allow_request(request, view)
        except (RedisError, TypeError) as error:  # TypeError: an option that only Celery knows.
            logger.warning("An API request was not counted, since Redis cannot be used: %s", error)
            return True


class CostlyThrottle(Throttle):
    """A second, lower limit on the actions that a view lists as `costly`."""

    scope = "costly"

    def allow_request(self, request: Request, view: Any) -> bool:
        is_costly = getattr(view, "action", None) in getattr(view, "costly", ())
        return not is_costly or super().allow_request(request, view)

from typing import Any

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle


class Throttle(UserRateThrottle):
    """Counts by account, whichever of its tokens is used. An empty rate is no limit."""

    scope = "requests"

    def get_rate(self) -> str | None:
        return settings.API_RATES[str(self.scope)] or None


class CostlyThrottle(Throttle):
    """A second, lower limit on the actions that a view lists as `costly`."""

    scope = "costly"

    def allow_request(self, request: Request, view: Any) -> bool:
        is_costly = getattr(view, "action", None) in getattr(view, "costly", ())
        return not is_costly or super().allow_request(request, view)

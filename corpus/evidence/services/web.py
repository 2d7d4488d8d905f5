"""The three web search engines."""

from datetime import date

from django.conf import settings
from django.utils import timezone

from corpus.evidence.records import Hit
from corpus.evidence.services.base import WebSearch, web_result
from corpus.http import BadReplyError
from corpus.models import EvidenceSource
from corpus.services.base import Record


class SearXNG(WebSearch):
    source = EvidenceSource.SEARXNG
    needs = ("SEARXNG_URL",)
    remedies = {
        403: "Add json to search.formats in its settings.yml.",
        429: "Its limiter allows four JSON searches an hour. Turn that off, or add this machine to "
        "pass_ip in its limiter.toml.",
    }

    @property
    def headers(self) -> dict[str, str]:
        # Its limiter takes a request with no language for a bot's.
        return {"Accept-Language": "en"}

    def results(self, query: str) -> list[Hit]:
        url = f"{self.base_url.rstrip('/').removesuffix('/search')}/search"
        return self.get(url, self._parse, {"q": query, "format": "json", "language": "en"})

    def _parse(self, reply: Record) -> list[Hit]:
        if not reply["results"] and reply.get("unresponsive_engines"):
            raise BadReplyError("no results, because the engines behind it did not answer")
        return [
            web_result(each.get("url") or "", each.get("title"), each.get("content"))
            for each in reply["results"]
        ]


class Brave(WebSearch):
    source = EvidenceSource.BRAVE
    needs = ("BRAVE_URL", "BRAVE_API_KEY")
    remedies = {
        **dict.fromkeys([401, 403, 422], "Check FACTCHECK_BRAVE_API_KEY."),
        **dict.fromkeys([402, 429], "Try again later, or check your plan's quota."),
    }
    caution = "Results are stored, and may be trained on. Check that your Brave plan allows both."

    @property
    def headers(self) -> dict[str, str]:
        return {"X-Subscription-Token": settings.BRAVE_API_KEY, "Accept": "application/json"}

    def results(self, query: str) -> list[Hit]:
        params = {"q": query, "count": "20", "text_decorations": "false"}
        return self.get(self.base_url, self._parse, params)

    def _parse(self, reply: Record) -> list[Hit]:
        # With no hits there is no `web`, so something else must show that this is an answer.
        if reply.get("web") is None and reply["type"] == "search":
            return []
        return [
            web_result(each["url"], each.get("title"), each.get("description"))
            for each in reply["web"]["results"]
        ]


class Google(WebSearch):
    source = EvidenceSource.GOOGLE
    needs = ("GOOGLE_URL", "GOOGLE_API_KEY", "GOOGLE_ENGINE_ID")
    remedies = {
        400: "Check FACTCHECK_GOOGLE_API_KEY and FACTCHECK_GOOGLE_ENGINE_ID.",
        403: "The day's quota is spent, or the key has no access: Google takes no new customers "
        "and ends this API on 1 January 2027. Try again tomorrow, or turn on another source.",
        429: "Try again tomorrow, or raise the daily quota.",
    }
    caution = "Google ends this API on 1 January 2027."
    ends_on = date(2027, 1, 1)

    @property
    def lacking(self) -> str:
        # Another server may go on answering in its format.
        if "googleapis.com" in self.base_url and timezone.now().date() >= self.ends_on:
            return "Google ended this API on 1 January 2027. Use SearXNG or Brave Search instead."
        return super().lacking

    def results(self, query: str) -> list[Hit]:
        params = {"key": settings.GOOGLE_API_KEY, "cx": settings.GOOGLE_ENGINE_ID}
        return self.get(self.base_url, self._parse, params | {"q": query, "num": "10"})

    def _parse(self, reply: Record) -> list[Hit]:
        if "items" not in reply and reply["searchInformation"]:
            return []
        return [
            web_result(each["link"], each.get("title"), each.get("snippet"))
            for each in reply["items"]
        ]

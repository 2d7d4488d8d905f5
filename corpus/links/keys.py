"""Keys are the names under which papers are filed, such as `pmid:123` or `url:host/path`."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlencode

from corpus.links.identifiers import identifiers_in
from corpus.links.urls import split_url
from corpus.text import storable

MAX_KEY_LENGTH = 320

_TRACKING = re.compile(r"utm_.*|fbclid|gclid|mc_[ce]id|cmpid|ocid|smid|via|rss", re.IGNORECASE)


def id_keys(ids: Mapping[str, str]) -> list[str]:
    """Some DOIs are registered with two slashes and cited with one, so those have both keys."""
    return [
        _key(scheme, spelling.lower())
        for scheme, value in ids.items()
        if value
        for spelling in dict.fromkeys([re.sub("/+", "/", value), value])
    ]


def url_key(url: str) -> str:
    """The same for URLs that differ only in scheme, `www`, tracking, fragment or a last slash."""
    parts = split_url(storable(url))
    if not parts.netloc:
        return _key("url", url.strip())
    kept = [pair for pair in parse_qsl(parts.query, True) if not _TRACKING.fullmatch(pair[0])]
    place = parts.netloc.lower().removeprefix("www.") + unquote(parts.path).rstrip("/")
    return _key("url", f"{place}?{urlencode(sorted(kept))}" if kept else place)


def link_keys(url: str) -> list[str]:
    """All that a link may be filed under, the best first."""
    return [*_id_keys_in(url), url_key(url)]


def link_key(url: str) -> str:
    return next(iter(_id_keys_in(url)), None) or url_key(url)


@lru_cache(maxsize=2000)
def _id_keys_in(url: str) -> tuple[str, ...]:
    """Kept, since each link of a batch is read once to be stored and again to find its paper."""
    return tuple(id_keys(identifiers_in(url)))


def _key(scheme: str, value: str) -> str:
    key = f"{scheme}:{storable(value)}"
    if len(key) <= MAX_KEY_LENGTH:
        return key
    return f"{scheme}:{hashlib.sha256(key.encode()).hexdigest()}"

"""The sites that web results are limited to."""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from corpus.domains import seed_once
from corpus.models import CredibleSource

# The list of Wang, Chillrud and McKeown (2021).
_NEWS = """abc.net.au aljazeera.com ap.org bbc.co.uk bbc.com bloomberg.com canadiandimension.com
ceasefiremagazine.co.uk economist.com egypttoday.com forbes.com foreignaffairs.com france24.com
indiatimes.com nationalgeographic.com newyorker.com nytimes.com reuters.com straitstimes.com
taipeitimes.com theatlantic.com theguardian.com trtworld.com washingtonpost.com wsj.com"""
_RESEARCH = """academic.oup.com/nar ahajournals.org ashpublications.org biorxiv.org bmj.com cell.com
embopress.org emerald.com jamanetwork.com journals.plos.org/plosbiology
journals.plos.org/plosmedicine medrxiv.org nature.com ncbi.nlm.nih.gov sciencedirect.com
sciencemag.org thelancet.com"""
_INSTITUTIONS = """carbonbrief.org cdc.gov climatecentral.org climateinterpreter.org ipcc.ch
nationalgeographic.org pewresearch.org pewtrusts.org un.org unesco.org unicef.org who.int
wikipedia.org"""
DEFAULT_SOURCES = frozenset(f"{_NEWS} {_RESEARCH} {_INSTITUTIONS}".split())

# Browsers and Python disagree on the host of an address with a backslash or a user name in it.
_PLAIN_URL = re.compile(r"https?://[\w.-]+(:\d+)?([/?#][^\\\s]*)?", re.IGNORECASE)


def credible_sources() -> list[str]:
    return list(CredibleSource.objects.values_list("address", flat=True))


def is_credible(url: str, sources: Iterable[str]) -> bool:
    """Whole labels of the host and whole segments of the path must match."""
    with suppress(ValueError):
        if _PLAIN_URL.fullmatch(url):
            parts = urlsplit(url)
            host = f".{(parts.hostname or '').rstrip('.')}"
            path = f"{posixpath.normpath(unquote(parts.path).lower() or '/')}/"
            return any(
                host.endswith(f".{site}") and (not folder or path.startswith(f"/{folder}/"))
                for site, _, folder in (source.partition("/") for source in sources)
            )
    return False


def seed_credible_sources(using: str = "default", **_: Any) -> None:
    seed_once(CredibleSource, "address", DEFAULT_SOURCES, using)

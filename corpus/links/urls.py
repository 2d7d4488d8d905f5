import re
from urllib.parse import SplitResult, urljoin, urlsplit

from corpus import limits
from corpus.links.wrappers import unwrapped
from corpus.text import storable

DOI_HOSTS = ("doi.org", "dx.doi.org")
WITHOUT_SCHEME = r"www\.|(?:dx\.)?doi\.org/|pubmed\.gov/|(?:pubmed\.|pmc\.)?ncbi\.nlm\."


def split_url(url: str) -> SplitResult:
    """The parts of the URL that a link really leads to; empty ones if it is malformed."""
    try:
        return unwrapped(urlsplit(url.strip()))
    except ValueError:
        return urlsplit("")


def host_of(parts: SplitResult) -> str:
    return (parts.hostname or "").removeprefix("www.").rstrip(".")


def web_url(href: str, base: str = "") -> str:
    """The absolute http(s) URL that `href` means, or nothing."""
    href = re.sub(r"[\t\r\n]", "", storable(href)).strip()
    if re.match(r"doi:\s*10\.", href, re.IGNORECASE):
        href = f"https://doi.org/{href[4:].strip()}"
    elif re.match(WITHOUT_SCHEME, href):
        href = f"https://{href}"
    try:
        url = href if re.match("https?://", href) else urljoin(base or "https:", href)
        parts = urlsplit(url)
    except ValueError:
        return ""
    is_web = parts.scheme in ("http", "https") and parts.hostname
    return url if href and is_web and len(url) <= limits.MAX_URL_CHARACTERS else ""

"""Links inside other links: mail filters, trackers, archives and library proxies.

The rules go by how the target is carried, since each library and mailer has its own host name.
"""

import re
from base64 import urlsafe_b64decode
from itertools import islice
from urllib.parse import SplitResult, unquote, urlsplit

from corpus import limits
from corpus.links.journals import DEFAULT_DOMAINS

_ADDRESS = re.compile(r"https?:/{1,2}(?=\w)|(?=(?:[a-z0-9-]+\.)+[a-z]{2,}/)", re.IGNORECASE)
_TARGET_NAME = re.compile(
    r"[a-z]{0,2}|.*(ur[il]|link|href|target|dest|destination|redir|redirect|to|next|continue|out)\d?"
)
# These say where a visitor came from, or what to show beside the page.
_OTHER_NAME = re.compile(r"utm_|(?<!h)ref|return|back|source|origin|from|image|img|photo|logo")
# A page that shares or searches for an address does not lead to it.
_ABOUT_A_LINK = re.compile(
    r"\b(share\w*|intent|submit\w*|compose|send|save|bookmark\w*|pin/create|add_to|search|scholar$"
    r"|o?embed|plugins)\b|/10\.\d{4,9}/",
    re.IGNORECASE,
)
_PROOFPOINT = re.compile(r"urldefense(\.proofpoint)?\.(com|us)")
_BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

_KNOWN_HOSTS = {
    domain.replace(".", "-"): domain
    for domain in (*DEFAULT_DOMAINS, "doi.org", "pubmed.gov", "nih.gov", "cdc.gov")
}
_PROXY_NAME = re.compile(r"proxy|\bezp|\boclc\b|openathens|vpn|\btranslate\.goog$")
_PROXIED = re.compile(
    r"(?:\d+-)?([\w.-]+?[.-](?:com|org|net|gov|edu|int|info|io|uk|de|fr|ca|au|jp|br|ch|nl|eu)"
    r"(?:\.au|\.br)?)(?:-s|-ssl|-\d+)?\.([\w-]+(?:\.[\w-]+)+)"
)


def unwrapped(parts: SplitResult) -> SplitResult:
    """The innermost URL. Raises ValueError if it is malformed."""
    for _ in range(limits.MAX_REDIRECTS):
        inner = _behind_proofpoint(parts) or _in_path(parts) or _in_query(parts) or _proxied(parts)
        if not inner:
            break
        parts = urlsplit(inner)
    return parts


def _in_query(parts: SplitResult) -> str:
    """`login?url=…`, and every redirect like it."""
    if "http" not in parts.query.lower() and not re.search(r"www\.|\.(org|gov)|aHR0c", parts.query):
        return ""
    if _ABOUT_A_LINK.search(parts.path):
        return ""
    for pair in re.finditer(r"(?:^|&)(?:([\w.-]*)=)?([^&]*)", parts.query):
        name = (pair[1] or "").lower()
        if _TARGET_NAME.fullmatch(name) and not _OTHER_NAME.search(name):
            # A target that was not escaped brings its own query along.
            if "?" in pair[2] and (target := _address(parts.query[pair.start(2) :])):
                return target
            if target := _decoded(pair[2]):
                return target
    return ""


def _in_path(parts: SplitResult) -> str:
    """An archive or cache puts the address last. A tracker escapes it, as a step of its path."""
    if found := re.search(r"(?:^/(?:amp|c|v)/s/|/(?=https?:/{1,2}\w))(.+)", parts.path):
        return _address(found[1] + (parts.query and f"?{parts.query}"))
    steps = (step for step in parts.path.split("/") if "%" in step or step.startswith("aHR0c"))
    return next(filter(None, map(_decoded, steps)), "")


def _behind_proofpoint(parts: SplitResult) -> str:
    if not _PROOFPOINT.fullmatch(parts.hostname or ""):
        return ""
    if parts.path.startswith("/v2/") and (found := re.search(r"(?:^|&)u=([^&]+)", parts.query)):
        return _decoded(found[1].replace("-", "%").replace("_", "/"))
    if not (found := re.search(r"/v3/__(.+?)__(?:;|%3B|$)([\w-]*)", parts.geturl())):
        return ""
    # Each `*` stands for one of the characters listed after the address; `**A` for two, and so on.
    hidden = iter(_from_base64(found[2]))

    def restored(star: re.Match[str]) -> str:
        return "".join(islice(hidden, _BASE64_DIGITS.index(star[1]) + 2 if star[1] else 1))

    return _address(re.sub(r"\*(?:\*([A-Za-z0-9_-]))?", restored, found[1]))


def _proxied(parts: SplitResult) -> str:
    """A proxy puts the publisher's host, often with hyphens for its dots, before its own."""
    if not (found := _PROXIED.fullmatch(parts.hostname or "")):
        return ""
    words = re.split(r"[.-]+", found[1])
    for start in range(len(words)):
        if known := _KNOWN_HOSTS.get("-".join(words[start:])):
            return parts._replace(netloc=".".join([*words[:start], known])).geturl()
    if not _PROXY_NAME.search(found[2]):
        return ""
    host = found[1] if "." in found[1] else found[1].replace("-", ".").replace("..", "-")
    return parts._replace(netloc=host).geturl()


def _decoded(written: str) -> str:
    """The address in a value that is escaped once or twice, or is in Base64."""
    if encoded := re.fullmatch(r"\w{0,2}?(aHR0c[\w-]+)=*", once := unquote(written)):
        return _address(_from_base64(encoded[1]))
    return _address(once) or _address(unquote(once))


def _address(text: str) -> str:
    if not (found := _ADDRESS.match(text)):
        return ""
    return f"{found[0].partition(':')[0].lower() or 'https'}://{text[found.end() :]}"


def _from_base64(text: str) -> str:
    try:
        return urlsafe_b64decode(f"{text}==").decode()
    except ValueError:
        return ""

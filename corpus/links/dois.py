"""Where a DOI ends. Nearly any character may be part of one, so this goes by what follows DOIs."""

import re
import unicodedata

_HYPHENS = str.maketrans(dict.fromkeys("‐‑‒–−", "-"))
_OPENERS = {")": "(", "]": "[", ">": "<", "}": "{"}
_PROSE = re.compile(
    r"[—―\"“”„«»‘’…|\u2e3a\u3001\u3002\uff0c\uff08\uff09]"
    r"|(?<=\d)(?:–|--)(?=[^\W\d]{2,}\W*$)"
    r"|[,;](?=[^\W\d]{2}|10\.\d{4,9}/)"
    # Old Wiley and AMS DOIs hold `<11::AID-X>`. No tag has a colon there.
    r"|<(?![\w.-]*:[^<>]*>)"
    r"|(?:\[[\w,–-]*\]|\([^\W\d]{3,}\))+\W*$"
)
_VIEW_SUFFIX = re.compile(
    r"(?:[/.](?:full|fulltext|full-text|abstract|summary|short|long|e?pdf|html?|meta|metrics"
    r"|references|suppinfo|(?:figures|tables)/\d+)|\+html|/)+$",
    re.IGNORECASE,
)
# Sites on the Silverchair platform add their own number, as in `/article/doi/DOI/123456/title`.
_NUMBERED_SITE = re.compile(r"/[\w-]*(article|chapter|proceedings)[\w-]*/doi/$")
_SLUG = re.compile(r"(?<=\w)/(?:\d{4,}/[\w-]*[A-Za-z]{3}[\w-]*|[A-Za-z]+(?:-[A-Za-z0-9]+){2,})$")


def without_prose(written: str) -> str:
    """A DOI, or an address that ends in one, without what the sentence has put after it."""
    if found := _PROSE.search(written):
        written = written[: found.start()]
    return without_punctuation(written)


def without_punctuation(written: str) -> str:
    """Leave out the sentence's brackets and stops. A DOI's own brackets come in pairs, and stay."""
    opened: list[int] = []
    end = len(written)
    for bracket in re.finditer(r"[()\[\]<>{}]", written):
        if bracket[0] not in _OPENERS:
            opened.append(bracket.start())
        elif opened and written[opened[-1]] == _OPENERS[bracket[0]]:
            opened.pop()
        else:
            end = bracket.start()
            break
    return written[: min([end, *opened])].rstrip(".,;:!?'’*…–")


def plain_doi(written: str) -> str:
    """The DOI as it is registered, however it was typeset."""
    if not written.isascii():
        written = "".join(each for each in written if unicodedata.category(each) != "Cf")
    doi = without_prose(written).translate(_HYPHENS)
    # The check character may be `#`, which a URL takes for the start of a fragment.
    return f"{doi}#" if doi.endswith(";2-") else doi


def without_site_path(doi: str, host: str, path_before: str) -> str:
    """Cut what a publisher's site puts after the DOI in its paths."""
    if host.endswith("rxiv.org"):
        return re.sub(r"(?<=\d)(v\d+|\.[a-z]).*", "", doi).rstrip("/")
    prefix, _, suffix = _VIEW_SUFFIX.sub("", plain_doi(doi)).partition("/")
    if host == "academic.oup.com" or _NUMBERED_SITE.search(path_before):
        suffix = re.sub(r"(?<=\w)/(\d{5,}(/.*)?|\d+/[A-Za-z].*)$", "", suffix)
    slug = _SLUG.search(suffix)
    # A DOI's own words, as in `10.1093/journal/name`, come before its first digit.
    if slug and re.search(r"\d", suffix[: slug.start()]) and _is_title(slug[0]):
        suffix = suffix[: slug.start()]
    return f"{prefix}/{suffix}"


def _is_title(slug: str) -> bool:
    return len(re.findall(r"(?<![^/-])[A-Za-z]{2,}(?![^/-])", slug)) > 1

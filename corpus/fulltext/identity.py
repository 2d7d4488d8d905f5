"""What the small print of a paper says about it: its DOI and its licence."""

import re
from collections.abc import Iterable

from corpus.links import clean_ids
from corpus.links.dois import plain_doi

_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
# These register data sets, and a paper names them to say where its data are.
_OF_DATA = ("10.5061/", "10.5281/", "10.6084/", "10.17605/", "10.17632/", "10.7910/")
_OF_OTHER_WORK = re.compile(
    r"(?i)\b(?:see also|related|comment(?:ary)? on|reply to|response to|correction to|erratum"
    r"|original article|linked|protocol|preprint of|available (?:at|from|in))\b"
)
_LICENCE_URL = re.compile(r"creativecommons\.org/(?:licenses|publicdomain)/([a-z-]+)/(\d\.\d)")


def doi_in(lines: Iterable[str]) -> str:
    """The first DOI that may be the paper's own. A wrong one would file it as another paper."""
    for line in lines:
        if (found := _DOI.search(line)) and not _OF_OTHER_WORK.search(line):
            doi = clean_ids({"doi": plain_doi(found[0])}).get("doi", "").lower()
            # A proof has noughts or crosses where its number will be.
            is_whole = re.search(r"/(?=.*[1-9]).*\w$", doi) and not re.search("xxx|0{6}", doi)
            if is_whole and not doi.startswith(_OF_DATA):
                return doi
    return ""


def licence_in(text: str) -> str:
    """The short name of the Creative Commons licence whose address the text gives."""
    if not (found := _LICENCE_URL.search(text)):
        return ""
    names = {"zero": "CC0", "mark": "Public Domain Mark"}
    return f"{names.get(found[1], f'CC {found[1].upper()}')} {found[2]}"

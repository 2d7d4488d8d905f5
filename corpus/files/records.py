"""The abstracts and addresses of papers, from whatever kind of file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from corpus.drafts import PaperDraft, PassageDraft
from corpus.files import values
from corpus.files.problems import FieldError
from corpus.links import identifiers_in, link_keys, url_key
from corpus.papers import ids_of
from corpus.reading.abstracts import abstract_passages, check_abstract_length
from corpus.reading.names import split_authors
from corpus.reading.tagged import has_tags, markup_passages, without_markup
from corpus.text import one_line
from jobs.errors import UserError

NO_ABSTRACT_YET = "Papers with no abstract, which is looked up when a link cites them"

_NO_ABSTRACT = re.compile(r"\[?(no abstract( available)?|abstract not available)\.?\]?", re.I)


def authors_of(value: object) -> tuple[str, ...]:
    """From one line, or from a list of names or of CSL's objects. Any other shape gives none."""
    if isinstance(value, str):
        return split_authors(values.optional_text(value, "authors"))
    names = (
        ", ".join(str(each[key]) for key in ("family", "given", "literal", "name") if each.get(key))
        if isinstance(each, dict)
        else each
        for each in (value if isinstance(value, list) else [])
    )
    return tuple(one_line(name) for name in names if isinstance(name, str) and name.strip())


def passages_of(abstract: object) -> tuple[PassageDraft, ...]:
    """An abstract given as one text, perhaps in HTML or JATS, or as a JSON list of sentences."""
    try:
        if isinstance(abstract, list):
            sentences = [values.text(sentence, "abstract") for sentence in abstract]
            check_abstract_length(sum(map(len, sentences)))
            return tuple(map(PassageDraft, filter(None, map(without_markup, sentences))))
        text = values.optional_text(abstract, "abstract")
        check_abstract_length(len(text))
    except UserError as error:
        raise FieldError("abstract", str(error)) from error
    if has_tags(text):
        return markup_passages(text)
    return () if _NO_ABSTRACT.fullmatch(text) else abstract_passages(without_markup(text))


class Addresses:
    """The URLs of one file's papers. Two papers filed under one URL would become one paper."""

    def __init__(self) -> None:
        self._owners: dict[str, tuple[str, ...]] = {}

    def given_to(self, paper: PaperDraft, urls: Sequence[str]) -> PaperDraft:
        """The paper with its own URLs. One that holds an identifier comes first."""
        if ids_of(paper):
            urls = [url for url in urls if self._is_own(url, paper)]
        first, *others = sorted(urls, key=lambda url: not identifiers_in(url)) or [""]
        aliases = (key for url in others for key in link_keys(url))
        return replace(paper, url=first, aliases=(*paper.aliases, *aliases))

    def _is_own(self, url: str, paper: PaperDraft) -> bool:
        parts, names = urlsplit(url), (paper.doi, paper.pmid, paper.pmcid)
        owner = self._owners.setdefault(url_key(url), names)
        is_anothers = any(a and b and a != b for a, b in zip(owner, names, strict=True))
        return bool(parts.path.strip("/") or parts.query) and not is_anothers

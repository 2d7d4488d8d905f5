"""BibTeX and biblatex."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from corpus import limits
from corpus.files.bibliographies.references import Reference
from corpus.files.problems import Place, Problem

# pylatexenc would drop these, and “p < 0.05” would lose its sign.
_SIGNS = {"textless": "<", "textgreater": ">", "lt": "<", "gt": ">", "textequals": "="}
_SIGNS |= {"textminus": "−", "textpercent": "%", "textbar": "|", "textunderscore": "_"}
_FONTS = re.compile(r"\\(?:texttt|textsf|textup|textmd|mbox|hbox)\b|\\href\{[^{}]*\}")
_RAISED = re.compile(r"(?:\\textsuperscript|(?<!\\)\^)\{([^{}]{1,30})\}|(?<![\\])\^(\d)(?=\$)")
# Between dollars, these make a formula. Otherwise the dollars are money.
_DOLLARS = re.compile(r"\\.|\$(?:[^$\s]{1,80}|(?=[^$]*[\\^_<>=])[^$]{1,200})\$(?!\d)|(\$)")


def read(text: str, name: str) -> Iterator[Reference | Problem]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ParsingFailedBlock

    # It logs what it also returns as a failed block.
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    for block in parse_string(text).blocks:
        place = Place(name, (block.start_line or 0) + 1)
        # A key or field that is used twice matters to LaTeX, but not here.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        # After a missing comma or stray words, the parser takes those for part of the next key.
        keys = [each.key for each in entry.fields] if isinstance(entry, Entry) else []
        if entry is None or any(re.search(r"\s", _without_comments(key)) for key in keys):
            yield Problem(place, "", "It is not whole BibTeX. Check its braces, quotes and commas.")
        elif isinstance(entry, Entry):
            fields = {_without_comments(each.key).lower(): str(each.value) for each in entry.fields}
            if entry is not block:
                fields = {key: value.strip('"') for key, value in fields.items()}
            try:
                yield _reference(fields, place)
            except (RecursionError, LookupError, AttributeError, TypeError):  # From pylatexenc.
                yield Problem(place, "", "Its LaTeX cannot be read. Check its commands and braces.")


def _without_comments(key: str) -> str:
    return re.sub(r"%.*\n", "", key).strip()


def _reference(fields: dict[str, str], place: Place) -> Reference:
    def verbatim(key: str) -> str:
        return re.sub(r"\\url\b|\\(?=\W|_)|[{}]", "", fields.get(key, "")).strip()

    archive, eprint = (
        (verbatim("eprinttype") or verbatim("archiveprefix")).lower(),
        verbatim("eprint"),
    )
    preprints = [f"https://arxiv.org/abs/{eprint}"] if archive == "arxiv" else []
    authors = re.split(r"\s+and\s+", _text(fields.get("author", "")))
    return Reference(
        place,
        title=_text(fields.get("title", "")),
        abstract=_text(fields.get("abstract", "")),
        journal=_text(fields.get("journal") or fields.get("journaltitle", "")),
        date=fields.get("year") or fields.get("date"),
        doi=verbatim("doi"),
        pmid=verbatim("pmid") or (eprint if archive in ("pubmed", "pmid") else ""),
        pmcid=verbatim("pmcid") or verbatim("pmc"),
        urls=[verbatim("url"), *preprints, *re.findall(r"https?://\S+", verbatim("howpublished"))],
        notes=[verbatim("note")],
        authors=[name for name in authors if name != "others"],
    )


def _text(latex: str) -> str:
    """Publishers leave %, &, $ and ~ as they are, which LaTeX would take for its own signs."""
    if len(latex) > 2 * limits.MAX_ABSTRACT_CHARACTERS or not re.search(r"[\\{$~]|--", latex):
        return latex
    latex = re.sub(r"\\.|([%&#])", lambda sign: f"\\{sign[1]}" if sign[1] else sign[0], latex)
    latex = _DOLLARS.sub(lambda found: r"\$" if found[1] else found[0], latex)
    latex = re.sub(r"(?<![\w.\\}])~", r"\\textasciitilde{}", _FONTS.sub("", latex))
    latex = _RAISED.sub(lambda raised: f"<sup>{raised[1] or raised[2]}</sup>", latex)
    return str(_decoder().latex_to_text(latex)).replace("\xa0", " ")


@cache
def _decoder() -> Any:
    from pylatexenc import latex2text

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    context = latex2text.get_default_latex_context_db()
    signs = [latex2text.MacroTextSpec(macro, sign) for macro, sign in _SIGNS.items()]
    context.add_context_category("signs", macros=signs, prepend=True)
    return latex2text.LatexNodes2Text(context, strict_latex_spaces=True)

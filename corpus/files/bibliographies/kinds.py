"""Telling a list of references by how it starts, whatever the file is called."""

import re

from corpus.decoding import ascii_start
from corpus.text import plain_line_ends, uncoloured
from jobs.errors import UserError

LABELS = {"medline": "PubMed format", "ris": "RIS", "bibtex": "BibTeX"}
SUFFIXES = {".nbib": "medline", ".ris": "ris", ".bib": "bibtex", ".bibtex": "bibtex"}

# A few short lines may stand above the first record. An article that quotes one has more.
_HEADER = r"\A(?:[^\n<{\[]{0,100}\n){0,12}?[ \t]*"
_READ = {
    "medline": rf"{_HEADER}PMID[- ] ?\d+\s*+(?<=\n)[A-Z]{{2,4}} *[- ] ",
    "ris": rf"{_HEADER}TY {{1,2}}[- ] +\w+\s*+(?<=\n)[A-Z][A-Z0-9] {{1,2}}[- ]",
    "bibtex": rf"(?:\A(?>(?:[ \t]*+(?:%.*)?\n)*)[ \t]*|{_HEADER})"
    r"@(?:\w+\s*[{(][^,\n]*,\s*[\w-]+\s*=|(?i:string|preamble|comment)\s*[{(])",
}
_NOT_READ = {
    "EndNote XML": r"\A\s*+(?:<\?xml[^>]*>)?\s*<xml>\s*<records>",
    "EndNote's tagged format": r"\A\s*%0 [A-Z].*\n%\w ",
    "Web of Science's plain text": r"\A\s*FN .*\nVR \d",
    "RefWorks' tagged format": r"\A\s*RT [A-Z].*\n[A-Z][A-Z0-9] ",
    "one of PubMed's layouts for reading": r"\A\s*1[.:] [^\n]*\b\d{4}\b[^\n]*(?:\n.*){1,99}?"
    r"\n(?:DOI: .*\n)(?:PMCID: .*\n)?PMID: \d+",
}


def bibliography_kind(data: bytes | str, name: str) -> str:
    """A key of `LABELS`, or nothing. A list in a format that cannot be read is refused."""
    start = plain_line_ends(uncoloured(ascii_start(data)))
    for label, pattern in _NOT_READ.items():
        if re.match(pattern, start):
            raise UserError(
                f"{f'“{name}”' if name else 'This'} is a list of references in {label}, which "
                "cannot be read. Export it again as RIS, BibTeX, CSL-JSON or in PubMed format."
            )
    by_name = (kind for suffix, kind in SUFFIXES.items() if name.lower().endswith(suffix))
    return next((kind for kind in _READ if re.match(_READ[kind], start)), next(by_name, ""))

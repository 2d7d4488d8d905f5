"""Authors' names, as stories, reference lists and records write them."""

import re
import unicodedata

_PARTICLES = "van|von|de|der|den|del|della|di|da|du|la|le|al|el|ter|ten|dos|bin"
# Latin capitals, with their accents.
_CAPITAL = "[A-ZÀ-ÖØ-ÞĀĆČĐĞİŁŐŘŚŞŠŹŻŽ]"
_LETTER = r"(?:[^\W\d_]|['’‐-](?=[^\W\d]{2}))"

NAME = rf"(?:(?:{_PARTICLES})[ -]|d['’]){{0,2}}{_CAPITAL}{_LETTER}{{1,40}}\b"
INITIALS = rf"(?:{_CAPITAL}\.(?:[ -]?{_CAPITAL}\.){{0,3}}|{_CAPITAL}(?:-?{_CAPITAL}){{0,3}}\b)"
OTHERS = r"(?:,? et\.? al\b\.?| and (?:(?:his|her|their) )?(?:colleagues|co-?workers|others))"
AND = r"(?:,? and |,? & )"

_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_INITIALS = re.compile(INITIALS)


def folded(text: str) -> str:
    """In lower case, and with no accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_UNACCENTED))
    return "".join(each for each in letters if not unicodedata.combining(each))


def name_parts(text: str) -> list[str]:
    """The words of names, spelt so that Müller is Mueller and van der Berg is Berg."""
    words = re.findall(r"[^\W\d_]{2,}", re.sub(r"['’]s\b|['’]", "", folded(text)))
    parts = [word for word in words if not re.fullmatch(_PARTICLES, word)] or words
    return [re.sub(r"(?<=[aou])e", "", word) for word in parts]


def family_name(author: str) -> str:
    """“Lee” for each of “Lee, Jin”, “Lee JK” and “Jin Lee”."""
    if "," in author:
        return author.partition(",")[0].strip()
    words = [word for word in author.split() if word.rstrip(".") not in ("Jr", "Sr", "2nd", "3rd")]
    before_initials = [word for word in words if not _INITIALS.fullmatch(word)]
    if before_initials and before_initials[-1] != words[-1]:
        return " ".join(before_initials)
    return words[-1] if words else ""


def split_authors(text: str) -> tuple[str, ...]:
    """The authors in one line, such as “Lee J, Park M” or “Lee, Jin; Park, Min”."""
    text = re.sub(OTHERS, "", " ".join(text.split()))
    if ";" in text:
        return tuple(filter(None, map(str.strip, text.split(";"))))
    authors: list[str] = []
    for group in filter(None, re.split(AND, text)):
        parts = [part.strip() for part in group.split(",") if part.strip()]
        if len(parts) == 2 and " " not in parts[0]:
            parts = [", ".join(parts)]
        for part in parts:
            if authors and _INITIALS.fullmatch(part):
                authors[-1] += f", {part}"
            else:
                authors.append(part)
    return tuple(authors)

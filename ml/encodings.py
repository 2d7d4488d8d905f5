"""Which encoding some bytes are in."""

from math import inf

from charset_normalizer import from_bytes

# What users bring, and how much less garbled than cp1252 each must look to be taken instead.
HANDICAPS = {
    **dict.fromkeys(["utf_8", "utf_16", "utf_32"], -0.7),
    "cp1252": 0.0,
    "cp1250": 0.03,
    "mac_roman": 0.04,
    "cp1251": 0.05,
}
# With no byte-order mark, any short file would pass for these.
WITH_NUL = dict.fromkeys(["utf_16_le", "utf_16_be"], -0.3)


def likeliest_encoding(sample: bytes, declared: str = "") -> str:
    """Python's name for it. `declared` is such a name too, and yields only to Unicode."""
    offered = {declared: -0.6} | HANDICAPS | (WITH_NUL if b"\0" in sample else {})
    matches = from_bytes(sample, 1, len(sample), inf, [*offered], preemptive_behaviour=False)
    return min((m.chaos + offered[e], e) for m in matches for e in m.could_be_from_charset)[1]

"""Which encoding some bytes are in."""

from math import inf

from charset_normalizer import from_bytes

UNICODE = ("utf-8", "utf-16", "utf-32", "utf-16-le", "utf-16-be")
# How much less garbled than cp1252 each must look, since a few accents look right in all of them.
HANDICAPS = {"cp1252": 0.0, "cp1250": 0.06, "mac-roman": 0.08, "cp1251": 0.08}


def likeliest_encoding(sample: bytes, declared: str = "") -> str:
    """Unicode if it fits, else `declared`, else the least garbled. Names are those of `codecs`."""
    doubt = 1 + (40 / (len(sample) + 1)) ** 2
    offered = {name: handicap * doubt for name, handicap in HANDICAPS.items()} | {declared: -1e3}
    # Any short file would pass for UTF-16 with no byte-order mark, but few have so many NULs.
    offered |= dict.fromkeys(UNICODE if sample.count(0) * 4 > len(sample) else UNICODE[:3], -1e6)
    names = {name.replace("-", "_"): name for name in offered}
    matches = from_bytes(sample, threshold=inf, cp_isolation=[*names], preemptive_behaviour=False)
    fitting = [(names[name], it.chaos) for it in matches for name in it.could_be_from_charset]
    return min(fitting, key=lambda fit: offered[fit[0]] + fit[1])[0]

"""A fictional paper, in each format that a whole paper comes in."""

from html import escape

TITLE = "Nettle tea and blood pressure in night porters: a randomised trial"
DOI = "10.5555/nettle.2031.7"
ABSTRACT = (
    "We randomly assigned 240 night porters to drink nettle tea or hot water for twelve weeks. "
    "Nettle tea lowered systolic blood pressure more than hot water did. It had no effect on "
    "sleep, and larger trials should test whether the benefit lasts."
)
# Each heading's level and words, and the paragraphs below it.
SECTIONS = [
    (
        1,
        "Introduction",
        [
            "Night work raises the risk of stroke by 30% [1]. Herbal teas are cheap, and porters "
            "drink a great deal of them, but no trial has tested what they do to the heart."
        ],
    ),
    (
        1,
        "Methods",
        [
            "Porters at nine hotels drank three cups on each shift. A nurse who did not know their "
            "group measured their blood pressure at the start and after twelve weeks."
        ],
    ),
    (1, "Results", []),
    (
        2,
        "Blood pressure",
        [
            "Systolic pressure fell by 6.1 mmHg with nettle tea and by 0.4 mmHg with hot water "
            "(Table 1). The difference was the same in men and in women."
        ],
    ),
    (2, "Side effects", ["Eleven porters who drank nettle tea reported a mild rash."]),
    (
        1,
        "Discussion",
        [
            "Our trial was short, and cannot say whether nettle tea prevents strokes. An earlier "
            "survey found no link with sleep (Marlow and Finch, 2019)."
        ],
    ),
]
CAPTION = "Outcomes after twelve weeks."
TABLE = [
    ["Outcome", "Nettle tea", "Hot water"],
    ["Systolic pressure (mmHg)", "128.2", "133.9"],
    ["Hours of sleep", "6.4", "6.5"],
]
REFERENCE = "Quill AB, Tarn C. Shift work and stroke. Journal of Invented Medicine. 2018;4:11-19."
# A story that reports the paper, and cites nothing.
STORY = """# Nettle tea lowers blood pressure in night porters

Nettle tea lowers blood pressure in night porters, according to a new trial.

The researchers assigned 240 porters to nettle tea or hot water. They found no effect on sleep."""


def paper_jats(*, doi=DOI, pmcid="", abstract=ABSTRACT, sections=SECTIONS):
    body, depth = "", 0
    for level, heading, paragraphs in sections:
        body += "</sec>" * (depth - level + 1) + f"<sec><title>{escape(heading)}</title>"
        body += "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
        depth = level
    body = body.replace("[1]", '[<xref ref-type="bibr" rid="r1">1</xref>]') + "</sec>" * depth
    head, *rows = ("<tr>" + "".join(f"<td>{it}</td>" for it in row) + "</tr>" for row in TABLE)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) v1.2//EN" "JATS-archivearticle1.dtd">
<article xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta>
  <article-id pub-id-type="doi">{doi}</article-id>
  <article-id pub-id-type="pmcid">{pmcid}</article-id>
  <title-group><article-title>{TITLE}</article-title></title-group>
  <permissions><license xlink:href="https://creativecommons.org/licenses/by/4.0/"/></permissions>
  <abstract><p>{escape(abstract)}</p></abstract>
</article-meta></front>
{body and f"<body>{body}</body>"}
<back><ref-list><ref id="r1"><mixed-citation>{REFERENCE}</mixed-citation></ref></ref-list></back>
<floats-group><table-wrap><label>Table 1</label><caption><p>{CAPTION}</p></caption>
  <table><thead>{head}</thead><tbody>{"".join(rows)}</tbody></table>
</table-wrap></floats-group></article>""".encode()


def paper_text():
    parts = [TITLE, "Abstract", ABSTRACT]
    for _, heading, paragraphs in SECTIONS:
        parts += [heading, *paragraphs]
    table = "\n".join(map("\t".join, TABLE))
    return "\n\n".join([*parts, f"Table 1. {CAPTION}", table, "References", f"1. {REFERENCE}"])

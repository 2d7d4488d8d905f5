import pytest

from corpus import limits
from corpus.reading import abstract_passages, split_sentences
from jobs.errors import UserError


def split(text, *options):
    return [text[start:end] for start, end in split_sentences(text, *options)]


@pytest.mark.parametrize(
    "marked",
    [
        "Okafor et al. found a link (p < 0.05).|Dr. Lind compared tea vs. Coke.|It helped.",
        "Okafor et al. (2019) disagree.|So does Prof. J. R. Lind of St. Olave's.",
        "The U.S. Senate met on Jan. 5.|Few live in the U.S.|The rest left.",
        "Flu eased in the U.K.|Clinics shut early.|It spread across the U.S.|Schools stayed open.",
        "It is in the U.K. Biobank data and in the U.S. Food and Drug Administration's files.",
        "In the U.S. Americans nap, says a paper from the U.S. CDC about U.S. Latinos.",
        "They ate nuts, seeds, etc.|Weight fell.|Tea, milk, etc. were free.",
        "They ate at 6 p.m.|Sleep came early.|We met at 9 a.m. Tuesday at Tea Inc.|Sales rose.",
        "They took vitamin D.|Levels rose to 75 nmol/L.|Bones hardened.",
        "E. coli grew, e.g. Strain 4 in Fig. 2.|mRNA levels fell.|45 people left.",
        "“Does it work?” she asked.|“It does.”|Nobody cheered!|Why?",
        "Tea helps (see Lind 2019. Table 2) at night.|(It is cheap.|It is warm.)",
        "Tea lowers blood pressure (1, 2).|It is cheap.",
        "Tea lowers blood pressure. (1, 2)|It is cheap.[3][4]|It is warm.[5-7]|Drink it.",
        "Tea lowers blood pressure.¹²|It is cheap.3,4|It is warm. (5), (6).|Drink it.",
        "Tea helps. https://doi.org/10.1000/tea|It is cheap. (Source)|Drink it.",
        "1. Drink tea.|2. Sleep well.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    assert split(marked.replace("|", " ")) == marked.split("|")


def test_a_blank_line_ends_a_sentence_and_a_wrapped_line_does_not():
    assert split("No stop here\r\n\r\nTea helps\nsleep. ") == ["No stop here", "Tea helps\nsleep."]


def test_no_sentence_ends_inside_a_link():
    assert split("Read Tea. A review now. Then rest.", [(5, 18)]) == [
        "Read Tea. A review now.",
        "Then rest.",
    ]


def test_endless_text_is_cut_between_words():
    pieces = split("word " * 2000)
    assert max(map(len, pieces)) <= limits.MAX_SENTENCE_CHARACTERS
    assert " ".join(pieces).split() == ["word"] * 2000


@pytest.mark.parametrize(
    "text",
    [
        "Background: Tea is common. Results: It helped. Nobody left.",
        "Abstract\nBackground\nTea is\ncommon.\r\nResults:\r\nIt helped. Nobody left.",
        "BACKGROUND Tea is common. RESULTS It helped. Nobody left.",
        "Background. Tea is common. Results. It helped. Nobody left.",
        "(1) Background: Tea is common. (2) Results: It helped. Nobody left.",
    ],
)
def test_an_abstracts_labels_become_sections(text):
    assert [(each.section.lower(), each.text) for each in abstract_passages(text)] == [
        ("background", "Tea is common."),
        ("results", "It helped."),
        ("results", "Nobody left."),
    ]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_an_abstract_reads_the_same_with_any_line_ends(line_end):
    text = "Background\nTea is common\n\nResults\nIt helped."
    assert abstract_passages(text.replace("\n", line_end)) == abstract_passages(text)


def test_a_sentence_that_starts_like_a_label_keeps_its_words():
    [passage] = abstract_passages("Results were mixed.")
    assert (passage.section, passage.text) == ("", "Results were mixed.")


def test_a_whole_paper_is_refused_as_an_abstract():
    with pytest.raises(UserError, match="abstract alone"):
        abstract_passages("Tea. " * limits.MAX_ABSTRACT_CHARACTERS)

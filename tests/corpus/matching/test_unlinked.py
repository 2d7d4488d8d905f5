"""Which words of a story cite a work without a link."""

import pytest

from corpus.articles import store_article
from corpus.matching.mentions import find_mention
from corpus.models import Citation
from corpus.reading import read_article
from corpus.reading.works import read_work
from jobs.errors import UserError
from tests.support.references import ENTRY

APA = "Lee, J., Park, M., & Kim, A. (2020). Tea and sleep in older adults. Sleep, 43(2), 11-19."
WU = "Wu A. Milk and hip fracture. Bone. 2019;1:2."
LINK = "[a trial](https://doi.org/10.1000/tea)"


def references_in(story):
    sentences = read_article(story).sentences
    return [each.text for it in sentences if it.kind == "body" for each in it.references]


@pytest.fixture
def stored(project):
    def store(story):
        article, _ = store_article(project, read_article(story))
        return [
            (each.origin, each.anchor)
            for each in Citation.objects.filter(sentence__article=article)
        ]

    return store


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("Tea helps (Lee et al., 2020).", ["Lee et al., 2020"]),
        ("Tea (Lee 2020) helps.", ["Lee, 2020"]),
        ("Tea helps (Lee, 2020, p. 4).", ["Lee, 2020"]),
        ("Tea helps [Lee & Wu, 2020].", ["Lee & Wu, 2020"]),
        ("It helps (Lee, 2019a, b; Wu, 2020).", ["Lee, 2019a", "Lee, 2019b", "Wu, 2020"]),
        ("It helps (see O'Neil et al. 2015).", ["O'Neil et al., 2015"]),
        ("However, Lee and Wu (2018) found that tea helps.", ["Lee and Wu, 2018"]),
        ("García-López et al. (2017) disagree.", ["García-López et al., 2017"]),
        ("It helps, according to van der Berg (2011).", ["van der Berg, 2011"]),
        ("Jaws (1975) was a film.", []),
        ("It rained (March 2020) and (since 2019) more.", []),
        ("She won (in Paris 2024), aged 30 (born 1994).", []),
    ],
)
def test_author_and_year(text, cited):
    assert references_in(text) == cited


def test_a_bracket_after_the_full_stop_cites_the_sentence_before():
    first, second = read_article("Tea helps. (Lee 2020) Milk does not.").sentences
    assert (len(first.references), second.references) == (1, ())


@pytest.mark.parametrize(
    "story",
    [
        "Tea helps [1]. Milk hurts [2].\n\nReferences\n1. {}\n2. {}",
        "Tea helps [1-2].\n\n[1] {}\n\n[2] {}",
        "Tea helps (1). Milk hurts (2).\r\n\r\n1. {}\r\n2. {}\r\n",
        "Tea helps.¹ Milk hurts.²\n\n¹ {}\n\n² {}",
        "Tea helps.1 Milk hurts.2\n\nNotes\n\n1 {}\n\n2 {}",
        "Tea helps.[^a] Milk hurts.[^b]\n\n[^a]: {}\n[^b]: {}",
        "Tea helps (Lee et al., 2020). Milk hurts (Wu, 2019).\n\nReferences\n\n{}\n\n{}",
        "<p>Tea helps.<sup>1</sup> Milk hurts.<sup>2</sup><h2>Sources</h2><ol><li>{}<li>{}</ol>",
        "<p>Tea helps.<sup>1</sup> Milk hurts.<sup>2</sup><p><sup>1</sup> {}<p><sup>2</sup> {}",
    ],
)
def test_a_marker_takes_the_words_of_its_entry(story):
    assert references_in(story.format(ENTRY, WU)) == [ENTRY, WU]


def test_a_footnote_may_repeat_the_last_or_cite_in_passing_or_only_remark():
    notes = [WU, "Ibid., p. 4.", "See Kim et al. (2018).", "She has since left the firm."]
    story = "One.[^1] Two.[^2] Three.[^3] Four.[^4]\n\n"
    story += "\n".join(f"[^{number}]: {note}" for number, note in enumerate(notes, 1))
    assert references_in(story) == [WU, WU, "Kim et al., 2018"]


def test_an_entry_that_says_little_and_a_number_with_no_entry_still_count():
    story = "Tea helps [1]. Salt hurts [9].\n\nReferences\n1. Tea and sleep"
    assert references_in(story) == ["Tea and sleep", ""]


def test_namesakes_in_the_list_are_told_apart_by_their_co_authors():
    alone = "Lee, J. (2020). Salt and sleep in children. Sleep, 43(1), 1-9."
    story = (
        f"Salt hurts (Lee, 2020). Tea helps (Lee et al., 2020).\n\nReferences\n\n{APA}\n\n{alone}"
    )
    assert references_in(story) == [alone, APA]


@pytest.mark.parametrize(
    "entry",
    [
        "Lee J, Park M, et al. Tea and sleep in older adults. Sleep. 2020;43(2):11-19.",
        APA,
        "Lee, J. and Park, M. (2020) ‘Tea and sleep in older adults’, Sleep, 43(2), pp. 11–19.",
        "Lee, Jin, and Min Park. “Tea and sleep in older adults.” Sleep 43, no. 2 (2020): 11–19.",
        "J. Lee and M. Park, “Tea and sleep in older adults,” Sleep, vol. 43, pp. 11–19, 2020.",
        "Lee, J. et al. Tea and sleep in older adults. Sleep 43, 11–19 (2020).",
    ],
)
def test_the_usual_styles_are_read(entry):
    work = read_work(entry)
    assert (work.title, work.year) == ("Tea and sleep in older adults", 2020)
    assert "Lee" in work.first_author


@pytest.mark.parametrize(
    ("text", "words", "journal"),
    [
        ("A study in The Lancet found that tea helps.", "A study in The Lancet", "The Lancet"),
        ("A report in JAMA put the toll at 500.", "A report in JAMA", "JAMA"),
        ("Tea helps, a study in China found.", "a study", ""),
        ("Tea helps, according to new research.", "new research", ""),
        ("Writing in Nature, Lee calls tea safe.", "Writing in Nature", "Nature"),
    ],
)
def test_a_mention_of_a_study(text, words, journal):
    mention = find_mention(text)
    assert (text[mention.start : mention.end], mention.journal) == (words, journal)


@pytest.mark.parametrize(
    "text",
    [
        "The trial found him guilty.",
        "A research professor says that tea helps.",
        "A police report says that he fled.",
        "A larger study will show whether it helps.",
    ],
)
def test_words_that_mention_no_study(text):
    assert find_mention(text) is None


def test_a_study_is_listed_once_however_often_the_story_returns_to_it(stored):
    story = (
        "A study in The Lancet found that tea helps. The study found more. A 2019 trial found less."
    )
    assert stored(story) == [("mention", "A study in The Lancet"), ("mention", "A 2019 trial")]


def test_the_lead_to_a_linked_study_is_no_mention_but_another_study_is(stored):
    story = f"Tea helps, a new study finds. It was {LINK}. An earlier study found no effect."
    assert stored(story) == [("link", "a trial"), ("mention", "An earlier study")]


def test_a_linked_citation_is_not_counted_twice(stored):
    story = "Tea helps ([Lee et al., 2020](https://doi.org/10.1000/tea))."
    assert stored(story) == [("link", "Lee et al., 2020")]


def test_too_many_references_are_refused():
    with pytest.raises(UserError, match="5,000 references"):
        read_article("Tea helps (Lee, 2020).\n\n" * 5001)

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ml.flags.publication import study_type
from ml.flags.raising import rule_flags
from ml.judging.records import CitedClaim
from ml.papers import PaperFacts

IN_MICE = (
    "Memory loss affects millions of people.",
    "We fed aged mice a fernleaf extract for eight weeks.",
    "The extract restored their memory.",
    "It may one day help patients.",
)


def flags(claim, *passages, sentence="", **paper):
    found = rule_flags(CitedClaim(claim, passages, sentence=sentence, paper=PaperFacts(**paper)))
    return {flag.kind: flag for flag in found}


@pytest.mark.parametrize(
    ("claim", "passage"),
    [
        ("a third of adults snore", "Snoring was reported by 33% of adults."),
        ("one in five adults snores", "Snoring was reported by 19.4%."),
        ("9 out of 10 adults snore", "Of 400 adults, 88% snored."),
        ("two-thirds of adults snore", "Snoring was reported by 132 of 200 adults."),
        ("25% of adults snore", "Snoring was common (50/200)."),
        ("thirty-five percent of adults snore", "Snoring was reported by 35·2%."),
        ("nearly half of adults snore", "Snoring was reported by 46%."),
        ("more than 30 per cent snore", "Snoring was reported by 37%."),
        ("30% of adults do not sleep well", "In all, 70% of adults slept well."),
        ("40-50 percent of adults snore", "Snoring was reported by 44%."),
        ("40% of adults snore", "Estimates range from 30% to 50%."),
        ("tea cuts the risk by 23%", "The hazard ratio was 0.77 (95% CI 0.65-0.91)."),
        ("tea raises the risk by 40%", "Risk rose with tea (OR = 1.41)."),
        ("tea doubles the risk", "Risk rose with tea (RR 2.1)."),
        ("tea drinkers are twice as likely to fall", "Falls occurred in 12% vs 6%."),
        ("tea halved falls", "Falls declined from 80 to 41 a year."),
        ("tea raises the risk threefold", "The odds ratio was 3.2."),
        ("tea raises the risk by 200%", "Risk rose 3-fold."),
        ("walking half an hour helps", "They walked for 30 min."),
        ("two years of walking helps", "They walked for 24 months."),
        ("walkers lost 11 pounds", "Walkers lost 5.0 kg."),
        ("towns warmed by 3.6 degrees Fahrenheit", "Towns warmed by 2 °C."),
        ("eight weeks of walking helps", "We measured it at 4, 8 and 12 weeks."),
        ("a study of half a million people", "We followed 498,043 adults."),
        ("1.2 million people snore", "We estimate 1 230 000 cases."),
        ("a study of 200 people", "We enrolled 120 men and 80 women."),
    ],
)
def test_a_figure_may_be_written_another_way(claim, passage):
    assert flags(claim, passage) == {}


@pytest.mark.parametrize(
    "claim",
    [
        "omega-3 and omega 6 fats help in type 2 diabetes",
        "vitamin B12 shortens COVID-19 and H1N1",
        "PM2.5 and CO2 rose between 1990 and 2015, and in the 2020s",
        "tea helps sleep [12]",
        "tea helps sleep (3, 4)",
        "tea helps sleep 16.",
        "a third dose helps in the second half of pregnancy",
        "a double-blind trial in triple-negative cancer changed its half-life",
        "two studies say that one of the teas helps",
        "5-HTP helps in stage 4 cancers, 24/7",
    ],
)
def test_names_years_and_markers_are_not_figures(claim):
    assert flags(claim, "It helped in 71% of cases.") == {}


@pytest.mark.parametrize(
    ("claim", "passage", "words"),
    [
        ("tea cuts the risk by 50%", "Tea cut the risk by 15%.", "50%"),
        ("tea cuts the risk by 35%", "The HR was 0.77 (95% CI 0.65-0.91).", "35%"),
        ("95% of adults snore", "It was 20% (95% CI 15-25).", "95%"),
        ("half of adults snore", "Snoring was reported by 33%.", "half"),
        ("one in three adults snores", "Snoring was reported by 12%.", "one in three"),
        ("more than 40% snore", "Snoring was reported by 31%.", "40%"),
        ("tea triples the risk", "Risk rose with tea (RR 1.3).", "triples"),
        ("eight weeks of walking helps", "They walked for 8 months.", "eight weeks"),
        ("three cups a day help", "They drank 6 cups a day.", "three cups"),
        ("a study of 5,000 people", "We enrolled 500 adults.", "5,000"),
        ("a study of 40 people", "Sleep improved by 40%.", "40"),
        ("75 percent of adults snore", "Snoring is widespread.", "75 percent"),
    ],
)
def test_a_figure_that_the_abstract_lacks_is_flagged_with_both_sides(claim, passage, words):
    flag = flags(claim, "Little is known.", passage)["number_mismatch"]
    assert (flag.claim_words, words in flag.detail) == (words, True)
    assert flag.evidence_words in {passage, "Little is known."}


@given(st.lists(st.sampled_from([*"0159.,-/% ", "half ", " in ", "a ", "million", "9" * 400])))
@example([".", "9" * 400, "%"])
def test_any_jumble_of_digits_can_be_read(pieces):
    text = "".join(pieces)
    assert set(flags(f"{text} more", f"HR {text} vs {text}")) <= {"number_mismatch"}


def test_a_study_in_mice_is_flagged_from_its_text_or_its_record():
    claim = "fernleaf restores memory"
    assert flags(claim, *IN_MICE)["animal_study"].evidence_words == IN_MICE[1]
    assert "animal_study" in flags(claim, "It worked.", title="Fernleaf and memory in rats")
    by_record = flags(claim, "It worked.", species=("Animals", "Mice"))
    assert by_record["animal_study"].evidence_words == "Animals, Mice"
    assert "animal_study" in flags(claim, "Rats were fed it.", "It has potential for patients.")
    assert "animal_study" in flags("gene therapy reverses memory loss", *IN_MICE)


def test_a_study_of_human_cells_is_not_one_of_people():
    found = flags("fernleaf stops cancer", "It slowed three cell lines.", species=("Humans",))
    assert "cells" in found["animal_study"].detail


@pytest.mark.parametrize(
    ("claim", "passages", "more"),
    [
        ("fernleaf restores memory", IN_MICE, {"sentence": "In mice, fernleaf restores memory."}),
        ("fernleaf blocks a receptor on neurons", IN_MICE, {}),
        ("fernleaf helps", ("It works in mice.", "We gave it to 80 older adults."), {}),
        ("fernleaf helps", ("Red blood cells rose in patients who took it.",), {}),
        ("fernleaf helps", ("Births after in vitro fertilisation rose.",), {}),
        ("fernleaf helps", ("As in mice, it helped.",), {"publication_types": ("Clinical Trial",)}),
        ("warming harms bumblebees", ("Colonies shrank.",), {"species": ("Animals",)}),
    ],
)
def test_a_claim_that_misleads_nobody_is_no_animal_study(claim, passages, more):
    assert flags(claim, *passages, **more) == {}


@pytest.mark.parametrize(
    ("paper", "kinds"),
    [
        ({"notice": "retracted"}, {"retracted"}),
        ({"notice": "concern"}, {"retracted"}),
        ({"notice": "corrected"}, set()),
        ({"publication_types": ("Retracted Publication",)}, {"retracted"}),
        ({"title": "RETRACTED ARTICLE: Tea and sleep"}, {"retracted"}),
        ({"title": "Retracted papers are still cited"}, set()),
        ({"title": "Retraction of the eyelid after surgery"}, set()),
        ({"is_preprint": True}, {"preprint"}),
        ({"journal": "medRxiv"}, {"preprint"}),
        ({"doi": "10.1101/2031.01.02.345678"}, {"preprint"}),
        ({"doi": "10.1101/gr.345678"}, set()),
        ({"title": "How preprints changed medicine"}, set()),
    ],
)
def test_notices_and_preprints(paper, kinds):
    assert set(flags("tea helps", "Tea helped.", **paper)) == kinds


def test_an_abstract_may_announce_its_own_standing():
    passages = ("This article has been retracted.", "This preprint reports that tea helped.")
    found = flags("tea helps", *passages)
    assert (found["retracted"].evidence_words, found["preprint"].evidence_words) == passages


@pytest.mark.parametrize(
    ("types", "name"),
    [
        (("Review", "Meta-Analysis"), "meta-analysis"),
        (("Clinical Trial", "Randomized Controlled Trial"), "randomised trial"),
        (("Case Reports",), "case report"),
        (("Journal Article", "peer-review"), ""),
    ],
)
def test_the_most_telling_study_type_is_named(types, name):
    assert study_type(PaperFacts(publication_types=types)) == name

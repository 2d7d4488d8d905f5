import pytest

from ml.flags.raising import rule_flags
from ml.judging.records import CitedClaim
from ml.papers import PaperFacts
from ml.study import Study, describe

COHORT = (
    "Our prospective cohort study followed 2,400 women aged 24 to 44 in Denmark for six years.",
    "Tea was associated with fewer falls (HR 0.70; 95% CI 0.55-0.89).",
    "Falls occurred in 11% of tea drinkers and 17% of the others.",
    "Tea may strengthen bones.",
)


def flags(sentence):
    claim = sentence.partition("«")[2].partition("»")[0] or sentence
    cited = CitedClaim(claim, COHORT, sentence=sentence.replace("«", "").replace("»", ""))
    return [(it.kind, it.claim_words, it.evidence_words) for it in rule_flags(cited)]


@pytest.mark.parametrize(
    ("sentence", "kind", "said", "instead"),
    [
        ("Children who drink tea fall less", "population_mismatch", "Children", "aged 24 to 44"),
        (
            "Among men, a study found «tea drinkers fall less».",
            "population_mismatch",
            "men",
            "women",
        ),
        ("Japanese tea drinkers fall less", "population_mismatch", "Japanese", "Denmark"),
        (
            "Tea drinkers' risk was 30 percentage points lower",
            "absolute_risk",
            "30 percentage points",
            "HR 0.70",
        ),
        ("Tea drinkers had a 30% chance of a fall", "absolute_risk", "30% chance", "HR 0.70"),
        (
            "In a randomised trial, «tea drinkers fell less».",
            "design_mismatch",
            "randomised",
            "prospective cohort study",
        ),
        (
            "A study of 24,000 women found that «tea drinkers fell less».",
            "number_mismatch",
            "24,000",
            "2,400",
        ),
        ("Over 20 years, «tea drinkers fell less».", "number_mismatch", "20 years", "six years"),
        ("Tea strengthens bones", "overstated", "strengthens", "may strengthen bones"),
        ("Tea is proven to be linked to fewer falls", "overstated", "proven", "fewer falls"),
        ("Tea prevents falls", "causal_overstatement", "prevents", "associated with"),
    ],
)
def test_a_near_miss_is_flagged_with_the_words_on_both_sides(sentence, kind, said, instead):
    [found] = flags(sentence)
    assert found[:2] == (kind, said)
    assert instead in found[2]


@pytest.mark.parametrize(
    "sentence",
    [
        "Women who drink tea fall less",
        "Adults who drink tea fall less",
        "Japanese researchers found that «tea drinkers fall less».",
        "Tea drinkers' risk was 30% lower",
        "Tea drinkers' risk was 6 percentage points lower",
        "Tea drinkers had an 11% chance of a fall",
        "In an observational study of 2,400 Danish women, «tea drinkers fell less».",
        "Tea might strengthen bones",
        "The study could not show that «tea prevents falls».",
    ],
)
def test_its_faithful_twin_is_not(sentence):
    assert flags(sentence) == []


@pytest.mark.parametrize(
    ("paper", "is_protocol"),
    [
        (PaperFacts("Tea and falls: study protocol for a randomised trial"), True),
        (PaperFacts("Tea and falls: protocol for a multicentre cohort study"), True),
        (PaperFacts("Tea and falls", publication_types=("Clinical Trial Protocol",)), True),
        (PaperFacts("A protocol for the prevention of falls: a randomised trial"), False),
        (PaperFacts("Falls and adherence to the study protocol"), False),
    ],
)
def test_what_a_protocol_expects_is_no_result(paper, is_protocol):
    def kinds(claim):
        cited = CitedClaim(claim, ("We expect fewer falls with tea.",), paper=paper)
        return [flag.kind for flag in rule_flags(cited)]

    assert kinds("Tea drinkers fell less") == ["overstated"] * is_protocol
    assert kinds("The team will test whether tea drinkers fall less") == []


def test_a_study_is_described_in_its_own_words_or_its_records():
    found = describe(PaperFacts(), COHORT)
    assert found == Study("prospective cohort study", "2,400 women", "women aged 24 to 44")
    record = PaperFacts(publication_types=("Randomized Controlled Trial",), species=("Mice",))
    assert describe(record, ("It worked.",)).parts == {
        "Design": "Randomized Controlled Trial",
        "Studied": "Mice",
    }
    assert describe(PaperFacts(), ("It worked.",)).parts == {}


@pytest.mark.parametrize(
    ("who", "parts"),
    [("individuals", {}), ("individuals with gout", {"Studied": "individuals with gout"})],
)
def test_who_was_studied_is_shown_only_if_it_says_something(who, parts):
    assert describe(PaperFacts(), (f"We measured sleep in {who}.",)).parts == parts


@pytest.mark.parametrize(
    ("claim", "finding", "quoted"),
    [
        ("Tea cut falls", "Tea cut falls, but only among nurses.", "only among nurses"),
        (
            "Tea cut falls",
            "Tea cut falls only in those over 70.",
            "only in those over 70",
        ),
        ("Tea cut falls in nurses", "Tea cut falls, but only among nurses.", None),
        ("Tea cut falls for some", "Tea cut falls, but only among nurses.", None),
        ("Tea cut falls", "Tea cut falls not only among nurses.", None),
        ("Tea was popular", "Tea cut falls, but only among nurses.", None),
    ],
)
def test_a_subgroups_result_is_not_everyones(claim, finding, quoted):
    found = rule_flags(CitedClaim(claim, ("Tea was popular in our trial.", finding)))
    assert [it.evidence_words for it in found] == ([quoted] if quoted else [])

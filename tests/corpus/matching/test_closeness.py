import json

import pytest

from corpus.matching.closeness import closest, has_another_title
from corpus.reading.works import read_work
from corpus.services.crossref import draft_of as crossref_draft
from tests.support.references import ENTRY, MILK, TEA, draft_of

PAPER = draft_of(TEA)


def matches(reference, *papers):
    return closest(read_work(reference), papers or [PAPER, draft_of(MILK)])


@pytest.mark.parametrize(
    ("written", "as_cited"),
    [
        ("Green", "GREEN"),
        ("randomised", "randomized"),
        ("adults", "adutls"),
        (": a randomised trial", ""),
        ("2020", "2021"),
        ("Lee J, Park M, Müller A.", "Lee, Jin, et al."),
    ],
)
def test_a_reference_matches_despite_how_it_is_written(written, as_cited):
    assert matches(ENTRY.replace(written, as_cited)) == [PAPER]


@pytest.mark.parametrize(
    ("written", "as_cited"),
    [
        ("sleep in", "memory in"),
        ("older", "younger"),
        ("Green tea", "Tea"),
        ("Green tea", "No link between green tea"),
        ("a randomised trial", "a study protocol"),
        ("2020", "2015"),
        ("Lee J, Park M, Müller A.", "Smith J, Jones B."),
    ],
)
def test_a_reference_to_a_similar_paper_does_not_match(written, as_cited):
    assert matches(ENTRY.replace(written, as_cited)) == []


@pytest.mark.parametrize(
    ("cited", "fits"),
    [
        ("Lee et al., 2020", True),
        ("Lee, Park and Mueller, 2020", True),
        ("Lee and Park, 2020", False),
        ("Park et al., 2020", False),
        ("Lee et al., 2021", False),
        ("Wu et al., 2019", False),
    ],
)
def test_with_no_title_the_authors_and_the_year_must_be_exact(cited, fits):
    assert matches(cited) == [PAPER] * fits


def test_the_published_paper_comes_before_its_preprint_and_its_correction():
    others = draft_of(TEA, is_preprint=True), draft_of(TEA, title=f"Correction: {TEA.title}")
    assert matches(ENTRY, *others, PAPER) == [PAPER]


@pytest.mark.parametrize(
    ("title", "is_other"),
    [
        (MILK.title, True),
        ("Green tea and memory in young mice", True),
        (f"RETRACTED: {TEA.title}", False),
        ("Green tea and sleep in older adults", False),
        ("[Effects of an infusion on rest in the aged]", False),
        ("", False),
    ],
)
def test_whether_a_link_led_to_another_title(title, is_other):
    assert has_another_title(f"{ENTRY} doi:10.1000/tea", title) is is_other


def test_a_reference_that_gives_no_title_accuses_nobody():
    assert not has_another_title("Lee J, et al. Sleep. 2020;43:11. doi:10.1000/tea", MILK.title)


def test_a_recorded_top_hit_matches_only_its_own_reference(shared):
    def top_hit(name):
        reply = shared / "samples" / "paper_search" / f"crossref_search_{name}_top_hit.json"
        return crossref_draft(json.loads(reply.read_text())["message"]["items"][0])

    right, wrong = top_hit("right"), top_hit("wrong")
    reference = f"{right.authors[0].partition(',')[0]} A, et al. {right.title}. J. {right.year}."
    assert matches(reference, wrong, right) == [right]
    assert matches(reference, wrong) == []

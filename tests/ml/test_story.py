"""Fictional stories. Each line opens with the paper that it reports, or with "-" for none.

A line that cites a paper has its letter in capitals, "#" marks the headline, and "+" a line that
goes on in the same paragraph.
"""

import pytest

from ml.story.following import Reader
from ml.story.placing import place, weigh
from ml.story.records import Line, Source
from ml.story.weights import fitted_weights
from ml.story.wording import CUES, read_wording

NAPS = Source(
    "Daytime napping and recall in older adults",
    "We randomly assigned 412 adults aged over 65 to a daily nap or quiet rest for eight weeks. "
    "Nappers recalled 18% more words. Reaction times did not differ. Naps longer than an hour "
    "disturb night sleep.",
)
TEA = Source(
    "Green tea and blood pressure in nurses",
    "Among 9,300 nurses, drinking green tea was associated with lower systolic blood pressure. "
    "Decaffeinated tea had the same association.",
)

NEWS = """
a # A daily nap sharpens memory in old age
- Margaret Olsen, 81, has closed her curtains after lunch since she retired.
a A short daily nap can sharpen the memory of older people.
- Dementia affects about 55 million people worldwide.
A The study, published in Sleep Notes, followed 412 people over 65.
a Half were told to nap every day, while the others rested quietly.
a After eight weeks, the nappers recalled 18% more words.
a + Their reaction times did not change.
- + There was a catch.
- “This is a really exciting result,” said Dr Ines Carvalho, who led the work.
- + “Naps have had a bad press for far too long.”
a “We found that the benefit was largest in the oldest participants,” she said.
- Previous studies have linked long naps to a 30% higher risk of stroke.
B A separate study of 9,300 nurses looked at green tea.
b Those who drank it daily had lower blood pressure.
b + The effect was the same in those who drank it decaffeinated.
- Tom Reyes, a neurologist who was not involved in the research, called the trial small.
a In the new study, naps of over an hour disturbed sleep at night.
- The researchers hope to repeat the trial in care homes.
- The work was funded by the Harbour Trust.
- If you feel drowsy all day, talk to your doctor.
- People should keep their naps short.
"""
LINK_AT_THE_END = """
a # Wrens sing higher near motorways
a Wrens that nest beside motorways sing at a higher pitch, scientists have found.
- Birdsong has long been known to change with its surroundings.
a In a survey of 60 woods, the team recorded 900 males.
a Birds within 100 metres of a road sang nearly a third higher than those deep in the woods.
- Image: a wren on a fence post.
- Could traffic be changing other species too?
A The findings appear in Field Letters.
"""
FEATURE = """
- # The 7 best ways to wind down
- Evenings are for slowing down.
A Warm baths lower the body's core temperature (1).
- A tub is easy to find in most homes.
- Prices rose by 20% last year.
- Reading is another old favourite.
B One study of 80 students compared books with screens.
b It found that readers fell asleep sooner.
b + The researchers saw no change in how long they slept.
- Libraries lend books for free.
- Try a chapter tonight.
"""
UNLINKED_STUDY = """
a # Oats cut cholesterol, trial finds
A Eating oats cuts cholesterol, according to a new trial.
a The researchers gave 200 adults oats or cornflakes.
- A study in The Lancet found that barley did the same.
- + Its authors followed 5,000 people for a decade.
a In the latest trial, cholesterol fell by 7%.
"""
LINK_AFTER_ITS_STUDY = """
a # Hedges cool city streets
A Hedges cool city streets by two degrees, a new study has found.
a The team measured 40 streets over three summers.
b Another study found that ponds cooled streets less than hedges did.
B That paper was published in Urban Water.
"""
DATED = """
a # Cold swims lift mood
A A 2021 study found that cold swims lift mood.
a The researchers followed 61 swimmers for ten weeks.
- A 2009 study found that saunas raised mood by 12%.
"""
NO_LINK = """
a # Napping boosts memory
a Older people who nap remember more, researchers say.
a In a trial of 412 adults, nappers recalled 18% more words.
- Spain is famous for its siesta.
"""
TWO_PAPERS = """
a # Naps aid recall in older adults
a Older adults who napped recalled more words, researchers found.
b Nurses who drank green tea had lower blood pressure.
b + Decaffeinated tea had the same effect.
a Nappers had the same reaction times as those who rested.
"""
BACKGROUND_BETWEEN = """
a # Otters carry a favourite stone
A Sea otters keep one stone for years, a new study has found.
a The team filmed 74 otters off two islands.
a + Females kept their stones for longer than males.
- Otters were hunted for their fur until 1911.
- + Only a few hundred survived.
- The government banned nets from the bay last year.
- + Sales of crab fell by a third.
- Scientists think tool use is rare among mammals.
a Otters with a stone ate harder prey, the authors report.
"""
MANY_IN_PASSING = """
- # The long road to a quiet city
- The trams woke Ana Ruiz at five, and she moved twice to escape them.
- Her second flat faced a bakery.
- Its vans came at four.
- The third was above a bar.
- She bought earplugs by the box.
- Her neighbours wrote to the mayor.
- Nobody wrote back.
A Traffic noise raised blood pressure in a study published in Urban Health.
- Lisbon resurfaced 40 streets and lowered its speed limit.
B Trees muffle some of the sound.
- Ruiz planted three limes, and slept better than before.
C Double glazing helps too.
"""


def lines_of(story):
    lines, paragraph = [], 0
    for row in story.strip().splitlines():
        paragraph += row[2] != "+"
        cites = ("ABC".index(row[0]),) if row[0].isupper() else ()
        lines.append(Line(row[2:].lstrip("#+ "), paragraph, row[2] == "#", cites=cites))
    return lines


def placed(story, sources):
    """The story again, with the letters that `place` gives."""
    lines, rows = lines_of(story), story.strip().splitlines()
    letters = ("-" if number is None else "abc"[number] for number in place(lines, sources))
    return [
        row if row[0].isupper() else letter + row[1:]
        for row, letter in zip(rows, letters, strict=True)
    ]


def subject(source):
    return Source(source.title, source.abstract, is_subject=True)


@pytest.mark.parametrize(
    ("story", "sources"),
    [
        pytest.param(NEWS, [Source(), Source()], id="news, by wording alone"),
        pytest.param(NEWS, [NAPS, TEA], id="news, with abstracts"),
        pytest.param(NEWS, [Source(), TEA], id="news, with the lesser paper's abstract only"),
        pytest.param(LINK_AT_THE_END, [Source()], id="link at the end"),
        pytest.param(FEATURE, [Source(), Source()], id="a feature is about no one study"),
        pytest.param(UNLINKED_STUDY, [Source()], id="an unlinked study is not the linked one"),
        pytest.param(LINK_AFTER_ITS_STUDY, [Source(), Source()], id="link after its study"),
        pytest.param(DATED, [Source()], id="a year marks other work only after the first study"),
        pytest.param(NO_LINK, [subject(NAPS)], id="said to be about a paper"),
        pytest.param(TWO_PAPERS, [subject(NAPS), subject(TEA)], id="about two papers"),
        pytest.param(BACKGROUND_BETWEEN, [Source()], id="history and politics are background"),
        pytest.param(MANY_IN_PASSING, [Source()] * 3, id="a feature opens with no study"),
    ],
)
def test_each_sentence_goes_to_the_paper_that_it_reports(story, sources):
    assert placed(story, sources) == story.strip().splitlines()


def test_a_story_whose_only_link_is_to_earlier_work_is_not_checked_against_that():
    story = """
- # Kelp slows erosion
- Kelp beds halve erosion, a new study has found.
- The researchers measured 12 beaches.
A Earlier research found that seagrass traps sand.
- The team saw the largest effect in winter.
"""
    assert placed(story, [Source()]) == story.strip().splitlines()


def test_an_abstract_finds_a_sentence_that_has_no_cue_of_its_own():
    story = """
A A new study followed 412 people over 65.
- People should keep their naps short.
- Spain is famous for its siesta.
a Long naps disturb night sleep.
"""
    assert placed(story, [NAPS]) == story.strip().splitlines()
    assert placed(story, [Source()])[-1].startswith("-")


@pytest.mark.parametrize(
    ("link", "letter"),
    [("A new study followed 412 people.", "a"), ("Naps are an old habit in Spain.", "b")],
)
def test_an_unmatched_footer_gives_way_only_to_a_link_that_is_presented_as_the_news(link, letter):
    story = f"""
{letter} # Napping boosts recall
A {link}
{letter} The researchers found that nappers recalled 18% more words.
"""
    footer = Source(is_subject=True, is_known=False)
    assert placed(story, [Source(), footer]) == story.strip().splitlines()


@pytest.mark.parametrize(
    "headline",
    [
        "Health news in brief",
        "Naps and memory",
        "The science of the nap",
        "What a nap does to your memory",
        "Naps: everything you need to know",
        "Do naps sharpen memory? We asked the experts",
    ],
)
def test_a_headline_that_states_nothing_of_the_study_is_no_claim(headline):
    story = f"""
- # {headline}
A A daily nap sharpens memory, a new study has found.
a The researchers followed 412 people over 65.
"""
    assert placed(story, [NAPS]) == story.strip().splitlines()


def test_a_menu_above_the_headline_is_no_claim():
    story = """
- Home Health A daily nap sharpens memory, researchers find
a # A daily nap sharpens memory, researchers find
A The study followed 412 people over 65.
"""
    assert placed(story, [NAPS]) == story.strip().splitlines()


def test_what_is_credited_to_the_study_is_checked_though_its_abstract_has_none_of_it():
    story = """
A A new study followed 412 people over 65.
a The researchers found a lower risk of cancer, diabetes and stroke.
"""
    assert placed(story, [NAPS]) == story.strip().splitlines()


def test_the_stored_weights_are_for_the_features_that_a_story_has():
    """Else a feature that is renamed or added would count for nothing until the next fit."""
    reader = Reader(read_wording(lines_of(NEWS)), [NAPS, TEA])
    weights = fitted_weights()
    weighed = weigh(reader, weights).values()
    assert {name for each in weighed for name in each.features} == weights.context.keys()
    assert CUES.keys() <= weights.wording.keys()

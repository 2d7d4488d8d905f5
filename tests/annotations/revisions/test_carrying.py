import pytest
from django.urls import reverse

from annotations.interchange import undoing
from annotations.interchange.exporting import export
from annotations.items.story import place_sentence, story_citation
from annotations.items.sync import sync_citations
from annotations.models import Answer, Item, Verdict
from annotations.quality.figures import _answered_items
from annotations.review.accepting import accept, withdraw_acceptance
from annotations.review.items import review
from annotations.review.verdicts import rule
from corpus.articles import declare_version
from corpus.drafts import PaperDraft, PassageDraft
from corpus.given_papers import from_uploads
from corpus.library import add_papers
from corpus.models import Citation, Paper
from corpus.projects import create_project
from ml.judging.assertion import refers_back
from tests.support import uncited
from tests.support.builders import answer, configure, rating_item, ratings, span_items, spans
from tests.support.desk import FIXED_OATS, OATS, TEA, markdown, verdict_on
from tests.support.files import exported, load
from verification.pipeline.checks import start_check
from verification.reports.sign_off import sign_off
from verification.training import data

LEANING = "It always eases leg cramp in runners, [a trial](oats) found."
UNLINKED = "The researchers found that oats always eased leg cramp in runners."


def standing(article, words):
    verdict = verdict_on(article, words)
    return verdict.label, verdict.basis


def test_an_unchanged_sentence_keeps_its_ruling_and_a_changed_one_does_not(desk, reviewer):
    first = desk.check(OATS, TEA)
    rule(verdict_on(first, "Oats"), reviewer, outcome="contradicted")
    ruled = rule(verdict_on(first, "Tea"), reviewer, outcome="unrelated", note="Only in men.")
    second = desk.check("A new opening.", FIXED_OATS, TEA, replaces=first)
    kept = verdict_on(second, "Tea")
    for name in ("label", "reason", "note", "decided_by", "decided_at", "passage_id"):
        assert getattr(kept, name) == getattr(ruled, name)
    assert (kept.carried_from, kept.item.sentence) == (ruled, kept.sentence)
    assert standing(second, "Oats") == ("supported", "model")
    assert sign_off(second).summary == "Not ready. 1 claim is in the way: 1 unsupported."


def test_an_acceptance_is_kept_until_it_is_withdrawn(desk, reviewer):
    first = desk.check(OATS)
    accept(verdict_on(first, "Oats"), reviewer, note="Quoted.")
    second = desk.check(OATS, "More.", replaces=first)
    assert sign_off(second).is_ready
    withdraw_acceptance(verdict_on(second, "Oats"), reviewer)
    sync_citations(Citation.objects.values_list("pk", flat=True))
    assert not sign_off(second).is_ready
    assert not sign_off(desk.check(OATS, "Still more.", replaces=second)).is_ready


@pytest.mark.parametrize(
    ("revised", "basis"),
    [
        (OATS.replace("(oats)", "(tea)"), "model"),
        (OATS.replace("(oats)", "(unknown)"), ""),
        (OATS.replace("runners", "Runners"), "model"),
        ("[Oats](oats) always ease leg cramp in runners, a trial found.", "model"),
        (OATS.replace("[a trial]", "a [trial]"), "reviewer"),
        (OATS.replace("leg cramp", "leg\N{NO-BREAK SPACE}cramp"), "reviewer"),
    ],
)
def test_a_ruling_needs_the_same_words_link_and_paper(desk, reviewer, revised, basis):
    first = desk.check(OATS)
    rule(verdict_on(first, "Oats"), reviewer, outcome="supported")
    assert verdict_on(desk.check(revised, "More.", replaces=first), "Oats").basis == basis


@pytest.mark.parametrize(
    ("before", "after", "basis"),
    [
        (["Porridge is cheap."], ["Candy is cheap."], "model"),
        (["Porridge is cheap."], ["Porridge is cheap.", "Candy is dear."], "model"),
        (["Porridge is cheap.", "It is hot."], ["Candy is cheap.", "It is hot."], "model"),
        (["Good day.", "Porridge is cheap."], ["Good night.", "Porridge is cheap."], "reviewer"),
    ],
)
def test_support_does_not_outlive_what_the_sentence_refers_to(desk, reviewer, before, after, basis):
    first = desk.check(*before, LEANING)
    rule(verdict_on(first, "cramp"), reviewer, outcome="supported")
    assert verdict_on(desk.check(*after, LEANING, replaces=first), "cramp").basis == basis


def test_what_it_refers_to_may_stand_earlier_in_its_paragraph(desk, reviewer):
    first = desk.check(f"Porridge is cheap. Shops are full. {LEANING}")
    accept(verdict_on(first, "cramp"), reviewer)
    second = desk.check(f"Candy is cheap. Shops are full. {LEANING}", replaces=first)
    assert not sign_off(second).is_ready


def test_an_objection_outlives_a_change_around_its_sentence(desk, reviewer):
    leaning = LEANING.replace(" always", "")
    first = desk.check("Candy is cheap.", leaning)
    rule(verdict_on(first, "cramp"), reviewer, outcome="unrelated")
    second = desk.check("Candy is very cheap.", leaning, replaces=first)
    assert standing(second, "cramp") == ("unsupported", "reviewer")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("A trial found that it lowers blood pressure.", True),
        ("In a second trial, they lived longer.", True),
        ("Patients who got the drug lived longer.", True),
        ("Researchers said the berries lower blood pressure.", True),
        ("The opposite was true of women.", True),
        ("lowers blood pressure", True),
        ("The study found that tea lowers the risk of gout.", False),
        ("People who walk daily cut their risk of stroke by a third.", False),
    ],
)
def test_which_sentences_refer_back(sentence, expected):
    assert refers_back(sentence, "A study tested the risk from berries.") == expected


def test_a_claim_beside_its_link_needs_both_sentences_unchanged(desk, reviewer):
    link = "Details are in [a journal](oats)."
    first = desk.check("Oats always help.", link)
    [item] = span_items(first)
    review(item, reviewer, spans(item, "Oats always help"))
    rule(verdict_on(first, "Oats"), reviewer, outcome="supported")
    second = desk.check("Hello.", "Oats always help.", link, replaces=first)
    assert standing(second, "Oats") == ("supported", "reviewer")
    third = desk.check("Hello.", "Oats always cure.", link, replaces=second)
    assert not Verdict.objects.filter(sentence__article=third, basis="reviewer").exists()


def test_a_retraction_between_versions_sends_the_ruling_back(desk, reviewer):
    first = desk.check(OATS)
    rule(verdict_on(first, "Oats"), reviewer, outcome="supported")
    Paper.objects.update(notice=Paper.Notice.RETRACTED)
    second = desk.check(OATS, "More.", replaces=first)
    assert verdict_on(second, "Oats").review_cause == "sent_back"


def test_ratings_stay_with_the_abstract_that_was_rated(desk, project, reviewer):
    first = desk.check(OATS)
    review(verdict_on(first, "Oats").item, reviewer, ratings(1, 5))
    add_papers(project, [PaperDraft(doi="10.5555/oats", passages=(PassageDraft("No effect."),))])
    second = desk.check(OATS, "More.", replaces=first)
    rated, unrated = verdict_on(second, "Oats").claim.items.order_by("pk")
    assert (rated.state, len(rated.passages)) == ("retired", 2)
    assert (unrated.resolution, unrated.passage_texts) == (None, ("No effect.",))


def test_carried_answers_count_once(desk, project, annotator, teammate, client_of):
    configure(project, overlap=2)
    first = desk.check(OATS, TEA)
    oats, tea = span_items(first)
    for user in (annotator, teammate):
        answer(oats, user, spans(oats, "ease leg cramp"))
    for user in (annotator, teammate):
        answer(rating_item(oats), user, ratings(1, 5), comment="Clear.")
    answer(tea, annotator, spans(tea, "lowers gout"))

    def counted():
        learnt = [data.project_data(task, project) for task in ("spans", "support")]
        page = client_of(annotator).get(reverse("workbench:annotate", args=[project.slug]))
        return (
            [
                [[row.example for row in rows] for rows in (it.train, it.dev, it.test)]
                for it in learnt
            ],
            sorted(len(item.answers) for item in _answered_items(project)),
            [export(project, "annotations", it).count for it in ("label-studio-ratings", "brat")],
            page.context["settings"]["answered"],
        )

    before = counted()
    assert before[1:] == ([1, 2, 2], [1, 1], 3)
    second = desk.check("Hello.", OATS, TEA, replaces=first)
    assert counted() == before
    assert standing(second, "Oats") == ("supported", "annotators")
    assert Answer.objects.filter(item__sentence__article=second, comment="Clear.").count() == 2
    tea = span_items(second)[1]
    assert answer(tea, teammate, spans(tea, "lowers gout")).item.state == Item.State.SETTLED


def test_an_uncited_claim_keeps_its_evidence_and_its_side_of_the_split(desk, project, reviewer):
    first = uncited.make_story(project)
    review(uncited.find_evidence(uncited.detect(first), scores=(1, 1)), reviewer, ratings(5, 1))
    second = desk.store("Hello.", uncited.CLAIM, replaces=first)
    kept = verdict_on(second, "glacier")
    assert (kept.label, kept.decided_by, second.claims) == ("supported", "reviewer", "all")
    assert kept.item.passage_texts == uncited.EVIDENCE
    assert data._first_digests(project)[kept.item_id] == first.digest


def test_work_passes_through_a_version_that_was_never_checked(desk, reviewer):
    first = desk.check(FIXED_OATS, UNLINKED, claims="story")
    rule(verdict_on(first, "researchers"), reviewer, outcome="contradicted", note="Not always.")
    desk.store(FIXED_OATS, UNLINKED, "Oops.", replaces=first)
    third = desk.check(FIXED_OATS, UNLINKED, "Sorry.", replaces=first)
    kept = verdict_on(third, "researchers")
    assert (third.version, kept.citation.origin, kept.note) == (3, "story", "Not always.")


def test_a_story_sentence_that_now_reports_another_paper_is_checked_afresh(desk, reviewer):
    first = desk.check(FIXED_OATS, UNLINKED, claims="story")
    rule(verdict_on(first, "researchers"), reviewer, outcome="supported")
    second = desk.check(FIXED_OATS.replace("(oats)", "(tea)"), UNLINKED, replaces=first)
    assert not Verdict.objects.filter(sentence__article=second, basis="reviewer").exists()


def test_a_reviewers_placing_is_kept(desk, reviewer):
    first = desk.check(FIXED_OATS, UNLINKED, "Shops are full.", claims="story")
    link, reports, other = first.sentences.filter(kind="body")
    assert story_citation(reports)
    place_sentence(reports, None, reviewer)
    place_sentence(other, link.citations.get().pk, reviewer)
    second = desk.check(FIXED_OATS, UNLINKED, "Shops are full.", "More.", replaces=first)
    placed = [bool(story_citation(it)) for it in second.sentences.filter(kind="body")]
    assert placed == [False, False, True, False]


@pytest.mark.parametrize("is_mismatched", [False, True])
def test_a_reference_keeps_the_paper_that_a_person_chose(desk, reviewer, is_mismatched):
    first, second = desk.check(OATS), desk.check(OATS.replace("(oats)", "(tea)"), "More.")
    rule(verdict_on(first, "Oats"), reviewer, outcome="supported")
    Citation.objects.update(origin="reference", reference="Lind 2029")
    Citation.objects.filter(sentence__article=first).update(chosen_by="reviewer")
    if not is_mismatched:
        unmatched = {"url": "", "key": "", "paper": None, "abstract": None, "state": "pending"}
        Citation.objects.filter(sentence__article=second).update(**unmatched)
    with desk.committing():
        declare_version(second, first)
    kept = verdict_on(second, "Oats")
    assert (kept.label, kept.citation.paper.title) == ("supported", "Oats and leg cramp")


def test_saying_it_afterwards_overwrites_no_work_on_the_new_version(desk, reviewer, owner):
    first, second = desk.check(OATS, TEA), desk.check("Hello.", OATS, TEA)
    for words in ("Oats", "Tea"):
        rule(verdict_on(first, words), reviewer, outcome="uncertain")
    rule(verdict_on(second, "Tea"), owner, outcome="contradicted")
    shown = verdict_on(second, "Oats")
    with desk.committing():
        declare_version(second, first)
    assert verdict_on(second, "Oats").pk == shown.pk
    assert standing(second, "Oats") == ("uncertain", "reviewer")
    assert verdict_on(second, "Tea").decided_by == "owner"


@pytest.mark.parametrize("is_given_again", [False, True])
def test_an_embargoed_story_keeps_its_paper_and_its_secret(desk, project, reviewer, is_given_again):
    paper = "Barley and sleep\n\n" + "Barley lengthened deep sleep in shift workers. " * 12
    said = "Barley always lengthened deep sleep in shift workers, the researchers found."

    def check(*paragraphs, **options):
        with desk.committing():
            article = start_check(project, reviewer, markdown(*paragraphs), **options)
        desk.work()
        return article

    about = {"about": from_uploads([paper])}
    first = check(said, is_confidential=True, **about)
    rule(verdict_on(first, "always"), reviewer, outcome="uncertain")
    second = check(said, "More.", replaces=first.pk, **(about if is_given_again else {}))
    assert (second.is_confidential, second.about.count()) == (True, 1)
    assert standing(second, "always") == ("uncertain", "reviewer")


def test_an_export_of_both_versions_counts_once_where_it_is_imported(desk, project, annotator):
    first = desk.check(OATS)
    [item] = span_items(first)
    answer(item, annotator, spans(item, "ease leg cramp"))
    desk.check(OATS, "More.", replaces=first)
    other = create_project("Archive")
    with desk.committing():
        load(other, exported(project, "jsonl"), "all.jsonl")
    assert [len(item.answers) for item in _answered_items(other)] == [1]


def test_an_import_that_only_inherited_work_can_be_undone(desk, project, reviewer):
    first = desk.check(OATS)
    review(verdict_on(first, "Oats").item, reviewer, ratings(1, 5))
    upload = project.uploads.create(name="revised.md")
    with undoing.recording(upload):
        second = desk.store(OATS, "More.", replaces=first)
    assert standing(second, "Oats") == ("supported", "reviewer")
    undoing._undo(upload, lambda *progress: None)
    restored = project.verdicts.get(is_current=True)
    assert (restored.sentence.article, restored.is_final, restored.basis) == (
        first,
        False,
        "reviewer",
    )

import pytest
from django.core.management import CommandError, call_command
from playwright.sync_api import expect

from corpus.articles import store_article
from corpus.evidence import add_documents
from corpus.evidence.records import digest
from corpus.reading import read_article
from jobs.errors import JobStopped, UserError
from ml.errors import ModelError
from ml.progress import ignore_progress
from ml.records import ParaphrasedPair
from tests.support.builders import configure
from tests.support.pages import assert_accessible, on_laptop_and_phone
from tests.support.replay import Response, server
from tests.support.search import set_up_services, wikipedia_with
from verification.models.unlabelled import Paraphrase, UnlabelledPair
from verification.training.unlabelled import contents, launching, paraphrased_pairs
from verification.training.unlabelled.building import PATIENCE, Build, keyword_test

__all__ = ["server"]

CLAIM = "The sea level has risen by 20 centimetres since 1900."
EVIDENCE = "The sea level is rising because the ice is melting."
API = "/api/v1/projects/health-desk/unlabelled-set/"


def add_story(project, text):
    return store_article(project, read_article(text))[0]


def progress(project):
    return [(step.done, step.total, step.kept) for step in contents.steps(project)]


@pytest.fixture
def with_claims(project):
    """A build whose first two steps are done, with every sentence scored as a claim."""

    def build(*claims, on_progress=ignore_progress):
        unlabelled = launching.prepare(project)
        for sentence in add_story(project, " ".join(claims)).sentences.all():
            unlabelled.sentences.create(sentence=sentence, score=0.95)
        Build(unlabelled, ignore_progress).filter_articles()
        return Build(unlabelled, on_progress)

    return build


@pytest.fixture
def finished(project, with_claims):
    """One usable pair, and one whose passage lost its meaning on the way."""
    add_documents(project, f"{EVIDENCE} The sea is not still.".encode(), "sea.txt")
    build = with_claims(CLAIM)
    build.retrieve_passages()
    UnlabelledPair.objects.update(is_selected=True)
    for text, paraphrase in {
        CLAIM: "Up 20.",
        EVIDENCE: "Ice.",
        "The sea is not still.": "",
    }.items():
        build.unlabelled.paraphrases.create(digest=digest(text), text=paraphrase)
    build.back_translate()
    return build


@pytest.mark.parametrize(
    ("keywords", "matches"),
    [("Sea level", True), ("x; co2\ny", True), ("", True), ("ice", False), (".*z, (", False)],
)
def test_keywords_match_the_starts_of_words(keywords, matches):
    assert bool(keyword_test(keywords)("Sea-levels, CO₂ and the price of rice")) == matches


def test_pairs_need_both_paraphrases_and_follow_the_threshold(project, finished):
    assert paraphrased_pairs(project) == [ParaphrasedPair((CLAIM, EVIDENCE), ("Up 20.", "Ice."))]
    assert progress(project) == [(1, 1, 1), (1, 1, 1), (1, 1, 2), (2, 2, 2), (2, 2, 1)]
    configure(project, detection_threshold=0.99)
    assert paraphrased_pairs(project) == []


def test_other_keywords_filter_again_and_lose_no_work(project, finished):
    with pytest.raises(CommandError, match="No article"):
        call_command("build_unlabelled", project=project.name, keywords="walnut")
    assert paraphrased_pairs(project) == []
    call_command("build_unlabelled", project=project.name, keywords="sea")
    assert len(paraphrased_pairs(project)) == 1


def test_a_build_with_nothing_to_search_says_so(with_claims):
    with pytest.raises(UserError, match="add documents to the library"):
        with_claims(CLAIM).run()


def test_a_stopped_build_goes_on_without_searching_twice(project, with_claims, server, settings):
    def stop_at_the_second(progress):
        if progress.done:
            raise JobStopped

    set_up_services(server, settings)
    server.on("/wikipedia", wikipedia_with({"Sea": "The sea level rose and fell."}))
    build = with_claims("Sea level rose.", "Sea level fell.", on_progress=stop_at_the_second)
    with pytest.raises(JobStopped):
        build.retrieve_passages()
    assert progress(project)[2] == (1, 2, 1)
    Build(build.unlabelled, ignore_progress).retrieve_passages()
    searches = [each.query["srsearch"] for each in server.requests if "srsearch" in each.query]
    assert (searches, progress(project)[2]) == (["sea level rose", "sea level fell"], (2, 2, 2))


def test_failed_searches_are_left_for_the_next_build(project, with_claims, server, settings):
    set_up_services(server, settings)
    add_documents(project, EVIDENCE.encode(), "sea.txt")
    server.on("/wikipedia", Response(status=403))
    build = with_claims(*(f"Sea level rose in bay number {number}." for number in range(10, 18)))
    build.retrieve_passages()
    assert (len(server.requests), len(build.failures)) == (PATIENCE, 1)
    assert progress(project)[2] == (0, 8, 8)
    server.on("/wikipedia", wikipedia_with({"Sea": "The sea level rose and fell."}))
    build.retrieve_passages()
    assert progress(project)[2] == (8, 8, 16)


@pytest.mark.models
def test_a_missing_translation_model_is_named_with_its_setting(finished, settings, tmp_path):
    settings.ENCODERS_DIR = tmp_path
    Paraphrase.objects.all().delete()
    with pytest.raises(ModelError, match=r"opus-mt-en-de.*FACTCHECK_TO_GERMAN_MODEL"):
        finished.back_translate()


def test_the_api_builds_once_cancels_and_empties(project, finished, owner, client_of):
    def post(path="", **body):
        return client.post(API + path, body, "application/json")

    client = client_of(owner)
    first = post().json()
    assert first["examples"] == [{"original": [CLAIM, EVIDENCE], "paraphrase": ["Up 20.", "Ice."]}]
    assert post().json()["job"]["id"] == first["job"]["id"]
    assert post(keywords="walnut").status_code == client.delete(API).status_code == 400
    assert post("cancel/").json()["job"]["state"] == "cancelled"
    assert client.delete(API).status_code == 204
    assert progress(project) == [(0, 1, 0), *[(0, 0, 0)] * 4]


@pytest.mark.browser
@on_laptop_and_phone
def test_an_admin_builds_the_set_and_sees_it(finished, owner, page_of, run_jobs, screen):
    page = page_of(owner, **screen)
    page.goto("/admin/verification/unlabelledset/add/")
    page.get_by_role("button", name="Health desk").click()
    page.get_by_label("Keywords").fill("sea")
    page.get_by_role("button", name="Build the set").click()
    page.get_by_role("button", name="Cancel").wait_for()
    run_jobs("training")
    expect(page.get_by_role("link", name="Train with it")).to_be_visible(timeout=30_000)
    expect(page.get_by_role("row", name="Pairs back-translated")).to_contain_text("1 usable pair")
    assert_accessible(page)


@pytest.mark.models
def test_real_models_build_the_set_and_a_second_build_adds_only_what_is_new(
    project, settings, run_jobs
):
    settings.TO_GERMAN_MODEL = "google-t5/t5-small"
    settings.TO_ENGLISH_MODEL = "google/flan-t5-small"
    add_story(project, f"{CLAIM} Thank you all very much.")
    add_story(project, "The price of bread has risen by 20 percent since 2019.")
    library = (
        f"{EVIDENCE} The sea level has risen since 1900. The sea level rose by 20 centimetres."
    )
    add_documents(project, library.encode(), "sea.txt")
    job = launching.launch(project)
    run_jobs("training")
    job.refresh_from_db()
    assert (job.error, job.result) == ("", {"failures": []})
    assert progress(project)[:3] == [(2, 2, 1), (2, 2, 1), (1, 1, 3)]
    pairs = paraphrased_pairs(project)
    # Which samples of these small models are kept differs between machines.
    done, selected, _ = progress(project)[4]
    assert done == selected > 0
    assert Paraphrase.objects.filter(text__icontains="sea").exists()

    paraphrases = list(Paraphrase.objects.values())
    settings.TO_GERMAN_MODEL = "/no/model/is/needed"
    add_story(project, f"Good morning. {CLAIM}")
    launching.launch(project)
    run_jobs("training")
    assert launching.last_build(project).state == "succeeded"
    assert progress(project)[2] == (2, 2, 6)
    assert (list(Paraphrase.objects.values()), paraphrased_pairs(project)) == (paraphrases, pairs)

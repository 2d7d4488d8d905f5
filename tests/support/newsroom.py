"""One project with a real object behind every route, a rival project, and a member in each role."""

from types import SimpleNamespace

from axes.models import AccessAttempt
from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotations.answers import annotating
from annotations.interchange import undoing, uploads
from annotations.items.searches import record_retrieval
from annotations.queue.qualification import open_round
from annotations.review import items as item_reviews
from corpus.confidential import make_confidential
from corpus.evidence import add_documents
from corpus.feeds import follow_feed
from corpus.footers import about_copy
from corpus.models import CredibleSource, NoticeFile, ResearchDomain, Role
from corpus.projects import create_project
from corpus.tasks import fetch_article
from corpus.team.invitations import invite
from factcheck_site.tokens import issue_token
from jobs import control
from ml.cards import Card
from ml.recipes import RECIPES
from notifications import webhooks
from tests.support import uncited
from tests.support.builders import (
    answer,
    configure,
    make_rating_item,
    make_span_item,
    rating_item,
    ratings,
    spans,
    suggest,
)
from verification.models import ModelVersion, Task, TrainingRun
from verification.registry import versions
from verification.training.launching import launch
from verification.training.unlabelled.launching import prepare

# In every text of our project, and in nothing else.
OURS = "quokka"
RECIPE = RECIPES["spans-cpu"]
SENTENCE = f"Most {OURS} keepers say walnuts may sharpen an old memory, as [a study] found."
# Each of these is an answer or a suggestion that only reviewers may see.
TEAMMATES_CLAIM = "walnuts … memory"
GOLD_CLAIM = "keepers … sharpen"
BLIND_CLAIM = "say … old"
TEAMMATES_SCORES, GOLD_SCORES, BLIND_SCORES = (5, 1, 4), (1, 5, 3), (3, 1, 5)
TEAMMATES_COMMENT, SKIP_COMMENT, GOLD_NOTE = "Psst-answer", "Psst-skip", "Psst-gold"
BLIND_MODEL = "Psst-model"
OTHER_LINK = {"start": 0, "end": 4, "url": f"https://{OURS}.example/blog"}


def a_file():
    rows = f"text,url,anchor\nA {OURS} naps (a study).,https://journal.example/nap,a study\n"
    return SimpleUploadedFile(f"{OURS}.csv", rows.encode())


def build_newsroom():
    room = SimpleNamespace()
    _add_people(room)
    _add_items(room)
    _add_sources(room)
    _add_notices(room)
    _add_models(room)
    return room


def _add_people(room):
    for name in ("admin", "reviewer", "annotator", "teammate", "trainee", "outsider", "rival"):
        setattr(room, name, User.objects.create_user(name))
    room.site_admin = User.objects.create_superuser("site_admin")
    room.project = create_project(f"The {OURS} desk", room.admin, overlap=2, blind_percent=0)
    room.other_project = create_project("Rival desk", room.rival)
    room.project.memberships.create(user=room.reviewer, role=Role.REVIEWER)
    for user in (room.annotator, room.teammate, room.trainee):
        room.member = room.project.memberships.create(user=user)
    for user in (room.annotator, room.teammate):
        room.qualification = room.project.qualifications.create(user=user, percent=90, passed=True)
    invite(room.project, room.admin, role=Role.ADMIN, days=1, note=OURS)
    room.invitation = room.project.invitations.get()
    room.token = issue_token(room.admin, OURS)
    room.attempt = AccessAttempt.objects.create(username=OURS, failures_since_start=1)
    room.group = Group.objects.create(name="Editors")


def _add_items(room):
    project, pair = room.project, [room.annotator, room.teammate]

    def span_item(**options):
        return make_span_item(project, [SENTENCE], title=f"On the {OURS}", **options)

    room.half_answered, room.disputed, room.skipped = span_item(), span_item(), span_item()
    for item in (room.half_answered, room.disputed):
        answer(item, room.teammate, spans(item, TEAMMATES_CLAIM), comment=TEAMMATES_COMMENT)
    answer(room.disputed, room.annotator, spans(room.disputed, no_paper=True))
    annotating.hold(room.half_answered, room.annotator)
    annotating.hold(room.skipped, room.teammate)
    annotating.skip(room.skipped, room.teammate, SKIP_COMMENT)

    room.half_rated, room.gold_rating = (make_rating_item(project, pair) for _ in range(2))
    answer(room.half_rated, room.teammate, ratings(*TEAMMATES_SCORES))
    # With an abstract, its settled claim would rightly be put to annotators for rating.
    room.gold = span_item(passages=())
    right = [(room.gold, spans(room.gold, GOLD_CLAIM)), (room.gold_rating, ratings(*GOLD_SCORES))]
    for item, content in right:
        item_reviews.review(item, room.reviewer, content, GOLD_NOTE)
        item_reviews.set_gold(item, True)
    open_round(project)

    configure(project, blind_percent=100)
    room.blind, room.blind_rating = span_item(), make_rating_item(project, pair)
    suggest(room.blind, spans(room.blind, BLIND_CLAIM), model=BLIND_MODEL)
    for item in (room.blind_rating, rating_item(room.blind)):
        suggest(item, ratings(*BLIND_SCORES), model=BLIND_MODEL)
    configure(project, blind_percent=0, pass_percent=50)
    blind = [room.blind.sentence, room.blind_rating.sentence]
    project.items.filter(sentence__in=blind).update(is_blind=True)  # The new share drew them again.


def _add_sources(room):
    project = room.project
    room.citation, room.sentence = room.blind.citation, room.blind.sentence
    room.article, room.paper = room.sentence.article, room.citation.paper
    room.passage = room.citation.abstract.passages.first()
    room.verdict = project.verdicts.get(citation=room.citation, is_current=True)
    room.sentence.other_links = [list(OTHER_LINK.values())]
    room.sentence.save()
    room.unlinked_sentence = room.article.sentences.create(position=1, text=f"A {OURS} forgets.")
    room.mention = room.skipped.sentence.citations.create(
        start=0, end=4, origin="mention", state="not_found"
    )
    room.feed = follow_feed(project, f"https://{OURS}.example/feed")
    room.feed.entries.create(key="story", url=f"https://{OURS}.example/story")
    room.upload = uploads.receive(project, a_file(), room.reviewer)
    room.job = fetch_article.enqueue(project_id=project.pk, url=f"https://{OURS}.example/")
    room.domain = ResearchDomain.objects.create(name="journal.example")
    room.credible_source = CredibleSource.objects.create(address="journal.example")
    room.imported = project.uploads.create(name=f"{OURS}.txt")
    with undoing.recording(room.imported):
        add_documents(project, f"A {OURS} sleeps by day.".encode(), f"{OURS}.txt")
    detection = uncited.detect(uncited.make_story(project))
    record_retrieval(uncited.search_of(detection), [], [], was_answered=True)
    room.uncited_verdict = uncited.verdict_of(detection)
    make_confidential(room.half_rated.sentence.article)
    room.about = about_copy(room.half_rated.citation, room.half_rated.sentence)
    room.about.save()
    room.document = project.library_documents.get()
    room.unlabelled_set = prepare(project, OURS)


def _add_notices(room):
    webhooks.set_address(room.project, f"https://{OURS}.example/hook")
    webhooks.add_test(room.project)
    room.delivery = room.project.deliveries.get()
    room.project.alerts.create(paper=room.paper, kind="retracted").articles.add(room.article)
    room.notice_file = NoticeFile.objects.create(name=f"{OURS}.csv")


def _add_models(room):
    for task in Task:
        versions.starter(task)
    card = Card(RECIPE.task, RECIPE, 1, OURS, {"strict_f1": 0.5}).to_dict()
    active, room.version = (
        ModelVersion.objects.create(task=RECIPE.task, project=room.project, stored_card=card)
        for _ in range(2)
    )
    room.project.activations.create(version=active)
    room.run = launch(
        TrainingRun(
            task=RECIPE.task,
            stored_recipe=RECIPE.to_dict(),
            project=room.project,
            log=OURS,
            curve=[{"stage": "train", "epoch": 1, "loss": 0.7, "dev": 0.4}],
            expected_end=timezone.now(),
        )
    )
    control.cancel(room.run.job)


def objects_by_resource(room):
    """What the id in each API resource's path may stand for."""
    items = list(room.project.items.order_by("pk"))
    return {
        "articles": [room.article],
        "citations": [room.citation],
        "claims": [room.verdict],
        "credible-sources": [room.credible_source],
        "documents": [room.document],
        "feeds": [room.feed],
        "imports": [room.upload],
        "invitations": [room.invitation],
        "items": items,
        "jobs": [room.job],
        "members": [room.member],
        "model-versions": [room.version],
        "papers": [room.paper],
        "qualifications": [room.qualification],
        "research-domains": [room.domain],
        "sentences": [room.sentence],
        "tasks": items,
        "training-runs": [room.run],
    }

"""Whether a story is ready. One claim in the way holds it up, however good the others are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypedDict

from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from annotations.items.searches import live_searches
from annotations.models import Search, Verdict
from corpus.files.problems import counted
from corpus.fulltext.fetching import awaiting_full_text
from corpus.models import WITH_CITED, Article, Citation, Project
from corpus.notices.asking import awaiting_notices
from ml.judging.assertion import assertion_of
from verification.pipeline.steps import articles_with_work
from verification.reports.attention import ATTENTION_FIELDS, Attention, attention_of


class Status(models.TextChoices):
    READY = "ready", "Ready"
    NOT_READY = "not_ready", "Not ready"
    CHECKING = "checking", "Still being checked"
    NOTHING_CHECKED = "nothing_checked", "Nothing was checked"
    REPLACED = "replaced", "Replaced"


class Obstacle(NamedTuple):
    verdict_id: int
    # The claim. The sentence, if its link has no claim or it denies the claim.
    text: str
    why: Attention


class ObstacleRecord(TypedDict):
    id: int
    text: str
    why: str


class SignOffRecord(TypedDict):
    ready: bool
    status: str
    summary: str
    in_the_way: list[ObstacleRecord]
    accepted: int


@dataclass(frozen=True)
class SignOff:
    # How many claims have each verdict.
    counts: dict[str, int]
    obstacles: list[Obstacle]
    accepted: int
    is_pending: bool
    # It links to research, but only its uncited claims were checked.
    skips_links: bool
    is_replaced: bool
    # They have no claims, so nobody could accept one that is merely a book. They hold nothing up.
    doubtful_references: int = 0

    @property
    def claims(self) -> int:
        return sum(self.counts.values())

    @property
    def status(self) -> Status:
        if self.is_replaced:
            return Status.REPLACED
        if self.is_pending:
            return Status.CHECKING
        if self.obstacles or self.skips_links:
            return Status.NOT_READY
        return Status.READY if self.claims else Status.NOTHING_CHECKED

    @property
    def is_ready(self) -> bool:
        return self.status == Status.READY

    @property
    def summary(self) -> str:
        return f"{self.status.label}. {self.detail}".strip()

    @property
    def detail(self) -> str:
        if self.is_replaced:
            return "This story has a newer version."
        if self.status == Status.NOTHING_CHECKED:
            nothing = "No claim was found, so nothing says that this story is ready."
            return f"{nothing} {self._doubts}".strip()
        said = []
        if self.obstacles:
            whys = Counter(each.why for each in self.obstacles)
            kinds = ", ".join(f"{whys[why]} {why.label}" for why in Attention if whys[why])
            verb = "is" if len(self.obstacles) == 1 else "are"
            so_far = " so far" if self.is_pending else ""
            said.append(
                f"{counted(len(self.obstacles), 'claim')} {verb} in the way{so_far}: {kinds}."
            )
        if self.skips_links:
            said.append("Its links to research have not been checked.")
        if self.is_ready:
            said.append(f"Nothing is in the way, among {counted(self.claims, 'claim')}.")
        if self.accepted:
            said.append(f"A reviewer accepted {counted(self.accepted, 'claim')} as written.")
        return " ".join([*said, self._doubts]).strip()

    @property
    def _doubts(self) -> str:
        listed = counted(self.doubtful_references, "listed reference")
        return f"{listed} may be invented." if self.doubtful_references else ""

    def as_record(self) -> SignOffRecord:
        return {
            "ready": self.is_ready,
            "status": self.status.value,
            "summary": self.summary,
            "in_the_way": [
                {"id": each.verdict_id, "text": each.text, "why": each.why.value}
                for each in self.obstacles
            ],
            "accepted": self.accepted,
        }


def sign_off(article: Article) -> SignOff:
    return sign_offs(article.project, [article])[article.pk]


def sign_offs(project: Project, articles: Sequence[Article]) -> dict[int, SignOff]:
    """By article id, in the same few queries for any number of articles."""
    ids = [article.pk for article in articles]
    # Read first: work that ends in between has then left its verdicts.
    unfinished = _unfinished(project, ids)
    narrow = [article.pk for article in articles if article.claims not in WITH_CITED]
    linked = Citation.objects.filter(sentence__article__in=narrow).exclude(
        origin=Citation.Origin.MENTION
    )
    skipping = set(linked.values_list("sentence__article", flat=True))
    listed = Citation.objects.listed_only().filter(sentence__article__in=ids).exclude(doubt="")
    doubts = Counter(pk for pk, _ in set(listed.values_list("sentence__article", "reference")))
    verdicts = _verdicts_by_article(ids)
    found = {}
    for article in articles:
        own = verdicts[article.pk]
        labels = Counter(verdict.label for verdict in own)
        held = [Obstacle(it.pk, _text_of(it), why) for it in own if (why := attention_of(it))]
        obstacles = [each for each in held if each.why != Attention.PENDING]
        found[article.pk] = SignOff(
            counts={label: labels[label] for label in Verdict.Label.values},
            obstacles=obstacles,
            accepted=sum(verdict.is_accepted for verdict in own),
            is_pending=article.pk in unfinished or len(held) > len(obstacles),
            skips_links=article.pk in skipping,
            is_replaced=article.replaced_by_id is not None,
            doubtful_references=doubts[article.pk],
        )
    return found


def _text_of(verdict: Any) -> str:
    """Alone, the claim in “it failed to show that X” would read as the opposite of the story."""
    claim, sentence = verdict.claim_text, verdict.sentence_text
    return str(claim if claim and not assertion_of(claim, sentence).is_denied else sentence)


def _verdicts_by_article(ids: list[int]) -> dict[int, list[Verdict]]:
    rows: Iterable[Any] = (
        Verdict.objects.filter(sentence__article__in=ids, is_current=True)
        .with_review_cause()
        .only(*ATTENTION_FIELDS)
        .annotate(
            article_id=F("sentence__article"),
            claim_text=F("claim__text"),
            sentence_text=F("sentence__text"),
        )
        .order_by("sentence__position", "citation__start", "pk")
    )
    verdicts = defaultdict(list)
    for verdict in rows:
        verdicts[verdict.article_id].append(verdict)
    return verdicts


def _unfinished(project: Project, ids: list[int]) -> set[int]:
    """The articles in which a look-up, a search or a model may yet find or change a claim."""
    cited = Citation.objects.filter(sentence__article__in=ids, is_withdrawn=False)
    has_no_verdict = ~Exists(Verdict.objects.filter(citation=OuterRef("pk"), is_current=True))
    is_sought = Q(state=Citation.State.PENDING)
    waiting = cited.checked().filter(is_sought | has_no_verdict) | cited.filter(
        is_sought, origin=Citation.Origin.ABOUT
    )
    repeated = live_searches().filter(claim__sentence__article__in=ids, state=Search.State.AGAIN)
    return {
        *waiting.values_list("sentence__article", flat=True),
        *awaiting_full_text(cited).values_list("sentence__article", flat=True),
        *repeated.values_list("claim__sentence__article", flat=True),
        *Article.objects.filter(pk__in=ids, needs_placing=True).values_list("pk", flat=True),
        *awaiting_notices(ids),
        *articles_with_work(project, ids),
    }

"""Telling each project which of its stories rest on a paper that got a notice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from annotations.items.suggestions import sync_resting_on
from annotations.models import Verdict
from corpus.access import projects_for
from corpus.models import (
    Article,
    Citation,
    JournalNotice,
    NoticeChange,
    Paper,
    Project,
    Role,
    SourcePaper,
)
from corpus.notices.standing import notice_keys
from notifications import outbox
from notifications.models import Alert, Delivery
from notifications.payloads import MOST_LISTED, Data, article_data

SHOWN_AT_HOME = timedelta(days=30)

Stories = Mapping[Article, Sequence[Verdict]]


def report_next_change() -> bool:
    """Turn the oldest change into alerts and deliveries, all or none. False if there is none."""
    first = NoticeChange.objects.select_related("paper").order_by("pk").first()
    if first is None:
        return False
    # A project's own copy of a paper and the shared one are one piece of news.
    copies = Q(paper__doi=first.paper.doi, kind=first.kind) if first.paper.doi else Q()
    changes = dict(NoticeChange.objects.filter(Q(pk=first.pk) | copies).values_list("pk", "paper"))
    paper_ids = list(changes.values())
    # A crash may have kept the flags from the verdicts.
    sync_resting_on(paper_ids)
    with transaction.atomic():
        removed, _ = NoticeChange.objects.filter(pk__in=changes).delete()
        if removed < len(changes):  # Another worker has taken some.
            transaction.set_rollback(True)
            return True
        for project, stories in _stories_on(paper_ids).items():
            visible = Paper.objects.filter(Q(project=project) | Q(project=None), pk__in=paper_ids)
            _tell(project, visible.earliest("pk"), first.kind, stories)
    return True


def alerts_of(projects: QuerySet[Project]) -> QuerySet[Alert]:
    """Newest first, with their number of `stories`."""
    alerts = Alert.objects.filter(project__in=projects).select_related("project", "paper")
    return alerts.annotate(stories=Count("articles")).filter(stories__gt=0).order_by("-pk")


def recent_alerts(user: User) -> QuerySet[Alert]:
    """Annotators get none, since they are shown no flags."""
    annotating = user.memberships.filter(role=Role.ANNOTATOR).values("project")
    projects = projects_for(user)
    alerts = alerts_of(projects if user.is_superuser else projects.exclude(pk__in=annotating))
    return alerts.filter(created_at__gte=timezone.now() - SHOWN_AT_HOME)


def published_notice(paper: Paper, kind: str) -> JournalNotice | None:
    """The journal's latest notice of this kind, with a reason if any source gives one."""
    known = JournalNotice.objects.filter(key__in=notice_keys(paper.doi, paper.pmid), kind=kind)
    return max(known, key=lambda it: (it.issued_on or date.min, it.reason), default=None)


def _stories_on(paper_ids: Sequence[int]) -> dict[Project, Stories]:
    """The current stories that rest on these papers, newest first, each with its claims that do."""
    found = SourcePaper.objects.filter(paper__in=paper_ids)
    passages = found.values("passage")
    claims = Verdict.objects.filter(is_current=True, claim__isnull=False)
    cited = claims.filter(citation__paper__in=paper_ids)
    uncited = claims.filter(
        Q(item__evidence__passage__in=passages) | Q(passage__in=passages),
        citation=None,
        sentence__in=found.values("sentence"),
    )
    by_article = defaultdict(list)
    verdicts = {it for rows in (cited, uncited) for it in rows.select_related("sentence", "claim")}
    for verdict in sorted(verdicts, key=lambda it: (it.sentence.position, it.pk)):
        by_article[verdict.sentence.article_id].append(verdict)
    # A story that only lists the paper among its references has no such claim, but is told too.
    citing = Citation.objects.filter(paper__in=paper_ids).values("sentence__article")
    articles = Article.objects.filter(
        Q(pk__in=citing) | Q(pk__in=uncited.values("sentence__article")),
        replaced_by=None,
        project__is_demo=False,
        project__is_scratch=False,
    )
    stories: dict[Project, dict[Article, Sequence[Verdict]]] = defaultdict(dict)
    for article in articles.select_related("project").order_by("-pk"):
        stories[article.project][article] = by_article[article.pk]
    return {**stories}


def _tell(project: Project, paper: Paper, kind: str, stories: Stories) -> None:
    Alert.objects.create(project=project, paper=paper, kind=kind).articles.set(stories)
    public = {article: claims for article, claims in stories.items() if not article.is_confidential}
    if public and not paper.is_confidential:
        data = {"notice": _notice_data(paper, kind), "paper": _paper_data(paper)}
        outbox.post(project, Delivery.Event.NOTICE, data | _stories_data(public))


def _paper_data(paper: Paper) -> Data:
    ids = {"doi": paper.doi or None, "pmid": paper.pmid or None, "url": paper.url or None}
    return {"title": str(paper), **ids}


def _notice_data(paper: Paper, kind: str) -> Data:
    published = published_notice(paper, kind) or JournalNotice()
    return {
        "kind": kind,
        "date": published.issued_on and published.issued_on.isoformat(),
        "url": published.url or None,
        "reason": published.reason or None,
        "source": published.source or None,
    }


def _stories_data(stories: Stories) -> Data:
    listed = [
        article_data(article)
        | {"claims": [{"id": it.pk, "text": str(it.claim)} for it in claims[:MOST_LISTED]]}
        for article, claims in list(stories.items())[:MOST_LISTED]
    ]
    return {"article_count": len(stories), "articles": listed}

import django_filters
from django.db.models import Q, QuerySet

from annotations.models import Basis, Verdict
from corpus.models import Article, Project

DECIDED = "decided"
VERDICT_CHOICES = [(DECIDED, "Supported or unsupported"), *Verdict.Label.choices]


class VerdictFilter(django_filters.FilterSet):  # type: ignore[misc]
    verdict = django_filters.ChoiceFilter(
        label="Verdict", choices=VERDICT_CHOICES, empty_label="Any", method="by_label"
    )
    basis = django_filters.ChoiceFilter(
        label="Decided by", choices=Basis.choices, empty_label="Anyone"
    )
    q = django_filters.CharFilter(label="Text", method="by_text")

    def by_label(self, verdicts: QuerySet[Verdict], _: str, label: str) -> QuerySet[Verdict]:
        decided = [Verdict.Label.SUPPORTED, Verdict.Label.UNSUPPORTED]
        return verdicts.filter(label__in=decided if label == DECIDED else [label])

    def by_text(self, verdicts: QuerySet[Verdict], _: str, text: str) -> QuerySet[Verdict]:
        return verdicts.filter(
            Q(sentence__text__icontains=text)
            | Q(sentence__article__title__icontains=text)
            | Q(citation__paper__title__icontains=text)
        )


def current_articles(project: Project, text: str = "") -> QuerySet[Article]:
    """Newest first, with `text` in the title or the publisher."""
    listed = project.articles.filter(replaced_by=None).order_by("-pk")
    if not text:
        return listed
    return listed.filter(Q(title__icontains=text) | Q(publisher__icontains=text))

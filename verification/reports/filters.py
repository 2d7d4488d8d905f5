from datetime import date

import django_filters
from django import forms
from django.db.models import DateField, Q, QuerySet
from django.db.models.functions import Cast, Coalesce

from annotations.models import Basis, FlagKind, Verdict
from corpus.models import Article, Project
from corpus.search import containing

Verdicts = QuerySet[Verdict]

DECIDED, ANY, NEEDED = "decided", "any", "needed"
VERDICT_CHOICES = [(DECIDED, "Supported or unsupported"), *Verdict.Label.choices]
NEEDS_REVIEW = ~Q(review_cause="")
# An article that gives no date counts from the day on which it was added.
ARTICLE_DATE = Coalesce(
    "sentence__article__published_on", Cast("sentence__article__created_at", DateField())
)


class IdFilter(django_filters.Filter):  # type: ignore[misc]
    field_class = forms.IntegerField


class VerdictFilter(django_filters.FilterSet):  # type: ignore[misc]
    """The page, the API and `export report` all take these."""

    verdict = django_filters.ChoiceFilter(
        label="Verdict", choices=VERDICT_CHOICES, empty_label="Any", method="by_label"
    )
    basis = django_filters.ChoiceFilter(
        label="Decided by", choices=Basis.choices, empty_label="Anyone"
    )
    flag = django_filters.ChoiceFilter(
        label="Flag",
        choices=[(ANY, "Any flag"), *FlagKind.choices, ("none", "No flag")],
        empty_label="Either",
        method="by_flag",
    )
    review = django_filters.ChoiceFilter(
        label="Review",
        choices=[(NEEDED, "Needed"), ("not_needed", "Not needed")],
        empty_label="Either",
        method="by_review",
    )
    publisher = django_filters.CharFilter(
        "sentence__article__publisher", "icontains", label="Publisher"
    )
    since = django_filters.DateFilter(
        label="From", method="by_date", widget=forms.DateInput({"type": "date"})
    )
    until = django_filters.DateFilter(
        label="Until", method="by_date", widget=forms.DateInput({"type": "date"})
    )
    q = django_filters.CharFilter(label="Text", method="by_text")
    article = IdFilter(
        "sentence__article",
        label="Article",
        widget=forms.HiddenInput,
        max_value=2**63 - 1,
        min_value=1,
    )

    def by_label(self, verdicts: Verdicts, _: str, label: str) -> Verdicts:
        decided = [Verdict.Label.SUPPORTED, Verdict.Label.UNSUPPORTED]
        return verdicts.filter(label__in=decided if label == DECIDED else [label])

    def by_flag(self, verdicts: Verdicts, _: str, kind: str) -> Verdicts:
        if kind in FlagKind.values:
            return verdicts.filter(flag_kinds__contains=kind)
        return verdicts.exclude(flag_kinds="") if kind == ANY else verdicts.filter(flag_kinds="")

    def by_review(self, verdicts: Verdicts, _: str, wanted: str) -> Verdicts:
        return verdicts.filter(NEEDS_REVIEW if wanted == NEEDED else ~NEEDS_REVIEW)

    def by_date(self, verdicts: Verdicts, name: str, day: date) -> Verdicts:
        dated = verdicts.alias(day=ARTICLE_DATE)
        return dated.filter(day__gte=day) if name == "since" else dated.filter(day__lte=day)

    def by_text(self, verdicts: Verdicts, _: str, text: str) -> Verdicts:
        paths = ["sentence__text", "sentence__article__title", "citation__paper__title"]
        return containing(verdicts, text, paths)

    def within_tallies(self) -> Verdicts | None:
        """What the tallies divide up: all filters hold but their own. None if no other is set."""
        others = {
            name: value
            for name, value in self.form.cleaned_data.items()
            if value and name not in ("verdict", "review")
        }
        verdicts: Verdicts = self.queryset
        for name, value in others.items():
            verdicts = self.filters[name].filter(verdicts, value)
        return verdicts if others else None

    def in_words(self) -> list[str]:
        """Each filter that is set, once the form has been checked."""
        said = []
        for name, value in self.form.cleaned_data.items():
            field = self.form.fields[name]
            if name == "article" and value:
                first = self.qs.first()
                value = first.sentence.article if first else value
            if value:
                said.append(
                    f"{field.label}: {dict(getattr(field, 'choices', [])).get(value, value)}"
                )
        return said


def current_articles(project: Project, text: str = "") -> QuerySet[Article]:
    """Newest first, with `text` in the title or the publisher."""
    listed = project.articles.filter(replaced_by=None).order_by("-pk")
    if not text:
        return listed
    return listed.filter(Q(title__icontains=text) | Q(publisher__icontains=text))

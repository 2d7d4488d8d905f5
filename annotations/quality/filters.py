"""Searching items. A filter reveals what it filters by, so each role has its own set."""

from typing import Any

import django_filters
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.forms import TextInput
from django.http import QueryDict

from annotations.models import Answer, Item
from corpus.models import Project, Role
from corpus.search import containing

Items = QuerySet[Item]


def answers_to_item() -> QuerySet[Answer]:
    return Answer.objects.filter(item=OuterRef("pk")).exclude(kind=Answer.Kind.QUALIFICATION)


def item_filter(project: Project, user: User, role: Role, query: QueryDict) -> "ItemFilter":
    """The items that this member may list (`.qs`), narrowed by the filters that they may use."""
    items = project.items.annotate(is_mine=Exists(answers_to_item().filter(user=user)))
    if role.includes(Role.REVIEWER):
        return ReviewerItemFilter(query, items)
    # A waiting item is the model's claim, and a retired one may have been.
    asked = Q(state__in=[Item.State.OPEN, Item.State.REVIEW, Item.State.SETTLED])
    # So is one that a reviewer rated before anybody had settled its span.
    unmarked = Item.objects.filter(kind=Item.Kind.SPANS, resolution__isnull=True)
    of_link = unmarked.filter(citation=OuterRef("citation"))
    of_sentence = unmarked.filter(citation=None, sentence=OuterRef("sentence"))
    asked &= (
        Q(kind=Item.Kind.SPANS)
        | Q(~Exists(of_link), citation__isnull=False)
        | Q(~Exists(of_sentence), citation=None)
    )
    return ItemFilter(query, items.filter(asked | Q(is_mine=True)))


def _yes_or_no(label: str, **options: Any) -> Any:
    choices = [("", "Any"), ("true", "Yes"), ("false", "No")]
    return django_filters.TypedChoiceFilter(
        label=label, choices=choices, coerce="true".__eq__, **options
    )


class ItemFilter(django_filters.FilterSet):  # type: ignore[misc]
    """What an annotator may ask."""

    # A claim's words are all in its sentence.
    searched = ["sentence__text", "sentence__article__title"]

    q = django_filters.CharFilter(label="Search", method="search", max_length=200)
    kind = django_filters.ChoiceFilter(label="Task", choices=Item.Kind.choices, empty_label="Any")
    # "In review" would tell an annotator that somebody's answer differs from theirs.
    state = django_filters.ChoiceFilter(
        label="State",
        choices=[("open", "Open"), ("closed", "Closed")],
        empty_label="Any",
        method="open_or_closed",
    )
    mine = _yes_or_no("Answered by me", field_name="is_mine")

    def search(self, items: Items, name: str, text: str) -> Items:
        for word in text.split():
            items = containing(items, word, self.searched)
        return items

    def open_or_closed(self, items: Items, name: str, state: str) -> Items:
        is_open = Q(state=Item.State.OPEN)
        return items.filter(is_open if state == "open" else ~is_open)


class ReviewerItemFilter(ItemFilter):
    state = django_filters.ChoiceFilter(
        label="State", choices=Item.State.choices, empty_label="Any"
    )
    person = django_filters.CharFilter(
        label="Answered by",
        method="answered_by",
        max_length=200,
        # Free text with members as hints, since former members and imported names also count.
        widget=TextInput({"list": "members", "size": 12, "autocomplete": "off"}),
    )
    blind = _yes_or_no("Blind", field_name="is_blind")
    gold = _yes_or_no("Gold", field_name="is_gold")
    comment = _yes_or_no("Has a comment", method="commented")

    def answered_by(self, items: Items, name: str, person: str) -> Items:
        theirs = Q(user__username=person) | Q(imported_name=person)
        return items.filter(Exists(answers_to_item().filter(theirs)))

    def commented(self, items: Items, name: str, wanted: bool) -> Items:
        # The flag covers a comment that was left with a skip, and so is on no answer.
        has_comment = Q(has_comment=True) | Exists(answers_to_item().exclude(comment=""))
        return items.filter(has_comment if wanted else ~has_comment)

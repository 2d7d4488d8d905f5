from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest

import corpus.notices.admin
import corpus.team.admin  # noqa: F401 - registers Project
from corpus import resolution, tasks
from corpus.models import (
    Abstract,
    Article,
    Citation,
    CredibleSource,
    Feed,
    Paper,
    PaperKey,
    Passage,
    ResearchDomain,
    Sentence,
)


class ReadOnly:
    """Offsets and ratings point into these texts, so nobody may edit them."""

    def has_add_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class ReadOnlyInline(ReadOnly, admin.TabularInline[Any, Any]):
    can_delete = False


class SentenceInline(ReadOnlyInline):
    model = Sentence
    fields = ["kind", "text"]


class KeyInline(ReadOnlyInline):
    model = PaperKey
    fields = ["key"]


class AbstractInline(ReadOnlyInline):
    model = Abstract
    fields = ["version", "source", "created_at"]
    readonly_fields = ["created_at"]
    show_change_link = True


class PassageInline(ReadOnlyInline):
    model = Passage
    fields = ["section", "text"]


@admin.register(Article)
class ArticleAdmin(ReadOnly, admin.ModelAdmin[Article]):
    list_display = ["__str__", "project", "publisher", "published_on", "version", "created_at"]
    list_filter = ["project"]
    search_fields = ["title", "url", "publisher"]
    exclude = ["digest"]
    inlines = [SentenceInline]


@admin.register(Citation)
class CitationAdmin(ReadOnly, admin.ModelAdmin[Citation]):
    list_display = ["url", "state", "paper", "problem", "retry_at"]
    list_filter = ["state", "sentence__article__project"]
    list_select_related = ["paper"]
    ordering = ["-pk"]
    search_fields = ["url"]
    actions = ["look_up_again"]

    @admin.action(description="Look for the missing abstracts again", permissions=["delete"])
    def look_up_again(self, request: HttpRequest, citations: QuerySet[Citation]) -> None:
        count = resolution.reopen(citations)
        tasks.retry_citations.enqueue()
        self.message_user(request, f"Citations to be looked up again: {count}.")


@admin.register(Paper)
class PaperAdmin(ReadOnly, admin.ModelAdmin[Paper]):
    list_display = ["__str__", "journal", "year", "pmid", "doi", "notice", "project"]
    list_filter = ["notice", "is_preprint", "project"]
    list_select_related = ["project"]
    search_fields = ["title", "doi", "pmid", "pmcid"]
    inlines = [KeyInline, AbstractInline]
    actions = ["fetch_again"]

    @admin.action(description="Fetch the selected papers again", permissions=["delete"])
    def fetch_again(self, request: HttpRequest, papers: QuerySet[Paper]) -> None:
        for paper in papers:
            tasks.refresh_paper.enqueue(paper_id=paper.pk)
        self.message_user(request, f"Papers to be fetched again: {len(papers)}.")


@admin.register(Abstract)
class AbstractAdmin(ReadOnly, admin.ModelAdmin[Abstract]):
    list_display = ["paper", "version", "source", "created_at"]
    list_filter = ["source"]
    search_fields = ["paper__title", "paper__doi", "paper__pmid"]
    inlines = [PassageInline]


@admin.register(ResearchDomain)
class ResearchDomainAdmin(admin.ModelAdmin[ResearchDomain]):
    search_fields = ["name"]


@admin.register(CredibleSource)
class CredibleSourceAdmin(admin.ModelAdmin[CredibleSource]):
    search_fields = ["address"]


@admin.register(Feed)
class FeedAdmin(admin.ModelAdmin[Feed]):
    list_display = ["__str__", "project", "is_paused", "polled_at", "error"]
    list_filter = ["project", "is_paused"]
    readonly_fields = ["title", "polled_at", "error"]

    def save_model(self, request: HttpRequest, obj: Feed, form: Any, change: bool) -> None:
        if "url" in form.changed_data:
            obj.conditions = None
        super().save_model(request, obj, form, change)

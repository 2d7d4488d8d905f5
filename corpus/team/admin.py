"""Projects and memberships in Django admin, under the same rules as on the team's own pages."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest

from corpus.models import Membership, Project, Role
from corpus.projects import NEW_PROJECT_SCOPE, create_project
from corpus.team.forms import ProjectForm
from corpus.team.members import change_role, check_an_admin_stays, remove_member
from jobs.errors import UserError


@admin.register(Project)
class ProjectAdmin(admin.ModelAdmin[Project]):
    form = ProjectForm
    list_display = ["name", "members", "overlap", "blind_percent", "created_at"]
    search_fields = ["name"]

    def view_on_site(self, project: Project) -> str:
        return project.get_absolute_url()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        listed = super().get_queryset(request).filter(is_scratch=False)
        return listed.annotate(member_count=Count("memberships")).order_by("name")

    @admin.display(ordering="member_count")
    def members(self, project: Any) -> int:
        return int(project.member_count)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"claims": NEW_PROJECT_SCOPE, **super().get_changeform_initial_data(request)}

    def save_model(self, request: Any, obj: Project, form: ProjectForm, change: bool) -> None:
        if change:
            obj.save()
        else:
            obj.pk = create_project(owner=request.user, **form.cleaned_data).pk
            obj.refresh_from_db()


class MembershipForm(forms.ModelForm[Membership]):
    def clean_role(self) -> Role:
        role = Role(self.cleaned_data["role"])
        if self.instance.pk and role != Role.ADMIN:
            try:
                check_an_admin_stays(self.instance.project, [self.instance])
            except UserError as error:
                raise forms.ValidationError(str(error)) from None
        return role


@admin.register(Membership)
class MembershipAdmin(admin.ModelAdmin[Membership]):
    form = MembershipForm
    fields = ["project", "user", "role"]
    autocomplete_fields = ["project", "user"]
    list_display = ["user", "project", "role", "created_at"]
    list_filter = ["role", ("project", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["user", "project"]
    search_fields = ["user__username", "project__name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Membership | None = None) -> list[str]:
        return ["project", "user"] if obj else []

    def save_model(
        self, request: HttpRequest, obj: Membership, form: MembershipForm, change: bool
    ) -> None:
        if change:
            change_role(obj, Role(obj.role))
        else:
            obj.save()

    def get_deleted_objects(
        self, objs: Sequence[Membership] | QuerySet[Membership], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        for project in {membership.project for membership in objs}:
            try:
                check_an_admin_stays(project, list(objs))
            except UserError as error:
                protected.append(str(error))
        return deleted, counts, permissions, protected

    def delete_model(self, request: HttpRequest, obj: Membership) -> None:
        remove_member(obj)

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Membership]) -> None:
        for membership in queryset:
            remove_member(membership)

"""Where a site admin revokes anybody's API token, and lifts a sign-in lock."""

from typing import Any

from axes.models import AccessAttempt
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from factcheck_site.models import ApiToken


class DeleteOnlyAdmin(admin.ModelAdmin[Any]):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """Only the action that says what deleting means here."""
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)
        return actions

    def delete_on_record(self, request: HttpRequest, rows: QuerySet[Any]) -> int:
        self.log_deletions(request, rows)
        return rows.delete()[0]


@admin.register(ApiToken)
class ApiTokenAdmin(DeleteOnlyAdmin):
    list_display = ["name", "user", "created_at", "last_used_at"]
    search_fields = ["name", "user__username"]
    actions = ["revoke"]

    @admin.action(description="Revoke the selected tokens", permissions=["delete"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[ApiToken]) -> None:
        count = self.delete_on_record(request, tokens)
        self.message_user(request, f"Revoked {count} token{pluralize(count)}.")


@admin.register(AccessAttempt)
class AccessAttemptAdmin(DeleteOnlyAdmin):
    list_display = ["username", "ip_address", "failures_since_start", "attempt_time"]
    fields = ["username", "ip_address", "failures_since_start", "attempt_time", "user_agent"]
    search_fields = ["username", "ip_address"]
    ordering = ["-attempt_time"]
    actions = ["unlock"]

    @admin.action(description="Unlock the selected names", permissions=["delete"])
    def unlock(self, request: HttpRequest, attempts: QuerySet[AccessAttempt]) -> None:
        # A name has a row for each browser, and their failures add up.
        names = list(attempts.values_list("username", flat=True))
        self.delete_on_record(request, AccessAttempt.objects.filter(username__in=names))
        self.message_user(request, "They can sign in again.")

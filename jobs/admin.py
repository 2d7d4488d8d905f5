from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from jobs import control
from jobs.models import Job


@admin.register(Job)
class JobAdmin(admin.ModelAdmin[Job]):
    list_display = ["__str__", "queue", "state", "done", "total", "attempts", "created_at", "error"]
    list_filter = ["state", "queue", "kind"]
    exclude = ["fingerprint"]
    actions = ["cancel", "retry"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False

    @admin.action(description="Cancel the selected jobs", permissions=["delete"])
    def cancel(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        for job in jobs:
            control.cancel(job)

    @admin.action(description="Try the selected failed jobs again", permissions=["delete"])
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        for job in jobs.filter(state=Job.State.FAILED):
            control.retry(job)

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from jobs import control
from jobs.errors import UserError
from jobs.models import Job


class KeepsUnfinishedWork(admin.ModelAdmin[Any]):
    """Refuses to delete a row while its job waits or runs, and says so."""

    delete_confirmation_template = "admin/unfinished.html"
    # The lookup that leads from a row to its job's state.
    job_state = "state"

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        chosen = self.model._base_manager.filter(pk__in=[each.pk for each in objs])
        busy = chosen.filter(**{f"{self.job_state}__in": Job.UNFINISHED})
        protected += [f"“{each}” has not finished. Cancel it first." for each in busy]
        return deleted, counts, permissions, protected


@admin.register(Job)
class JobAdmin(KeepsUnfinishedWork):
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
        self.message_user(
            request, "Waiting jobs are cancelled. Running ones stop at their next step."
        )

    @admin.action(description="Try the selected failed jobs again", permissions=["delete"])
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        for job in jobs:
            try:
                if job.state != Job.State.FAILED:
                    raise UserError(f"Job {job.pk} has not failed, so it was left as it is.")
                again = control.retry(job)
            except UserError as error:
                self.message_user(request, str(error), messages.ERROR)
            else:
                self.message_user(request, f"Job {job.pk} is being tried again, as job {again.pk}.")

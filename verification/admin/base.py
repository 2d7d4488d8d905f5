from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.access import ProjectRequest, is_admin
from jobs.errors import UserError

M = TypeVar("M", bound=Model)
# By the name of their button. One that returns a string has it shown as a message.
Actions = dict[str, Callable[[], object]]


class ProjectAdminsAdmin(admin.ModelAdmin[M]):
    """Pages open to the admin of any project. `get_queryset` decides which rows they see."""

    class Media:
        css = {"all": ["css/charts.css"]}

    def has_module_permission(self, request: HttpRequest) -> bool:
        return is_admin(request.user)

    def has_view_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return is_admin(request.user)

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def row(self, request: HttpRequest, object_id: str) -> M:
        number = int(object_id) if object_id.isdecimal() else None
        return get_object_or_404(self.get_queryset(request), pk=number)

    def page(self, request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
        context |= {"title": title, "opts": self.opts, "media": self.media}
        context |= self.admin_site.each_context(request)
        return render(request, f"admin/verification/{name}.html", context)

    def act(self, request: ProjectRequest, actions: Actions) -> HttpResponse:
        """Carry out the pressed button's action, and show the same page again."""
        try:
            for name in actions.keys() & request.POST.keys():
                if isinstance(said := actions[name](), str):
                    messages.success(request, said)
        except UserError as error:
            messages.error(request, str(error))
        return redirect(request.get_full_path())

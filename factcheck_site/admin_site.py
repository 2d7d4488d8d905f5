from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver
from django.utils.decorators import method_decorator

from corpus.access import is_admin
from corpus.staleness import MergingForm

APPS = ["factcheck_site", "axes", "verification", "corpus", "jobs", "auth"]


def _place_of(model: type[Model]) -> int:
    return [*APPS, model._meta.app_label].index(model._meta.app_label)


class FactcheckAdminSite(admin.AdminSite):
    """Also lets in the admins of projects, who see only their own training runs and models."""

    site_header = site_title = "Factcheck admin"
    index_title = "Models, data and people"

    def has_permission(self, request: HttpRequest) -> bool:
        return super().has_permission(request) or is_admin(request.user)

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """No page of admin overwrites what somebody changed while it was open."""
        form = options.get("form", admin_class.form if admin_class else ModelForm)
        if not issubclass(form, MergingForm):
            options["form"] = type(form.__name__, (MergingForm, form), {})
        super().register(model_or_iterable, admin_class, **options)

    def get_urls(self) -> list[URLResolver | URLPattern]:
        """Without “view on site”, which would tell any project's admin every project's address."""
        # In a fixed order, or the routes would depend on which admin file was imported first.
        self._registry = dict(sorted(self._registry.items(), key=lambda it: _place_of(it[0])))
        return [url for url in super().get_urls() if getattr(url, "name", "") != "view_on_site"]

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied("Only an admin can open this.")
        return redirect_to_login(request.GET.get("next", "/admin/"))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        """The account page counts wrong passwords, and Django's own form does not."""
        return redirect("account")

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from corpus.access import ProjectRequest
from factcheck_site import tokens
from factcheck_site.first_admin import is_setup_token, needs_admin
from factcheck_site.guessing import CountedPasswordChangeForm
from factcheck_site.models import ApiToken
from jobs.errors import UserError

ACCOUNT_PAGE = "registration/password.html"

sign_in = LoginView.as_view(extra_context={"needs_admin": needs_admin})


class ChangePassword(SuccessMessageMixin[BaseForm], PasswordChangeView):
    form_class = CountedPasswordChangeForm
    template_name = ACCOUNT_PAGE
    success_url = reverse_lazy("account")
    success_message = "Your password is changed."

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"request": self.request}


@never_cache
def new_token(request: ProjectRequest) -> HttpResponse:
    if request.method != "POST":  # The page that shows a new token was reloaded.
        return redirect("account")
    try:
        secret = tokens.issue_token(request.user, request.POST.get("name", ""))
    except UserError as error:
        messages.error(request, str(error))
        return redirect("account")
    # No redirect follows, as that would mean storing the secret somewhere.
    return render(
        request, ACCOUNT_PAGE, {"form": PasswordChangeForm(request.user), "secret": secret}
    )


@require_POST
def revoke_token(request: ProjectRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(ApiToken, user=request.user, pk=token_id)
    tokens.revoke_token(request.user, token.name)
    messages.success(request, f"“{token}” no longer works.")
    return redirect("account")


@login_not_required
@never_cache
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        messages.warning(request, "That set-up link is wrong or has been used already.")
        return redirect("login")
    admin = User(is_staff=True, is_superuser=True)
    form = UserCreationForm[User](request.POST or None, instance=admin)
    if form.is_valid():
        login(request, form.save(), backend="django.contrib.auth.backends.ModelBackend")
        return redirect("home")
    return render(request, "registration/setup.html", {"form": form})

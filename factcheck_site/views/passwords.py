"""A forgotten password: Django's own views, under the site's guard against guessing."""

import logging
from typing import Any

from axes.utils import reset as unlock
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.views import PasswordResetConfirmView, PasswordResetView
from django.contrib.messages.views import SuccessMessageMixin
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.decorators import method_decorator

from corpus.mail import MailError, has_mail, send_mail, site_link
from factcheck_site.guessing import count_attempt, is_locked_out

logger = logging.getLogger(__name__)

# What the guard counts under. No account can have a name with a space.
REQUESTS, LINKS = "password reset requests", "password reset links"


class ResetForm(PasswordResetForm):
    def send_mail(
        self,
        subject_template_name: str,
        email_template_name: str,
        context: dict[str, Any],
        from_email: str | None,
        to_email: str,
        html_email_template_name: str | None = None,
    ) -> None:
        """A failure is only logged, since showing it would tell that the address has an account."""
        path = reverse("reset_password", args=[context["uid"], context["token"]])
        given = {"name": context["user"].get_username(), "link": site_link(path)}
        try:
            send_mail(to_email, "Choose a new Factcheck password", "password", given)
        except MailError as error:
            logger.error("The link for a forgotten password was not sent: %s", error)


class ForgotPassword(SuccessMessageMixin[BaseForm], PasswordResetView):
    form_class = ResetForm
    template_name = "registration/forgot.html"
    extra_context = {"has_mail": has_mail}
    success_url = reverse_lazy("login")
    success_message = (
        "If an account has that address, a link is on its way. It works for an hour. If none "
        "comes, ask the site’s admin to reset your password."
    )

    def form_valid(self, form: Any) -> HttpResponse:
        if not has_mail() or not count_attempt(self.request, REQUESTS):
            return self.form_invalid(form)
        return super().form_valid(form)


@method_decorator(login_not_required, name="dispatch")
class ResetPassword(PasswordResetConfirmView):
    template_name = "registration/reset.html"
    success_url = reverse_lazy("login")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not has_mail():
            return redirect("forgot_password")
        if is_locked_out(request, LINKS):
            return render(request, self.template_name)
        response = super().dispatch(request, *args, **kwargs)
        # A good link is first answered with a redirect, which takes its token out of the address.
        if not self.validlink and response.status_code == 200:
            count_attempt(request, LINKS)
        return response

    def form_valid(self, form: Any) -> HttpResponse:
        unlock(username=form.user.get_username())
        messages.success(self.request, f"The password of {form.user} is changed. Sign in with it.")
        return super().form_valid(form)

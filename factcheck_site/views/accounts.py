from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from factcheck_site.first_admin import is_setup_token, needs_admin

sign_in = LoginView.as_view(extra_context={"needs_admin": needs_admin})


class ChangePassword(SuccessMessageMixin[BaseForm], PasswordChangeView):
    template_name = "registration/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed."


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        messages.warning(request, "That set-up link is wrong or has been used already.")
        return redirect("login")
    admin = User(is_staff=True, is_superuser=True)
    form = UserCreationForm[User](request.POST or None, instance=admin)
    if form.is_valid():
        login(request, form.save())
        return redirect("home")
    return render(request, "registration/setup.html", {"form": form})

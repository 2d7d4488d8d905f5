import re
from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.db import transaction

from corpus.access import ProjectRequest
from notifications.models import MailChoice


class WebhookForm(forms.Form):
    url = forms.RegexField(
        re.compile(r"^https?://[^\s/?#]+([/?]\S*)?\Z"),
        label="Address",
        max_length=2000,
        strip=True,
        widget=forms.URLInput({"placeholder": "https://cms.example.org/hooks/factcheck"}),
        error_messages={"invalid": "Give an address that starts with https:// or http://."},
    )


class MailForm(forms.ModelForm[MailChoice]):
    email = forms.EmailField(label="Your mail address", max_length=254, required=False)
    password = forms.CharField(
        label="Your password",
        required=False,
        strip=False,
        help_text="Needed only to change the address, since a forgotten password is reset by mail.",
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    field_order = ["email", "password"]

    class Meta:
        model = MailChoice
        fields = ["notices", "checks"]

    def __init__(self, request: ProjectRequest) -> None:
        user, self.request = request.user, request
        choice = MailChoice.objects.filter(user=user).first() or MailChoice(user=user)
        data = request.POST if request.method == "POST" else None
        super().__init__(data, instance=choice, initial={"email": user.email})

    def clean_password(self) -> str:
        """Checked as at sign-in, so that a stolen session cannot guess at it."""
        password, name = self.cleaned_data["password"], self.request.user.get_username()
        if "email" in self.changed_data:
            if not password:
                raise forms.ValidationError("Give your password to change the address.")
            if not authenticate(self.request, username=name, password=password):
                raise forms.ValidationError("That is not your password.")
        return ""

    @transaction.atomic
    def save(self, commit: bool = True) -> Any:
        self.request.user.email = self.cleaned_data["email"]
        self.request.user.save(update_fields=["email"])
        return super().save(commit)

from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.contrib.auth.models import User

from corpus.mail import has_mail
from corpus.models import Project, Role
from corpus.staleness import MergingForm


class InvitationForm(forms.Form):
    note = forms.CharField(label="For whom (optional)", max_length=200, required=False)
    email = forms.EmailField(label="Mail it to (optional)", max_length=200, required=False)
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role)
    days = forms.TypedChoiceField(
        label="Valid for", choices=[(1, "1 day"), (7, "7 days"), (30, "30 days")], coerce=int
    )


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role)


class SignUpForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username", "email"]
        field_classes = {"username": UsernameField}
        labels = {"email": "Mail address (optional)"}
        help_texts = {
            "username": "Your team sees this name. Letters, digits and @ . + - _ only.",
            "email": "For news of your checks and papers, and for a forgotten password.",
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not has_mail():
            del self.fields["email"]


class ProjectForm(MergingForm):
    class Meta:
        model = Project
        fields = [
            "name",
            "guidelines",
            "claims",
            "detection_threshold",
            "review_threshold",
            "overlap",
            "queue_order",
            "lease_minutes",
            "blind_percent",
            "pass_percent",
        ]
        widgets = dict.fromkeys(
            ["detection_threshold", "review_threshold"], forms.NumberInput({"min": 0, "max": 1})
        )
        error_messages = {"name": {"unique": "Another project has this name. Choose another."}}

    def save(self, commit: bool = True) -> Project:
        """Write only what was changed, since applying a setting can take a while."""
        project: Project = super().save(commit=commit and not self.instance.pk)
        if commit:
            project.save(update_fields=self.cleaned_data.keys() & self.changed_data)
        return project

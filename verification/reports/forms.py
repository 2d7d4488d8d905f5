from django import forms

from annotations.answers.validation import MAX_COMMENT_LENGTH
from annotations.review.verdicts import NO_PASSAGE, OUTCOMES


class RulingForm(forms.Form):
    """The arguments of `annotations.review.verdicts.rule`."""

    outcome = forms.ChoiceField(
        choices=[(key, words) for key, (_, _, words) in OUTCOMES.items()],
        required=False,
        help_text="Leave it out to confirm the verdict as it stands.",
    )
    passage = forms.IntegerField(
        min_value=NO_PASSAGE,
        required=False,
        help_text="The index of the deciding one in the evidence, or -1 for none. Left out, the "
        "present one is kept, unless the verdict changes sides.",
    )
    note = forms.CharField(max_length=MAX_COMMENT_LENGTH, required=False)
    seen = forms.DateTimeField(
        required=False, help_text="The `updated_at` that you saw. A later change is then refused."
    )


class AcceptanceForm(forms.Form):
    """The arguments of `annotations.review.accepting.accept`."""

    note = forms.CharField(
        max_length=MAX_COMMENT_LENGTH, required=False, help_text="Why the claim can stand."
    )
    seen = RulingForm.base_fields["seen"]

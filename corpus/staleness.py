"""A page says what it showed, in a field named `seen`, so that it undoes no later change.

A request without that field, such as a script's, is taken at its word.
"""

import json
from datetime import datetime
from typing import Any

from django import forms
from django.db.models import Model, QuerySet
from django.utils.crypto import salted_hmac
from django.utils.text import Truncator

from jobs.errors import OutdatedError


def check_unchanged(seen: object, current: object, what: str) -> None:
    """`what` begins a sentence, such as "The sources"."""
    if seen is not None and str(seen) != str(current):
        raise OutdatedError(
            f"{what} changed after this page was loaded, so nothing was done. Look again first."
        )


class MergingForm(forms.ModelForm[Any]):
    """Saves only the fields that its user changed, and none that somebody else changed meanwhile.

    Its template must show `seen_input`.
    """

    def seen_input(self) -> str:
        return forms.HiddenInput().render("seen", json.dumps(self._seen()))

    def full_clean(self) -> None:
        self._warned: set[str] = set()
        super().full_clean()

    def clean(self) -> dict[str, Any] | None:
        super().clean()
        seen = self._sent_seen() if self.instance.pk else {}
        for name in seen.keys() & self.cleaned_data.keys():
            sent, stored = _digest(self.cleaned_data[name]), self[name].initial
            if sent == seen[name]:
                del self.cleaned_data[name]
            elif _digest(stored) not in (seen[name], sent):
                self._warned.add(name)
                now = Truncator(_as_text(stored)).chars(2000)
                self.add_error(
                    name,
                    f"Somebody changed this to “{now}” while you had the page open. "
                    "Save again to replace that.",
                )
        return self.cleaned_data

    def _seen(self) -> dict[str, object]:
        stored = {each.name: _digest(each.initial) for each in self if not each.field.disabled}
        if not self.is_bound:
            return {**stored}
        # A form that comes back with errors still holds what the first page showed.
        warned = self._warned if self.errors else set()
        return stored | {name: it for name, it in self._sent_seen().items() if name not in warned}

    def _sent_seen(self) -> dict[str, object]:
        try:
            seen = json.loads(self.data.get("seen", "{}"))
        except (ValueError, RecursionError):
            return {}
        return seen if isinstance(seen, dict) else {}


def _digest(value: object) -> str:
    """The same for a stored value and for what a browser sends back for it."""
    match value:
        case list() | QuerySet():
            text = " ".join(sorted(map(_digest, value)))
        case Model():
            text = str(value.pk)
        case datetime():
            text = str(int(value.timestamp()))
        case _:
            text = _as_text(value)
    return salted_hmac(__name__, text, algorithm="sha256").hexdigest()[:16]


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None else "\n".join(str(value).strip().splitlines())

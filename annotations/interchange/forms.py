from dataclasses import asdict
from typing import Any

from django import forms

from annotations.interchange import exporting
from annotations.interchange.detection import FORMATS
from annotations.interchange.preview import Preview
from annotations.interchange.reading import MAX_NAME_LENGTH, ImportOptions
from corpus.files import limits
from corpus.files.columns import match_columns
from corpus.files.options import EncodingField
from corpus.limits import MEGABYTE

MARKED_FORMATS = {"brat", "doccano", "label-studio"}
FIELD_LABELS = {"url": "URL", "doi": "DOI", "pmid": "PMID", "pmcid": "PMCID"}


class UploadForm(forms.Form):
    file = forms.FileField(
        label="File",
        help_text=f"Up to {limits.MAX_FILE_BYTES // MEGABYTE} MB. Put several files in one zip.",
        error_messages={"empty": "The file is empty. Choose one that has something in it."},
    )


class OptionsForm(forms.Form):
    """Offers only the options that apply to the file as it was last previewed."""

    format = forms.ChoiceField(required=False)
    sheet = forms.CharField(
        required=False, max_length=100, help_text="Empty takes the sheet whose header fits best."
    )
    labels = forms.CharField(
        label="Labels that mark claims",
        required=False,
        max_length=1000,
        help_text="Separated by commas. Empty takes “Claim”, or every label if there is none such.",
    )
    annotator = forms.CharField(
        required=False,
        max_length=MAX_NAME_LENGTH,
        help_text="Whose answers these are, where the file does not say.",
    )
    encoding = EncodingField()
    skip_bad_rows = forms.BooleanField(
        required=False, help_text="Otherwise one bad row stops the import, and nothing is stored."
    )

    def __init__(self, data: Any, name: str, saved: ImportOptions, shown: Preview) -> None:
        super().__init__(data, initial=asdict(saved) | {"labels": ", ".join(saved.labels)})
        self.saved, self.shown = saved, shown
        detected = f" ({shown.label})" if shown.formats and not saved.format else ""
        self.fields["format"] = forms.ChoiceField(
            required=False,
            choices=[("", f"Detect{detected}"), *((k, f.label) for k, f in FORMATS.items())],
        )
        if not name.lower().endswith((".xlsx", ".xlsm")):
            del self.fields["sheet"]
        else:
            del self.fields["encoding"]
        if not MARKED_FORMATS & set(shown.formats):
            del self.fields["labels"]
        if set(shown.formats) <= {"papers", "pubmed", "article", "jsonl"}:
            del self.fields["annotator"]

        matched = match_columns(shown.columns, shown.fields, saved.columns)
        # Only JSON can hold a list of citations, and then it needs no mapping.
        self.mappable = [field for field in shown.fields if field != "citations"]
        for field in self.mappable:
            self.fields[f"column_{field}"] = forms.ChoiceField(
                label=FIELD_LABELS.get(field, field.capitalize()),
                required=False,
                choices=[("", "None"), *((column, column) for column in shown.columns)],
                initial=matched.get(field, ""),
            )

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"column_{field}"] for field in self.mappable]

    def visible_fields(self) -> list[forms.BoundField]:
        return [each for each in super().visible_fields() if not each.name.startswith("column_")]

    def is_unseen(self) -> bool:
        """Whether it asks for another table than the one in the preview."""
        return self._changes_format() or self.cleaned_data.get("sheet", "") != self.saved.sheet

    def _changes_format(self) -> bool:
        return self.cleaned_data["format"] not in (self.saved.format, *self.shown.formats)

    def options(self) -> ImportOptions:
        given = self.cleaned_data
        usual = match_columns(self.shown.columns, self.shown.fields)
        chosen = {field: given[f"column_{field}"] for field in self.mappable}
        columns = {field: name for field, name in chosen.items() if name != usual.get(field, "")}
        # A mapping is to the fields of one format, and means nothing under another.
        if self._changes_format():
            columns = {}
        return ImportOptions(
            format=self.shown.formats[0] if columns else given["format"],
            columns=columns,
            sheet=given.get("sheet", ""),
            labels=tuple(filter(None, map(str.strip, given.get("labels", "").split(",")))),
            annotator=given.get("annotator", ""),
            skip_bad_rows=given["skip_bad_rows"],
            encoding=given.get("encoding", ""),
        )


class ExportForm(forms.Form):
    export = forms.ChoiceField(
        label="Format",
        choices={
            "Annotations": {
                f"annotations/{name}": form.label
                for name, form in exporting.ANNOTATION_FORMATS.items()
            },
            "Sentences and their links": {
                f"sentences/{name}": f"Sentences as {label}"
                for name, (label, _, _) in exporting.SENTENCE_FORMATS.items()
            },
        },
    )
    only = forms.ChoiceField(label="Items", choices=exporting.SCOPES, required=False)

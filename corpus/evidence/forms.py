from django import forms


class UploadForm(forms.Form):
    file = forms.FileField(
        help_text="HTML, Markdown or text; a table (CSV, TSV, xlsx, JSON) with a “text” column and "
        "perhaps “title” and “url”; CLIMATE-FEVER; PubMed's exports, RIS, BibTeX or CSL-JSON; "
        "or a zip of those."
    )
    skip_bad_rows = forms.BooleanField(
        label="Skip the rows and pages that cannot be read", required=False
    )

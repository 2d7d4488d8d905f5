from django import forms

from corpus.files.options import EncodingField


class UploadForm(forms.Form):
    file = forms.FileField(
        help_text="Word, HTML, Markdown or text; a table (CSV, TSV, xlsx, JSON) with a “text” "
        "column and perhaps “title” and “url”; CLIMATE-FEVER; PubMed's exports, RIS, BibTeX or "
        "CSL-JSON; or a zip of those."
    )
    encoding = EncodingField()
    skip_bad_rows = forms.BooleanField(
        label="Skip the rows and pages that cannot be read", required=False
    )

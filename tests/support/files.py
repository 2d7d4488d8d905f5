"""Files made in memory, and short ways to import and export them."""

import csv
import io
import json
import zipfile
from dataclasses import replace

from hypothesis import HealthCheck, settings
from openpyxl import Workbook

from annotations.interchange.exporting import export
from annotations.interchange.importing import ImportOptions, import_file
from annotations.interchange.unpacking import read_contents, silent
from annotations.models import Answer
from corpus.files.archives import members_of

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def delimited(rows, separator=",", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, **dialect).writerows(rows)
    return buffer.getvalue()


def json_lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def read(content, name, **options):
    found = read_contents(members_of(as_bytes(content), name), name, ImportOptions(**options))
    shelves = ("documents", "articles", "papers")
    return replace(found, **{each: list(getattr(found, each)) for each in shelves})


def load(project, content, name, progress=silent, **options):
    members = members_of(as_bytes(content), name)
    return import_file(project, members, name, ImportOptions(**options), progress=progress)


def load_ratings(project, scores):
    """For each score, a claim with a paper of its own. The claim holds its place in the list."""
    rows = [
        (number, f"Herb {number} eases cramp", f"Herb {number} eased cramp.", score)
        for number, score in enumerate(scores)
    ]
    load(project, delimited([("index", "sentence1", "sentence2", "score"), *rows], "\t"), "a.tsv")


def exported(project, format, what="annotations", **options):
    return b"".join(export(project, what, format, **options).chunks)


def sentences_of(project):
    return [json.loads(line) for line in exported(project, "jsonl", "sentences").splitlines()]


def marked_words(document):
    """For each link, who marked which words: `{anchor: {author: [claim, …]}}`."""
    return {
        document.sentences[link.sentence].text[link.start : link.end]: {
            answer.author: [document.text_of(claim) for claim in answer.content.claims]
            for answer in (link.spans.answers if link.spans else [])
        }
        for link in document.links
    }


def answers_in(project):
    return Answer.objects.filter(item__project=project).order_by("pk")

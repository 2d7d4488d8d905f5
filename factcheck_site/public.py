"""The Python names that programs may rely on. Call `django.setup()` before importing this.

Any other name that is added to the packages is private, and may change without an alias.
"""

from annotations.answers.annotating import submit
from annotations.interchange.exporting import export
from annotations.interchange.importing import import_path
from annotations.models import Answer, Claim, Evidence, Item, Suggestion, Verdict
from annotations.review.items import review
from annotations.review.verdicts import rule
from corpus.articles import store_article
from corpus.drafts import ArticleDraft, PaperDraft
from corpus.library import add_papers
from corpus.models import Article, Citation, Paper, Passage, Project, Sentence
from corpus.projects import create_project, find_project
from corpus.reading import read_article, read_source
from jobs.database import prepare_database
from jobs.errors import UserError
from verification.pipeline.checks import check_claim, progress_of, start_check
from verification.pipeline.scratch import check_now, scratch_project

__all__ = [
    "Answer",
    "Article",
    "ArticleDraft",
    "Citation",
    "Claim",
    "Evidence",
    "Item",
    "Paper",
    "PaperDraft",
    "Passage",
    "Project",
    "Sentence",
    "Suggestion",
    "UserError",
    "Verdict",
    "add_papers",
    "check_claim",
    "check_now",
    "create_project",
    "export",
    "find_project",
    "import_path",
    "prepare_database",
    "progress_of",
    "read_article",
    "read_source",
    "review",
    "rule",
    "scratch_project",
    "start_check",
    "store_article",
    "submit",
]

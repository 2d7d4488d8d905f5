"""A fictional article and its fictional papers, checked by the real models like any other."""

from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from corpus.articles import store_article
from corpus.files.papers import read_papers
from corpus.library import add_papers
from corpus.models import Article, Project, Role
from corpus.projects import create_project
from corpus.reading import read_article

FOLDER = Path(__file__).parent
NAME = "Demo (fictional)"
GUIDELINES = (
    "Mark the shortest run of words that states what the link vouches for. Leave out lead-ins "
    "such as “a study found that”.\n\n"
    "Rate each sentence of the abstract by itself, and only for what it says about the claim."
)


@transaction.atomic
def open_demo(user: User) -> Article:
    """The demo's article, in a project that is made on first use and that `user` may run."""
    project = Project.objects.filter(is_demo=True).first() or create_project(
        NAME, is_demo=True, guidelines=GUIDELINES
    )
    project.memberships.get_or_create(user=user, defaults={"role": Role.ADMIN})
    add_papers(project, read_papers((FOLDER / "papers.jsonl").read_bytes(), "papers.jsonl"))
    draft = read_article((FOLDER / "article.md").read_bytes(), name="article.md")
    return store_article(project, draft, added_by=user)[0]

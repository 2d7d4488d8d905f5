"""Whole papers that a user supplies. Each belongs to that project alone."""

from corpus.fulltext.reading import read_paper
from corpus.library import add_papers
from corpus.models import Paper, Project


def store_paper_file(project: Project, name: str, content: bytes) -> Paper:
    """A paper of the project's own, from a PDF, JATS or text. It needs no identifier."""
    return add_papers(project, [read_paper(name, content)])[0]

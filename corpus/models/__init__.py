from corpus.models.articles import Article, Citation, Sentence
from corpus.models.papers import Abstract, Paper, Passage
from corpus.models.projects import Invitation, Membership, Project, Role

__all__ = [
    "Abstract",
    "Article",
    "Citation",
    "Invitation",
    "Membership",
    "Paper",
    "Passage",
    "Project",
    "Role",
    "Sentence",
]

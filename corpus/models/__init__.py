from corpus.models.articles import Article, Citation, Sentence
from corpus.models.papers import Abstract, Paper, Passage
from corpus.models.projects import Membership, Project, Role

__all__ = [
    "Abstract",
    "Article",
    "Citation",
    "Membership",
    "Paper",
    "Passage",
    "Project",
    "Role",
    "Sentence",
]

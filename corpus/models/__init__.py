from corpus.models.articles import Article, Citation, Sentence
from corpus.models.papers import Abstract, Paper, PaperKey, Passage
from corpus.models.projects import Invitation, Membership, Project, Role
from corpus.models.sources import Feed, FeedEntry, OfferedDomain, ResearchDomain

__all__ = [
    "Abstract",
    "Article",
    "Citation",
    "Feed",
    "FeedEntry",
    "Invitation",
    "Membership",
    "OfferedDomain",
    "Paper",
    "PaperKey",
    "Passage",
    "Project",
    "ResearchDomain",
    "Role",
    "Sentence",
]

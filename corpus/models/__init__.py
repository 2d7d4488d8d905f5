from corpus.models.articles import Article, Citation, OtherLinkKey, Sentence
from corpus.models.evidence import (
    CredibleSource,
    EvidenceSource,
    LibraryDocument,
    LibraryUpload,
    SourceChoice,
)
from corpus.models.notices import CheckRequest, JournalNotice, NoticeChange, NoticeFile, SourcePaper
from corpus.models.papers import Abstract, FullText, Paper, PaperKey, Passage
from corpus.models.projects import (
    WITH_CITED,
    WITH_STORY,
    WITH_UNCITED,
    Invitation,
    Membership,
    Project,
    Role,
    Scope,
)
from corpus.models.sources import Feed, FeedEntry, OfferedDomain, ResearchDomain
from corpus.models.word_files import WordFile

__all__ = [
    "WITH_CITED",
    "WITH_STORY",
    "WITH_UNCITED",
    "Abstract",
    "Article",
    "CheckRequest",
    "Citation",
    "CredibleSource",
    "EvidenceSource",
    "Feed",
    "FeedEntry",
    "FullText",
    "Invitation",
    "JournalNotice",
    "LibraryDocument",
    "LibraryUpload",
    "Membership",
    "NoticeChange",
    "NoticeFile",
    "OfferedDomain",
    "OtherLinkKey",
    "Paper",
    "PaperKey",
    "Passage",
    "Project",
    "ResearchDomain",
    "Role",
    "Scope",
    "Sentence",
    "SourceChoice",
    "SourcePaper",
    "WordFile",
]

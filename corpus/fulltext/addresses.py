"""Where a paper and its passages are shown. Neither function asks the database."""

from django.urls import reverse

from corpus.models import Paper, Passage, Project


def paper_url(project: Project, paper: Paper) -> str:
    return reverse("fulltext:paper", args=[project.slug, paper.pk])


def passage_url(project: Project, passage: Passage) -> str:
    """The paper's page, opened at the passage. Empty for one that is part of no paper."""
    if not (passage.full_text_id or passage.abstract_id):
        return ""
    return f"{reverse('fulltext:passage', args=[project.slug, passage.pk])}#passage"

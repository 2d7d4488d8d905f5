"""What messages say of a story. Mail is written from the same data that a webhook gets."""

from django.urls import reverse

from corpus.mail import site_link
from corpus.models import Article

# So that no message grows with the story or the project. Each says how many there are in all.
MOST_LISTED = 20

Data = dict[str, object]


def article_data(article: Article) -> Data:
    page = reverse("verification:article", args=[article.project.slug, article.pk])
    return {
        "id": article.pk,
        "page": site_link(page),
        "title": str(article),
        "url": article.url or None,
    }

from django.db import models

from corpus.models.articles import Article


class WordFile(models.Model):
    """The file in which an article last came, kept so that it can be given back with comments."""

    article = models.OneToOneField(Article, models.CASCADE, related_name="word_file")
    name = models.TextField(blank=True)
    content = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

"""The unlabelled set for UDA. Each row records a finished step, so a build can go on from there."""

from django.db import models

from corpus.models import Article, Passage, Project, Sentence

MAX_KEYWORDS_LENGTH = 10_000
CLIMATE_KEYWORDS = (
    "climate, global warming, greenhouse, carbon, CO2, emission, methane, fossil fuel, sea level, "
    "sea ice, ice sheet, glacier, permafrost, ocean acidification, heat wave, heatwave, drought, "
    "wildfire, deforestation, renewable, IPCC"
)


class UnlabelledSet(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    keywords = models.TextField(
        blank=True,
        default=CLIMATE_KEYWORDS,
        max_length=MAX_KEYWORDS_LENGTH,
        help_text="Separated by commas. An article is used if any of its words starts with one. "
        "Leave it empty to use every article.",
    )

    def __str__(self) -> str:
        return f"Unlabelled set of {self.project}"


class Paraphrase(models.Model):
    unlabelled_set = models.ForeignKey(UnlabelledSet, models.CASCADE, related_name="paraphrases")
    digest = models.CharField(max_length=64)
    text = models.TextField(blank=True, help_text="Empty if the round trip changed the meaning.")

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["unlabelled_set", "digest"], name="paraphrase_once")
        ]

    def __str__(self) -> str:
        return self.text


class FilteredArticle(models.Model):
    """Whether an article has the set's present keywords."""

    article = models.OneToOneField(Article, models.CASCADE, related_name="keyword_filter")
    unlabelled_set = models.ForeignKey(UnlabelledSet, models.CASCADE, related_name="articles")
    matches = models.BooleanField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.article)


class ScoredSentence(models.Model):
    """It is a claim while its score is above the project's threshold."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, related_name="unlabelled_score")
    unlabelled_set = models.ForeignKey(UnlabelledSet, models.CASCADE, related_name="sentences")
    score = models.FloatField()
    is_searched = models.BooleanField(default=False, help_text="Every source has answered for it.")
    paraphrase = models.ForeignKey(Paraphrase, models.SET_NULL, null=True, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.sentence)


class UnlabelledPair(models.Model):
    claim = models.ForeignKey(ScoredSentence, models.CASCADE, related_name="pairs")
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="+")
    is_selected = models.BooleanField(null=True)
    paraphrase = models.ForeignKey(Paraphrase, models.SET_NULL, null=True, related_name="+")

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["claim", "passage"], name="unlabelled_pair_once")
        ]

    def __str__(self) -> str:
        return f"{self.claim} / {self.passage}"

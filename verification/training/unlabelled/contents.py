"""What a project's unlabelled set holds, under its present keywords and threshold."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from corpus.models import Article, Project, Sentence
from ml.records import ParaphrasedPair
from verification.models.unlabelled import ScoredSentence, UnlabelledPair

EXAMPLES = 10


@dataclass(frozen=True)
class Step:
    """Of `total` rows that reached a step, it has `done` some, and `kept` some for the next."""

    name: str
    total: int
    done: int
    kept: int
    unit: str


def articles(project: Project) -> QuerySet[Article]:
    return project.articles.filter(replaced_by=None)


def matching_articles(project: Project) -> QuerySet[Article]:
    return articles(project).filter(keyword_filter__matches=True)


def sentences(project: Project) -> QuerySet[Sentence]:
    return Sentence.objects.filter(article__in=matching_articles(project), kind=Sentence.Kind.BODY)


def claims(project: Project) -> QuerySet[ScoredSentence]:
    return ScoredSentence.objects.filter(
        sentence__article__in=matching_articles(project), score__gt=project.detection_threshold
    )


def pairs(project: Project) -> QuerySet[UnlabelledPair]:
    return UnlabelledPair.objects.filter(claim__in=claims(project))


def selected_pairs(project: Project) -> QuerySet[UnlabelledPair]:
    return pairs(project).filter(is_selected=True)


def paraphrased_pairs(project: Project, limit: int | None = None) -> list[ParaphrasedPair]:
    """Each distinct claim and passage whose two paraphrases both kept their meaning."""
    originals = "claim__sentence__text", "passage__text"
    paraphrases = "claim__paraphrase__text", "paraphrase__text"
    rows = _usable_pairs(project).order_by("pk").values_list(*originals, *paraphrases)
    return list(dict.fromkeys(ParaphrasedPair((a, b), (c, d)) for a, b, c, d in rows[:limit]))


def examples(project: Project) -> list[ParaphrasedPair]:
    return paraphrased_pairs(project, EXAMPLES)


def _usable_pairs(project: Project) -> QuerySet[UnlabelledPair]:
    return selected_pairs(project).filter(claim__paraphrase__text__gt="", paraphrase__text__gt="")


def steps(project: Project) -> list[Step]:
    claim_count, selected = claims(project).count(), selected_pairs(project)
    pair_count, selected_count = pairs(project).count(), selected.count()
    return [
        Step(
            "Articles filtered by keywords",
            articles(project).count(),
            articles(project).exclude(keyword_filter=None).count(),
            matching_articles(project).count(),
            "article",
        ),
        Step(
            "Sentences scored for claims",
            sentences(project).count(),
            sentences(project).exclude(unlabelled_score=None).count(),
            claim_count,
            "claim",
        ),
        Step(
            "Claims searched for passages",
            claim_count,
            claims(project).filter(is_searched=True).count(),
            pair_count,
            "passage",
        ),
        Step(
            "Passages judged as evidence",
            pair_count,
            pairs(project).exclude(is_selected=None).count(),
            selected_count,
            "pair",
        ),
        Step(
            "Pairs back-translated",
            selected_count,
            selected.exclude(Q(claim__paraphrase=None) | Q(paraphrase=None)).count(),
            _usable_pairs(project).count(),
            "usable pair",
        ),
    ]

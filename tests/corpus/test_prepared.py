from datetime import timedelta

from django.utils import timezone

from corpus.models import Article
from corpus.prepared import prepared


def test_a_query_is_built_once_and_gives_each_calls_own_rows(project, django_assert_num_queries):
    built = []

    @prepared
    def articles(ids, title, before):
        built.append(ids)
        found = Article.objects.filter(pk__in=ids, title=title, created_at__lt=before)
        return found.select_related("project").order_by("pk")

    one, other, third = (
        Article.objects.create(project=project, digest=str(n), title=title)
        for n, title in enumerate(["a", "'%s", "a"])
    )
    later = timezone.now() + timedelta(seconds=1)
    with django_assert_num_queries(1):
        assert [(it, it.project.name) for it in articles([one.pk], "a", later)] == [
            (one, project.name)
        ]
    assert articles([other.pk], "'%s", later) == [other]
    assert articles([other.pk], "a", later) == []
    assert articles([one.pk], "a", one.created_at) == []
    assert len(built) == 1
    assert articles([one.pk, other.pk, third.pk], "a", later) == [one, third]
    assert articles([], "a", later) == []

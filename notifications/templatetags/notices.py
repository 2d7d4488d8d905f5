from collections.abc import Iterable

from django import template
from django.contrib.auth.models import User

from annotations.models import FlagKind, Verdict
from corpus.models import Article
from corpus.text import one_line
from verification.reports.attention import Attention

register = template.Library()
# In mail, a line break in a title could pass its next line off as the site's own.
register.filter("one_line", lambda text: one_line(str(text)))
register.filter("in_words", lambda why: Attention(why).label)

MOST_AT_HOME = 5


@register.inclusion_tag("notifications/recent.html")
def recent_notices(user: User) -> dict[str, object]:
    # Every page's first rendering loads this file.
    from notifications.notices import recent_alerts

    alerts = recent_alerts(user)
    shown = list(alerts[:MOST_AT_HOME])
    return {"alerts": shown, "more": len(shown) == MOST_AT_HOME and alerts.count() - MOST_AT_HOME}


@register.simple_tag
def under_notice(articles: Iterable[Article]) -> set[int]:
    """The ids of those with a claim whose paper is retracted or in doubt."""
    flagged = Verdict.objects.filter(
        sentence__article__in=list(articles),
        is_current=True,
        flag_kinds__contains=FlagKind.RETRACTED,
    )
    return set(flagged.values_list("sentence__article", flat=True))

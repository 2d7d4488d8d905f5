from django import template

from annotations.models import Verdict
from verification.reports.revision import Change, Revision

register = template.Library()


@register.filter
def change_of(revision: Revision | None, verdict: Verdict) -> Change | None:
    return revision.by_verdict.get(verdict.pk) if revision else None

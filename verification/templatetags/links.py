from django import template
from django.utils.html import escape, format_html

from corpus.fulltext.addresses import passage_url
from verification.reports.grounds import ScoredPassage

register = template.Library()


@register.simple_tag
def outside_link(url: str, text: object = "") -> str:
    """A link to an address that a user supplied. Only a web address becomes clickable."""
    if not url.lower().startswith(("http://", "https://")):
        return escape(text or url)
    return format_html('<a href="{}" rel="noreferrer" target="_blank">{}</a>', url, text or url)


@register.simple_tag(takes_context=True)
def passage_link(context: template.Context, scored: ScoredPassage) -> str:
    """Its place in its paper. A report that is saved as a file has no project, and so no link."""
    project, place = context.get("project"), scored.place or "Full text"
    if not (project and (url := passage_url(project, scored.passage))):
        return escape(place)
    return format_html('<a href="{}">{}</a>', url, place)

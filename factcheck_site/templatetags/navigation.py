from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, label: str, route: str) -> str:
    """A link to a part of the project, marked as current on that page and those below it."""
    url = reverse(route, args=[context["project"].slug])
    current = "page" if context.request.path.startswith(url) else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)

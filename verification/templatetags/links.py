from django import template
from django.utils.html import escape, format_html

register = template.Library()


@register.simple_tag
def outside_link(url: str, text: object = "") -> str:
    """A link to an address that a user supplied. Only a web address becomes clickable."""
    if not url.lower().startswith(("http://", "https://")):
        return escape(text or url)
    return format_html('<a href="{}" rel="noreferrer" target="_blank">{}</a>', url, text or url)

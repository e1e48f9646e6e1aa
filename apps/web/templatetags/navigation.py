from django.template import Context, Library
from django.urls import reverse
from django.utils.html import format_html

register = Library()


@register.simple_tag(takes_context=True)
def project_link(context: Context, route: str, label: str) -> str:
    """A link to one of the project's pages, marked while that page or one below it is open."""
    url, here = reverse(route, args=[context["member"].project.slug]), context["request"].path
    current = here == url or (route != "project" and here.startswith(f"{url}/"))
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', url, "page" if current else "false", label
    )

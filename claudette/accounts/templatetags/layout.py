"""Tags that every template has without loading them."""

from functools import cache

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.template import Context, Engine, Template, TemplateDoesNotExist
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from claudette.accounts.models import Role

register = template.Library()


@register.simple_tag(takes_context=True)
def slot(context: Context, name: str) -> SafeString:
    """Renders each app's `<app>/slots/<name>.html`, so that a page need not know the apps above it."""
    return mark_safe("".join(filling.render(context) for filling in _fillings(name)))


@cache
def _fillings(name: str) -> list[Template]:
    found = []
    for app in settings.INSTALLED_APPS:
        try:
            found.append(Engine.get_default().get_template(f"{app.rpartition('.')[2]}/slots/{name}.html"))
        except TemplateDoesNotExist:
            continue
    return found


@register.filter
def has_role(request: HttpRequest, role: str) -> bool:
    return getattr(request, "role", 0) >= Role[role.upper()]


@register.simple_tag(takes_context=True)
def nav_link(context: Context, view_name: str, label: str, role: str = "viewer") -> str:
    request, url = context["request"], reverse(view_name)
    if not has_role(request, role):
        return ""
    current = request.path.startswith(url) if url != "/" else request.path == url
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if current else "false", label)

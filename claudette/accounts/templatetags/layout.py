"""Tags that every template has without loading them."""

import secrets
from functools import cache

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.template import Context, Engine, NodeList, Template, TemplateDoesNotExist
from django.template.defaulttags import CsrfTokenNode
from django.template.loader_tags import BlockNode
from django.templatetags.static import static
from django.urls import get_script_prefix, reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from claudette.accounts.access import path_in, previous_page
from claudette.accounts.models import Role
from claudette.accounts.once import MARK_FIELD

register = template.Library()
register.filter("front_page", path_in)
register.filter(previous_page)


@register.simple_tag(takes_context=True)
def csrf_token(context: Context) -> str:
    """Takes the place of Django's tag, so that no form can lack the mark by which it is stored once."""
    field = '{}<input type="hidden" name="{}" value="{}">'
    return format_html(field, CsrfTokenNode().render(context), MARK_FIELD, secrets.token_urlsafe(16))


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


@register.simple_tag(takes_context=True)
def page_title(context: Context) -> str:
    """The page's `title` block once more, as its heading."""
    return BlockNode("title", NodeList()).render(context)


@register.simple_tag
def assets(*names: str) -> SafeString:
    """A page's own stylesheets and scripts."""
    tags = {"css": '<link rel="stylesheet" href="{}">', "js": '<script type="module" src="{}"></script>'}
    return mark_safe("".join(format_html(tags[name.rpartition(".")[2]], static(name)) for name in names))


@register.simple_block_tag
def menu(content: str, label: str, size: str = "", side: str = "") -> str:
    markup = '<details class="menu {}"><summary class="button {}">{}</summary><div>{}</div></details>'
    return format_html(markup, side, size, label, content)


@register.filter
def has_role(request: HttpRequest, role: str) -> bool:
    return getattr(request, "role", 0) >= Role[role.upper()]


@register.simple_tag(takes_context=True)
def nav_link(context: Context, view_name: str, label: str, role: str = "viewer", tab: bool = False) -> str:
    """It is marked on the pages under its address too, unless it is a tab."""
    request, url = context["request"], reverse(view_name)
    if not has_role(request, role):
        return ""
    here = path_in(request.workspace.pk, request.path)
    current = here == url if tab or url == get_script_prefix() else here.startswith(url)
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if current else "false", label)

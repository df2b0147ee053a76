"""Walks every address of the site, signed out, as a stranger and as each role."""

import re

import pytest
from django.apps import apps
from django.db import transaction
from django.urls import URLResolver, get_resolver

from claudette.accounts.links import issue
from claudette.accounts.models import Link, Role
from tests.support.factories import client_for, make_document, make_member, make_report

SECRET = "Zyxwvut"


def routes(patterns, prefix=""):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern), entry.callback


EVERY = dict(routes(get_resolver().url_patterns))
API = {route for route in EVERY if route.startswith("api/v1/")}
PAGES = {route: view for route, view in EVERY.items() if route not in API}
ROLES = {route: view.required_role for route, view in PAGES.items() if getattr(view, "required_role", None)}


@pytest.fixture
def fill(workspace):
    """Makes a route an address of the workspace's own things."""
    user = make_member(workspace, Role.ANNOTATOR, f"{SECRET}@example.org")
    document = make_document(workspace, make_report([(f"{SECRET} may close it.", "TER-24", 3)], SECRET), user)
    issue(Link.Purpose.INVITATION, workspace=workspace, email=f"{SECRET}2@example.org", role=Role.VIEWER)

    def fill(route):
        row = Link.objects.get() if "invitations" in route else user.memberships.get()
        values = {"uuid": document.pk, "int": 0 if "position" in route else row.pk}
        return "/" + re.sub(r"<(?:(\w+):)?\w+>", lambda part: str(values.get(part[1], "csv")), route)

    return fill


def answers(client, address):
    """To a GET and a POST, whose changes are undone."""
    for send in (client.get, client.post):
        with transaction.atomic():
            response = send(address)
            response.body = response.getvalue()
            yield response
            transaction.set_rollback(True)


def test_every_page_says_who_may_open_it():
    assert len(ROLES) > 10
    assert [route for route, view in PAGES.items() if not hasattr(view, "required_role")] == []


def test_signed_out_people_are_sent_to_sign_in(client, fill):
    for route in EVERY:
        for response in answers(client, fill(route)):
            assert SECRET.encode() not in response.body, route
            if route in ROLES:
                assert response.status_code == 302 and response.url.startswith("/sign-in/"), route
            elif route in API and "<" in route:
                assert response.status_code in (401, 404, 405), route


def test_a_stranger_neither_sees_nor_changes_anything(workspace, stranger, fill):
    owned = [model for model in apps.get_models() if hasattr(model, "workspace_id")]

    def rows():
        return [list(model.objects.filter(workspace=workspace).order_by("pk").values()) for model in owned]

    before = rows()
    for route in EVERY:
        if route != "sign-out/":
            for response in answers(stranger, fill(route)):
                assert SECRET.encode() not in response.body, route
                if "<uuid:" in route and route in ROLES:
                    assert response.status_code in (404, 405), route
                if "<" in route and response.status_code not in (401, 404, 405):
                    assert rows() == before, route


@pytest.mark.parametrize("role", Role, ids=lambda role: role.name.lower())
def test_each_role_reaches_its_pages_and_no_others(workspace, fill, role):
    client = client_for(make_member(workspace, role))
    for route, needed in ROLES.items():
        get, post = (response.status_code for response in answers(client, fill(route)))
        if role < needed:
            assert (get, post) == (403, 403), route
        else:
            assert get < 500 and post < 500, route
            assert get != 403 or (role, route) == (Role.ANNOTATOR, "documents/<uuid:pk>/delete/"), route

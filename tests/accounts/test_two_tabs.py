"""Every form that the site's pages show: with another workspace open in a second tab, and sent twice."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urljoin, urlsplit

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.urls import resolve
from selectolax.lexbor import LexborHTMLParser

from claudette.accounts.access import path_in
from claudette.accounts.links import issue, site_url
from claudette.accounts.models import Link, Membership, Role
from claudette.api.models import ApiKey, Batch, Webhook
from claudette.documents.models import Document
from claudette.portfolio.models import Service
from tests.accounts.test_every_url import ROLES
from tests.api.clients import TERMS, ApiClient, texts, upload
from tests.support.factories import client_for, make_document, make_member, make_workspace

BROWSER = {"Accept": "text/html"}
TYPED = {"email": "bo@example.org", "name": "Typed", "text": TERMS, "urls": "http://127.0.0.1:9/terms"}


@pytest.fixture
def other(owner):
    """The owner's second workspace."""
    Membership.objects.create(workspace=(other := make_workspace()), user=owner.user, role=Role.OWNER)
    return other


@pytest.fixture
def things(workspace, document, viewer):
    """One of each, so that the pages show their forms."""
    api = ApiClient(workspace)
    api.start(*texts(1))
    service = api.send("/services", {"name": "Acme"}).json()["id"]
    api.send(f"/services/{service}/versions", {"document": str(make_document(workspace).pk)})
    Webhook.objects.create(workspace=workspace, url="http://127.0.0.1:9/", events=[])
    issue(Link.Purpose.INVITATION, workspace=workspace, email="al@example.org", role=Role.VIEWER)


def route_of(address):
    return resolve(path_in(None, urlsplit(address).path))


def needs_workspace(address):
    route = route_of(address).route
    return route in ROLES or not route  # the front page lets visitors in too


def crawl(client, workspace):
    """One page for each route, starting from the URL table and following links."""
    ahead, seen = [path_in(workspace.pk, f"/{route}") for route in ROLES if "<" not in route], set()
    while ahead:
        address = ahead.pop()
        if (route := route_of(address).route) in seen:
            continue
        seen.add(route)
        response = client.get(address, headers=BROWSER)
        if response.status_code == 200 and not response.streaming and "html" in response["Content-Type"]:
            page = LexborHTMLParser(response.text)
            yield address, page
            ahead += [link for link in targets(address, page, "a[href]", "href") if needs_workspace(link)]


def targets(address, node, selector, attribute):
    found = (urljoin(address, each.attributes.get(attribute) or "") for each in node.css(selector))
    return [each for each in found if each.startswith("/")]


def filled(form):
    """What a browser would send, with something typed into the empty fields."""
    fields = {}
    for node in form.css("input[name], textarea[name], select[name]"):
        name, kind = node.attributes["name"], node.attributes.get("type")
        if kind == "file" or (kind in ("checkbox", "radio") and "checked" not in node.attributes):
            continue
        chosen = node.css_first("option[selected]") or node.css_first("option") or node
        value = node.text() if node.tag == "textarea" else chosen.attributes.get("value")
        fields.setdefault(name, []).append(value or TYPED.get(name, ""))
    return fields


def forms(client, workspace):
    for address, page in crawl(client, workspace):
        for form in page.css("main form[method=post]"):
            action = urljoin(address, form.attributes.get("action") or "")
            if needs_workspace(action):
                yield action, filled(form)


def rows(workspace):
    owned = [model for model in apps.get_models() if hasattr(model, "workspace_id")]
    return [list(model.objects.filter(workspace=workspace).order_by("pk").values()) for model in owned]


def test_every_link_and_form_names_its_workspace(owner, workspace, other, things):
    named = set()
    for address, page in crawl(owner, workspace):
        owner.get(path_in(other.pk))
        for attribute in ("href", "action", "formaction", "hx-get", "hx-post"):
            found = targets(address, page, f"body [{attribute}]", attribute)
            named |= set(filter(needs_workspace, found))
    assert len(named) > 40
    assert [each for each in named if not each.startswith(path_in(workspace.pk))] == []


def test_every_form_acts_once_and_on_its_own_workspace(owner, workspace, other, things):
    acted = set()
    for action, fields in list(forms(owner, workspace)):
        with transaction.atomic():
            owner.get(path_in(other.pk))
            here, elsewhere = rows(workspace), rows(other)
            assert owner.post(action, fields).status_code < 500, action
            once = rows(workspace)
            assert owner.post(action, fields).status_code < 500, action
            assert (rows(workspace), rows(other)) == (once, elsewhere), action
            if once != here:
                acted.add(route_of(action).view_name)
            transaction.set_rollback(True)
    assert acted >= {"accounts:people", "api:batches", "api:keys", "documents:home"} and len(acted) > 10


def test_a_form_that_names_no_workspace_is_never_guessed(owner, other):
    for route in ROLES:
        if "<" not in route:
            assert owner.post(f"/{route}", TYPED | {"role": Role.VIEWER}).status_code == 403, route


def test_old_addresses_and_mailed_links_find_their_workspace(owner, workspace, other, things, document):
    for thing in (document, Batch.objects.get(), Service.objects.get()):
        owner.get(path_in(other.pk))
        assert owner.get(thing.get_absolute_url()).url == path_in(workspace.pk, thing.get_absolute_url())
        assert owner.get(site_url(thing.get_absolute_url(), workspace.pk)).status_code == 200
        assert owner.get(path_in(other.pk, thing.get_absolute_url())).status_code == 404
    assert owner.get("/people/?page=2").url == f"/w/{other.pk}/people/?page=2"


def test_the_role_is_that_of_the_addresss_workspace(workspace, stranger, document):
    people = path_in(workspace.pk, "/people/")
    assert "not a member" in stranger.get(people).text
    Membership.objects.create(workspace=workspace, user=stranger.user, role=Role.VIEWER)
    assert stranger.get(people).status_code == 403
    assert stranger.get(document.get_absolute_url(), follow=True).status_code == 200


def test_a_reload_makes_no_second_key_and_spares_the_invitation(owner, client):
    key = {"form_mark": "a", "name": "Script", "scopes": "read"}
    assert "clk_" in owner.post("/keys/", key).text
    assert "sent already" in owner.post("/keys/", key, follow=True).text and ApiKey.objects.count() == 1
    invitation = {"form_mark": "b", "email": "bo@example.org", "role": Role.VIEWER}
    link = owner.post("/people/", invitation).context["link"]
    owner.post("/people/", invitation)
    assert client.get(link).status_code == 200


def test_a_changed_or_refused_form_is_no_repeat(owner, viewer):
    for content in (TERMS, TERMS.replace("any", "all"), TERMS):
        owner.post("/", {"form_mark": "a", "files": upload("terms.txt", content)})
    assert sorted(bytes(each.upload.data).count(b"all") for each in Document.objects.all()) == [0, 3]
    form = {"form_mark": "b", "text": TERMS}
    assert viewer.post("/", form).status_code == 403
    viewer.user.memberships.update(role=Role.ANNOTATOR)
    assert viewer.post("/", form).status_code == 302 and Document.objects.count() == 3


@pytest.mark.django_db(transaction=True)
def test_requests_that_race_all_lead_to_one_document(workspace):
    user = make_member(workspace)

    def send(client):
        answer = client.post("/", {"form_mark": "a", "text": TERMS})
        connection.close()
        return answer.url

    with ThreadPoolExecutor(4) as pool:
        led_to = set(pool.map(send, [client_for(user) for _ in range(4)]))
    assert led_to == {path_in(workspace.pk, Document.objects.get().get_absolute_url())}

from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from claudette.accounts import throttle
from claudette.accounts.models import Allowance, Link
from tests.support.factories import make_member

PASSWORD = "a long enough phrase"


@pytest.fixture
def ada(workspace):
    return make_member(workspace, email="ada@example.org", password=PASSWORD)


def sign_in(client, password=PASSWORD, name="ada@example.org", **more):
    return client.post("/sign-in/", {"username": name, "password": password, **more})


def login_link(*arguments):
    call_command("login_link", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue().strip()


def test_signed_out_the_front_page_leads_to_a_form_that_mentions_the_command(client, db):
    assert "claudette login-link" in client.get("/", follow=True).text


def test_the_printed_link_works_once(client, db):
    link = login_link()
    assert "My workspace" in client.get(link, follow=True).text
    assert Client().get(link).status_code == 410


def test_an_old_link_is_refused_and_only_its_hash_is_stored(client, db):
    link = login_link()
    assert link.split("/")[-2] not in str(Link.objects.values().get())
    Link.objects.update(expires_at=timezone.now())
    assert client.get(link).status_code == 410


def test_the_owner_can_choose_an_address_and_a_password(client, db):
    client.get(login_link())
    client.post(
        "/account/", {"email": "Ada@Example.org", "new_password1": PASSWORD, "new_password2": PASSWORD}
    )
    assert sign_in(Client()).url == "/"


def test_a_password_signs_in_however_the_address_is_typed(client, ada):
    assert sign_in(client, name=" ADA@example.org ", next="https://elsewhere.example/").url == "/"
    assert client.get("/").status_code == 200
    client.post("/sign-out/")
    assert client.get("/").status_code == 302


def test_changing_a_password_needs_the_old_one_or_a_link(client, ada):
    change = {"new_password1": "another long phrase", "new_password2": "another long phrase"}
    sign_in(client)
    assert client.post("/account/", change).context["form"].errors.keys() == {"old_password"}
    client.get(login_link("--email", ada.email))
    assert client.post("/account/", change).status_code == 302


def test_guessing_is_throttled_until_the_window_ends(client, ada):
    assert [sign_in(client, "guess").status_code for _ in range(6)] == [200] * 5 + [429]
    refused = sign_in(client, name="ADA@example.org")
    assert refused.status_code == 429 and int(refused["Retry-After"]) > 0
    Allowance.objects.update(resets_at=timezone.now() - timedelta(seconds=1))
    assert sign_in(client).status_code == 302


def test_signing_in_forgives_earlier_slips(client, ada):
    for _ in range(3):
        assert [sign_in(client, word).status_code for word in ("slip", "slip", PASSWORD)] == [200, 200, 302]


@pytest.mark.parametrize(("proxies", "address"), [(0, "127.0.0.1"), (1, "192.0.2.7")])
def test_a_forwarded_address_counts_only_behind_a_proxy(rf, settings, proxies, address):
    settings.PROXIES = proxies
    assert throttle.client_address(rf.get("/", headers={"X-Forwarded-For": "made-up, 192.0.2.7"})) == address

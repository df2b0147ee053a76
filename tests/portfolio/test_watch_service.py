import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from markdown_it import MarkdownIt

from claudette.accounts.models import AuditEvent
from claudette.api.models import Event, Webhook
from claudette.documents.models import Document
from claudette.portfolio.models import Check, Mail, Service
from claudette.portfolio.tasks import watch_services
from claudette.workflows.alerts import announce_failure
from tests.portfolio.terms import NEW, OLD, TERMINATION
from tests.support.factories import make_member, run_jobs

BOT_WALL = (
    "<html><title>Just a moment...</title><body><p>Verify you are human. Enable JavaScript.</p></body></html>"
)
HOME_PAGE = (
    "<html><body><h1>Acme</h1>" + "<p>Meet new people near you and have a lovely time together.</p>" * 30
)


def web_page(markdown, extra=""):
    return f"<!doctype html><html><body>{extra}<main>{MarkdownIt().render(markdown)}</main></body></html>"


@pytest.fixture
def provider(monkeypatch):
    """A site whose `status` and `page` a test sets."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(server.page.encode())

        def do_POST(self):
            server.received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["data"])
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.page, server.received = 200, web_page(OLD), []
        server.url = f"http://127.0.0.1:{server.server_port}/terms"
        monkeypatch.setenv("CLAUDETTE_FETCH_ALLOWED_HOSTS", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def events(workspace, provider):
    """What a webhook at the provider's address has received."""
    Webhook.objects.create(workspace=workspace, url=provider.url, events=Event.values)
    return provider.received


@pytest.fixture
def service(annotator, provider, settings):
    settings.SENDS_EMAIL = True
    annotator.post("/portfolio/services/new/", {"name": "Acme", "url": provider.url, "check_every_days": 7})
    run_jobs()
    return Service.objects.get()


def days_pass(days):
    Service.objects.update(checked_at=timezone.now() - timedelta(days=days))
    watch_services()
    watch_services()  # every worker machine runs the schedule
    run_jobs()


def test_new_findings_are_stored_and_announced_once(service, provider, annotator, events, mailoutbox):
    departed = make_member(service.workspace)
    service.followers.add(departed)
    departed.memberships.all().delete()
    provider.page = web_page(NEW)
    days_pass(6)
    assert service.versions.count() == 1
    days_pass(7)
    days_pass(7)
    assert [check.outcome for check in Check.objects.order_by("pk")] == [
        "new_version",
        "new_version",
        "unchanged",
    ]
    [mail], [event] = mailoutbox, events
    assert (mail.to, mail.subject) == ([annotator.user.email], "Acme: findings changed")
    assert "New: Unilateral termination" in mail.body
    assert event["url"] in mail.body
    assert event["findings"]["new"] == 1
    assert TERMINATION not in mail.body + str(event)


def test_each_follower_is_told_in_the_language_in_which_they_followed(service, provider, viewer, mailoutbox):
    viewer.post(f"{service.get_absolute_url()}follow/", headers={"Accept-Language": "de"})
    provider.page = web_page(NEW)
    days_pass(7)
    provider.page = HOME_PAGE
    days_pass(7)
    changed, failed = (mail for mail in mailoutbox if mail.to == [viewer.user.email])
    assert (changed.subject, failed.subject) == ("Acme: Befunde geändert", "Acme: Prüfung fehlgeschlagen")
    assert "Neu: " in changed.body and not {"the", "The", "You"} & {*(changed.body + failed.body).split()}
    others = [mail.subject for mail in mailoutbox if mail.to != [viewer.user.email]]
    assert others == ["Acme: findings changed", "Acme: check failed"]


@pytest.mark.parametrize("manner", ["refuses", "hangs"])
def test_an_alert_that_the_mail_server_does_not_take_is_sent_later_and_once(
    annotator, workspace, mail_server, manner
):
    service = Service.objects.create(workspace=workspace, name="Opłaty")
    service.followers.add(annotator.user)
    mail_server.manner = manner
    announce_failure(service, "fetch_failed", "The page has gone.")
    run_jobs()
    assert not mail_server.received

    mail_server.manner = "accepts"
    for _ in range(2):
        Mail.objects.update(due_at=timezone.now())
        run_jobs()
    (mail,) = mail_server.received
    assert (mail["To"], mail["Subject"]) == (annotator.user.email, "Opłaty: check failed")
    assert f"/w/{workspace.pk}/" in mail.get_content()


def test_a_redesign_is_no_version_and_an_unflagged_edit_is_no_alert(service, provider, events, mailoutbox):
    provider.page = web_page(OLD.replace("## 2.", "## 7."), "<script>visit = 2</script>")
    days_pass(7)
    assert service.versions.count() == 1
    provider.page = web_page(OLD.replace("30 days", "20 days"))
    days_pass(7)
    assert (service.versions.count(), events, mailoutbox) == (2, [], [])


def test_rewording_a_flagged_clause_is_an_alert(service, provider, events, mailoutbox):
    provider.page = web_page(OLD.replace("any indirect", "any direct, indirect"))
    days_pass(7)
    assert "Limitation of liability" in mailoutbox[0].body
    assert events[0]["reworded"] + len(events[0]["effects"]) == 1


def test_failures_store_nothing_and_are_told_once(service, provider, viewer, events, mailoutbox):
    stub = web_page("These terms apply. You must agree to them.")
    for provider.status, provider.page in [
        (403, ""),
        (500, ""),
        (200, BOT_WALL),
        (200, HOME_PAGE),
        (200, stub),
    ]:
        days_pass(7)
        assert Check.objects.latest("pk").outcome == "failed", provider.page
    assert Document.objects.count() == 1
    assert [event["error"]["code"] for event in events] == ["bot_wall"]
    assert [mail.subject for mail in mailoutbox] == ["Acme: check failed"]
    assert b"last check failed" in viewer.get(service.get_absolute_url()).content
    assert b"check failed" in viewer.get("/portfolio/").content
    provider.page = web_page(OLD)
    days_pass(7)
    assert Service.objects.get().check_error == ""


def test_a_local_address_is_refused_unless_the_operator_allows_it(annotator, provider, monkeypatch):
    monkeypatch.delenv("CLAUDETTE_FETCH_ALLOWED_HOSTS")
    annotator.post("/portfolio/services/new/", {"name": "Acme", "url": provider.url})
    run_jobs()
    assert "private or local" in Service.objects.get().check_error
    assert not Document.objects.exists()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "New", "check_every_days": 1}, b"need the address"),
        ({"name": "New", "url": "javascript:alert(1)"}, b"valid URL"),
        ({"name": " acme"}, b"already a service"),
    ],
)
def test_a_bad_service_is_refused(annotator, workspace, fields, message):
    Service.objects.create(workspace=workspace, name="Acme")
    assert message in annotator.post("/portfolio/services/new/", fields).content
    assert Service.objects.count() == 1


LONG = OLD + "".join(f"\n## {n}. Rule {n}\n\nYou must pay fee {n} under these terms.\n" for n in range(4, 44))


@pytest.mark.parametrize(
    "cut",
    [
        web_page(LONG)[: len(web_page(LONG)) * 45 // 100],
        web_page(LONG[: len(LONG) * 45 // 100]),
        web_page(LONG.partition("## 40.")[0]),
        web_page(LONG.removesuffix(" these terms.\n")),
        web_page(OLD + "\n## 30." + LONG.partition("## 30.")[2]),
    ],
    ids=["in the markup", "at 45%", "near the end", "in the last sentence", "in the middle"],
)
def test_a_page_that_is_cut_off_is_no_new_version(service, provider, cut, mailoutbox):
    for provider.page in (web_page(LONG), cut, web_page(LONG)):
        days_pass(7)
    assert [(check.state, check.outcome) for check in Check.objects.order_by("pk")[2:]] == [
        ("failed", "failed"),
        ("done", "unchanged"),
    ]
    assert service.versions.count() == 2
    assert "gone" not in "".join(mail.body for mail in mailoutbox[1:])


def test_terms_that_drop_their_last_rule_are_a_new_version(service, provider):
    for provider.page in (web_page(LONG), web_page(LONG.partition("## 43.")[0])):
        days_pass(7)
    assert service.versions.count() == 3


def test_filing_an_old_version_tells_nobody(service, annotator, events, mailoutbox):
    fields = {"file": SimpleUploadedFile("terms.md", NEW.encode()), "date": "2020-01-01"}
    annotator.post(f"{service.get_absolute_url()}upload/", fields)
    run_jobs()
    assert service.versions.last().summary["findings"]["gone"]
    assert (events, mailoutbox) == ([], [])
    assert AuditEvent.objects.filter(action="version.added", actor=str(annotator.user)).count() == 1

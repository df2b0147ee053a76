import pytest
from selectolax.lexbor import LexborHTMLParser

from claudette.accounts.models import Role
from claudette.review.models import Plan
from tests.support.factories import client_for, make_member, make_report


def twin_lists():
    """Two flagged clauses, at positions 2 and 5, that differ only in their outer lead-in."""
    inner = ["(a) terminate the account:", ("(i) at any time and for any reason;", "TER-24", 3)]
    report = make_report(["We may:", *inner, "You may:", *inner])
    for position in (1, 2, 4, 5):
        outer = report.clauses[position - 1]
        report.clauses[position].lead_in = (outer.start, outer.end)
    return report


class Console:
    """Uses a console page as a browser would: it sends what the form holds."""

    def __init__(self, client, path="/review/"):
        self.client, self.path = client, path.partition("?")[0]
        self.html = LexborHTMLParser(client.get(path).text)

    def text(self, selector):
        return " ".join(" ".join(node.text() for node in self.html.css(selector)).split())

    @property
    def clause(self):
        return self.text("#clause")

    @property
    def form(self):
        fields = {}
        for node in self.html.css("#judgement input[type=hidden], #judgement input[checked], #seen"):
            fields.setdefault(node.attributes["name"], []).append(node.attributes["value"] or "")
        del fields["form_mark"]  # htmx sends a new one after each reply
        return fields

    def send(self, form):
        response = self.client.post(self.path, form, headers={"HX-Request": "true"})
        if response.status_code == 200:
            self.html = LexborHTMLParser(response.text)
        return response

    def press(self, action, **changes):
        return self.send(self.form | changes | {"action": action})

    def sign(self):
        """From the page as it is now."""
        seen = self.html.css_first("#seen").attributes["value"]
        return self.client.post(f"{self.path}sign-off/", {"seen": seen}, follow=True).text

    def skip_to(self, words):
        while words not in self.clause:
            assert self.clause, f"never met: {words}"
            self.press("skip")
        return self

    def work_off(self, action="accept"):
        met = []
        while self.clause:
            met.append(self.clause)
            self.press(action)
        return met


@pytest.fixture
def console():
    return Console


@pytest.fixture
def colleague(workspace):
    return client_for(make_member(workspace, Role.ANNOTATOR))


@pytest.fixture
def plan(workspace):
    """Sets the shares. Both start at nothing, so that the queue's order is certain."""

    def plan(double=0, audit=0):
        shares = {"double_percent": double, "audit_percent": audit}
        Plan.objects.update_or_create(workspace=workspace, defaults=shares)

    plan()
    return plan

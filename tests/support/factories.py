"""Rows for tests. They work in the test database and in the running site's."""

from itertools import count

from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client, override_settings

from claudette.accounts.models import Membership, Role, Workspace
from claudette.analysis.report import Clause, Finding, RationaleMatch, Report
from claudette.documents.models import Analysis
from claudette.documents.submitting import Submission, submit
from claudette.leases.claims import claim
from claudette.leases.running import run_due_jobs
from claudette.reading.document import Block
from claudette.workflows.analysing import finish
from rationales import CATEGORIES, builtin_rationales

_numbers = count(1)

# A clause is its text, or (text, rationale id, level), or (text, rationale id, level, score).
# A score under 0.5 makes a near miss, and "# " a heading.
TERMS = [
    "# 1. Your account",
    "You must keep your password secret.",
    ("We may close your account at any time, for any reason.", "TER-24", 3),
    "# 2. Liability",
    ("We are not liable for any indirect or consequential damages.", "LTD-1", 2),
    ("We may add new features to the service.", "CH-1", 2, 0.4),
    "You can write to us with any questions about these terms.",
]


def make_workspace(name=None):
    return Workspace.objects.create(name=name or f"Workspace {next(_numbers)}")


def make_member(workspace, role=Role.OWNER, email=None, password=None):
    email = email or f"{role.name.lower()}{next(_numbers)}@example.org"
    user = User.objects.create_user(email, email, password)
    Membership.objects.create(workspace=workspace, user=user, role=role)
    return user


def client_for(user):
    client = Client()
    client.force_login(user)
    client.user = user
    return client


def make_report(clauses=TERMS, name="terms.txt", **fields):
    """A report with known findings, whatever the model would say."""
    memory = {rationale.id: rationale for rationale in builtin_rationales()}
    made_by = {"model": "en-test", "memory": "test", "engine": "test", "checked": sorted(CATEGORIES)}
    report = Report(name, **{"status": "analyzed", "language": "en"} | made_by | fields)
    section = None
    for entry in clauses:
        written, *flag = [entry] if isinstance(entry, str) else entry
        text = written.removeprefix("# ")
        heading, start = text != written, len(report.text)
        section = text if heading else section
        clause = Clause(start, start + len(text), text, section, heading=heading)
        if flag:
            rationale, level, score = memory[flag[0]], flag[1], (*flag, 0.9)[2]
            match = RationaleMatch(
                rationale.id, rationale.text, score, [(start + len(text) // 2, clause.end - 1)]
            )
            found = clause.findings if score >= 0.5 else clause.near_misses
            found.append(Finding(rationale.category, level, score, [match]))
        report.clauses.append(clause)
        report.blocks.append(
            Block("heading" if heading else "paragraph", clause.start, clause.end, int(heading))
        )
        report.text += f"{text}\n\n"
    return report


@transaction.atomic
def make_document(workspace, report=None, user=None):
    """Stores a ready-made report the way a worker would."""
    report = report or make_report()
    (queued,) = submit(workspace, [Submission(report.source, report.text.encode())], user=user)
    (analysis,) = claim(Analysis.objects.filter(pk=queued.pk))
    with analysis.finishing():
        finish(analysis, report)
    return workspace.documents.get(pk=analysis.document_id)


@override_settings(LEASE_SECONDS=3600)  # the renewing thread cannot see a test's uncommitted rows
def run_jobs(*queues):
    """Does the workers' job in this process, with the real handlers, until nothing is due."""
    while sum(run_due_jobs(queue) for queue in queues or ("background", "analysis")):
        pass


def analyse(workspace, text, name="terms.txt"):
    """A document that the real model has analysed."""
    (analysis,) = submit(workspace, [Submission(name, text.encode())])
    run_jobs("analysis")
    return workspace.documents.get(pk=analysis.document_id)

"""What accepting every suggestion leaves of real contracts' findings, and how fast a draft is checked."""

import argparse
import statistics
import time
from pathlib import Path

import httpx
from django.conf import settings
from harness import header, row
from jobs import made_up, serving, show_memory, start_batch  # which sets up a scratch site

from claudette.analysis import Analyzer, Source
from claudette.analysis.exports.as_redline import clean_copy
from claudette.analysis.suggestions import suggest
from claudette.documents.submitting import Submission, submit
from claudette.drafting import editing
from tests.support.factories import client_for, make_member, make_workspace
from tests.support.live import eventually

WORDS, KEYSTROKES = 20_000, 100
TYPED = "We will tell you by e-mail a month before, and you may then leave without paying anything. " * 2


def accept_everything(paths: list[Path]) -> None:
    analyzer = Analyzer()
    header("contract", "findings", "left", "unflagged clauses changed")
    for path in paths:
        before = analyzer.analyze(path)
        suggestions = suggest(before)
        copy = clean_copy(before, [each.edit for each in suggestions], path.read_bytes())
        after = analyzer.analyze(Source("fixed.docx", copy))
        found, left = (sum(len(each.findings) for each in report.clauses) for report in (before, after))
        in_flagged_lists = {at for each in suggestions for at in each.positions}
        others = (clause for at, clause in enumerate(before.clauses) if at not in in_flagged_lists)
        row(path.stem, found, left, sum(each.text not in after.text for each in others))


def type_into_a_draft(paths: list[Path]) -> None:
    words = "\n\n".join(path.read_text() for path in paths).split(" ")[:WORDS]
    with serving() as server:
        workspace = make_workspace()
        user = make_member(workspace)
        submit(workspace, [Submission("terms.md", " ".join(words).encode())])
        draft = editing.start(eventually(workspace.documents.filter(current__isnull=False).first, 600), user)
        editing.accept_rest(draft, user)
        eventually(lambda: draft.refresh_from_db() or draft.checked == draft.revision, 600)
        session, token = client_for(user).cookies[settings.SESSION_COOKIE_NAME], "x" * 32
        client = httpx.Client(
            base_url=f"{server.url}/w/{workspace.pk}{draft.get_absolute_url()}",
            cookies={session.key: session.value, settings.CSRF_COOKIE_NAME: token},
            headers={"Accept": "application/json", "X-CSRFToken": token},
        )

        def measure(label: str, number: int) -> None:
            passage, times = draft.passages.get(number=number), []
            seen, since = passage.revision, client.get("state/").json()["revision"]
            for length in range(1, KEYSTROKES + 1):
                typed = f"{passage.text} {TYPED[:length]}{number}"
                form = {"do": "save", "text": typed, "seen": seen, "since": since}
                started = time.perf_counter()
                answer = client.post(f"passages/{number}/", data=form).json()
                while answer["behind"]:
                    answer = client.get("state/").json()
                times.append(1000 * (time.perf_counter() - started))
                seen = since = answer["revision"]
            median, worst = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            row(f"re-check, {label}", f"median {median:.0f} ms, 95th percentile {worst:.0f} ms")

        measure(f"{len(words):,} words, {draft.passages.count()} passages", 3)
        start_batch("Busy", map(made_up, range(100)))
        time.sleep(3)
        measure("during a batch", 4)
        client.get("redline/").raise_for_status()
        show_memory("web", server, "web")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accepting", "typing"])
    parser.add_argument("contracts", type=Path, nargs="+", help="text or Markdown files")
    options = parser.parse_args()
    (accept_everything if options.what == "accepting" else type_into_a_draft)(options.contracts)

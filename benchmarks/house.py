"""A throwaway workspace that holds corpus sentences, judges them and retrains, by the site's own code."""

# ruff: noqa: E402
import re
from collections.abc import Callable, Collection, Iterable

from harness import scratch_site

from claudette.home import corpora_folder
from claudette_lab.corpora import Example, load_tos100

TOS100 = load_tos100(corpora_folder())  # before the data folder changes
scratch_site()

from django.core.management import call_command

from claudette.accounts.models import Role
from claudette.documents.analyzers import analyzer_for
from claudette.documents.configuration import current_draft
from claudette.documents.submitting import Submission, reanalyse, submit
from claudette.learning.families import FAMILIES
from claudette.learning.models import TrainingRun
from claudette.learning.snapshots import start_run
from claudette.learning.versions import promote
from claudette.leases.running import run_due_jobs
from claudette.review.answers import Answer, Label
from claudette.review.judging import judge
from claudette.review.models import Item
from tests.support.factories import make_member, make_workspace

call_command("migrate", verbosity=0)


def _letters(text: str) -> str:
    return re.sub(r"[\W\d]", "", text.lower())


class House:
    """`view` gives the categories in which the house finds a sentence unfair, among those `covered`."""

    def __init__(self, view: Callable[[Example], set[str]], covered: Collection[str]) -> None:
        self.view, self.covered, self._examples = view, covered, {}
        self.workspace = make_workspace()
        self.user = make_member(self.workspace, Role.EXPERT)

    def store(self, examples: list[Example]) -> None:
        self._examples |= {_letters(example.text): example for example in examples}
        submit(self.workspace, [Submission("terms.txt", "\n\n".join(e.text for e in examples).encode())])
        run_due_jobs("analysis")

    def judge(self, item: Item, unfair: Iterable[str] | None = None) -> None:
        """A clause that the reader split off a sentence is judged as that sentence is."""
        if unfair is None:
            own = _letters(item.text)
            whole = self._examples.get(own) or next((e for k, e in self._examples.items() if own in k), None)
            unfair = self.view(whole) if whole else ()
        judge(item.stored(), self.user, Answer.complete(dict.fromkeys(unfair, Label(2)), self.covered))

    def retrain(self) -> TrainingRun:
        run = start_run(self.workspace, FAMILIES["en"], "benchmark")
        run_due_jobs("training")
        promote(self.workspace, FAMILIES["en"], run.number, "benchmark")
        run.refresh_from_db()
        return run

    def reanalyse(self) -> None:
        reanalyse(self.workspace, self.workspace.documents.all())
        run_due_jobs("analysis")

    def flags(self, examples: list[Example]) -> list[set[str]]:
        analyzer = analyzer_for(self.workspace, current_draft(self.workspace))
        clauses = analyzer.judge([e.text for e in examples])
        return [{f.category for f in c.weighed} & {*self.covered} for c in clauses]

    def micro_f1(self, examples: list[Example]) -> float:
        pairs = list(zip(self.flags(examples), map(self.view, examples), strict=True))
        return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)

"""A throwaway workspace that holds corpus sentences, judges them and retrains, by the site's own code."""

import os
import re
import tempfile
from collections.abc import Callable, Collection, Iterable
from itertools import count

import django

from claudette.home import corpora_folder
from claudette_lab.corpora import Example, load_tos100

TOS100, _home = load_tos100(corpora_folder()), tempfile.TemporaryDirectory()
os.environ |= {
    "CLAUDETTE_HOME": _home.name,
    "DJANGO_SETTINGS_MODULE": "claudette.settings",
    "DATABASE_URL": "",
}
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.core.management import call_command  # noqa: E402

from claudette.accounts.models import Membership, Role, Workspace  # noqa: E402
from claudette.documents.analyzers import analyzer_for  # noqa: E402
from claudette.documents.configuration import current_draft  # noqa: E402
from claudette.documents.submitting import Submission, reanalyse, submit  # noqa: E402
from claudette.learning.families import FAMILIES  # noqa: E402
from claudette.learning.models import TrainingRun  # noqa: E402
from claudette.learning.snapshots import start_run  # noqa: E402
from claudette.learning.versions import promote  # noqa: E402
from claudette.leases.running import run_due_jobs  # noqa: E402
from claudette.review.answers import Answer, Label  # noqa: E402
from claudette.review.judging import judge  # noqa: E402
from claudette.review.models import Item  # noqa: E402

call_command("migrate", verbosity=0)
_numbers = count()


def _letters(text: str) -> str:
    return re.sub(r"[\W\d]", "", text.lower())


class House:
    """`view` gives the categories in which the house finds a sentence unfair, among those `covered`."""

    def __init__(self, view: Callable[[Example], set[str]], covered: Collection[str]) -> None:
        self.view, self.covered, self._examples = view, covered, {}
        self.workspace = Workspace.objects.create(name=f"house{next(_numbers)}")
        self.user = User.objects.create_user(self.workspace.name)
        Membership.objects.create(workspace=self.workspace, user=self.user, role=Role.EXPERT)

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
        clauses = analyzer_for(self.workspace, current_draft(self.workspace)).judge(
            [e.text for e in examples]
        )
        return [{f.category for f in c.weighed} & {*self.covered} for c in clauses]

    def micro_f1(self, examples: list[Example]) -> float:
        pairs = list(zip(self.flags(examples), map(self.view, examples), strict=True))
        return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)

"""Retraining from 500 judgements through the site's own job, after `claudette data fetch`.

The workspace holds half of ToS-100's dev contracts, with the experts' labels. It departs from the experts
on three kinds of clause, picked out by pattern, and has judged 15 of each. Scores are on other companies.
--full goes on to make a fifth of the labels wrong, three times over, and takes several minutes.
"""

import os
import random
import re
import sys
import tempfile
import time
from dataclasses import replace

import django

from claudette.home import corpora_folder, engines_folder

CORPORA, home = corpora_folder(), tempfile.TemporaryDirectory()
os.environ |= {"CLAUDETTE_ENGINES": str(engines_folder()), "CLAUDETTE_HOME": home.name}
os.environ |= {"DJANGO_SETTINGS_MODULE": "claudette.settings", "DATABASE_URL": ""}
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.core.management import call_command  # noqa: E402

from claudette.accounts.models import Workspace  # noqa: E402
from claudette.documents.analyzers import analyzer_for  # noqa: E402
from claudette.documents.configuration import Draft  # noqa: E402
from claudette.documents.submitting import Submission, submit  # noqa: E402
from claudette.learning.families import FAMILIES  # noqa: E402
from claudette.learning.models import TrainingRun  # noqa: E402
from claudette.learning.snapshots import start_run  # noqa: E402
from claudette.learning.versions import promote  # noqa: E402
from claudette.leases.running import run_due_jobs  # noqa: E402
from claudette.review.answers import Answer, Label  # noqa: E402
from claudette.review.judging import judge  # noqa: E402
from claudette.review.models import Item  # noqa: E402
from memnet.corpora import BY_CODE, Example, in_split, load_tos100  # noqa: E402
from memnet.model_file import ModelFile  # noqa: E402
from memnet.training.dataset import masked  # noqa: E402
from rationales import CATEGORIES  # noqa: E402

ENGLISH, JUDGEMENTS, PER_KIND, UNSEEN_PER_KIND = FAMILIES["en"], 500, 15, 50
KINDS = {  # name: pattern, category, and whether the workspace finds it unfair
    "indemnities": (r"indemnif", "limitation_of_liability", True),
    "warranty disclaimers": (r"\bas[ -]is\b|merchantab", "limitation_of_liability", True),
    "acceptance by continued use": (r"continu\w+ (to )?(use|access|using)", "contract_by_using", False),
}


def halves(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    first = sorted({example.document for example in examples})[::2]
    return [e for e in examples if e.document in first], [e for e in examples if e.document not in first]


def of_kind(examples: list[Example], kind: str) -> list[Example]:
    """Those that the workspace and the experts see differently."""
    pattern, category, unfair = KINDS[kind]
    return [e for e in examples if re.search(pattern, e.text) and (category in e.labels) != unfair]


def house_view(example: Example) -> Example:
    labels = dict(example.labels)
    for pattern, category, unfair in KINDS.values():
        if re.search(pattern, example.text):
            labels[category] = float(unfair)
    return replace(example, labels={category: 1.0 for category, truth in labels.items() if truth})


def spoilt(example: Example, chance: random.Random) -> Example:
    return replace(example, labels={} if example.labels else {chance.choice(list(CATEGORIES)): 1.0})


class Trial:
    def __init__(self) -> None:
        ordinary = frozenset(ModelFile.load(ENGLISH.shipped_file).settings.ordinary_words)
        examples = masked(in_split(load_tos100(CORPORA), "train", "dev"), ordinary)
        (own, other), (seen, unseen) = (halves(in_split(examples, split)) for split in ("dev", "train"))
        self.kinds = {kind: of_kind(other + unseen, kind)[:UNSEEN_PER_KIND] for kind in KINDS}
        self.rest = [
            e for e in other if not any(re.search(pattern, e.text) for pattern, *_ in KINDS.values())
        ]
        self.workspace, self.user = (
            Workspace.objects.create(name="Benchmark"),
            User.objects.create_user("judge"),
        )

        chance = random.Random(0)
        drawn = [chance.sample(of_kind(seen, kind), PER_KIND + 5) for kind in KINDS]
        texts = [example.text for part in (own, *drawn) for example in part]
        submit(self.workspace, [Submission("terms.txt", "\n\n".join(texts).encode())])
        run_due_jobs("analysis")
        # As in the review queue, the clauses on which the model saw something come first.
        own = list({example.text: example for example in chance.sample(own, len(own))}.values())
        clauses = analyzer_for(self.workspace, Draft()).judge([example.text for example in own])
        ranked = sorted(
            zip(clauses, own, strict=True), key=lambda pair: not (pair[0].findings or pair[0].near_misses)
        )
        chosen = [example for part in drawn for example in part[:PER_KIND]] + [
            example for _, example in ranked
        ]
        self.judged = [house_view(example) for example in chosen[:JUDGEMENTS]]

    def retrain(self, examples: list[Example]) -> TrainingRun:
        for example in examples:
            unfair = {
                category: Label(
                    2, tuple(key for key in example.links if BY_CODE[key.split("-")[0]] == category)
                )
                for category in example.labels
            }
            item = Item.new(example.text, workspace=self.workspace, language="en").stored()
            judge(item, self.user, Answer.complete(unfair, CATEGORIES))
        run = start_run(self.workspace, ENGLISH, "benchmark")
        started, cpu = time.perf_counter(), sum(os.times()[:4])
        run_due_jobs("training")
        self.timing = f"{time.perf_counter() - started:.0f} s ({sum(os.times()[:4]) - cpu:.0f} s of CPU)"
        run.refresh_from_db()
        return run

    def report(self, name: str, run: TrainingRun | None = None) -> None:
        analyzer = analyzer_for(self.workspace, Draft(model_files=[run.model_file_id] if run else []))

        def flags(examples: list[Example]) -> list[set[str]]:
            return [{f.category for f in c.findings} for c in analyzer.judge([e.text for e in examples])]

        cells = []
        for kind, examples in self.kinds.items():
            _, category, unfair = KINDS[kind]
            cells.append(
                f"{sum((category in found) == unfair for found in flags(examples))} of {len(examples)}"
            )
        pairs = list(zip(flags(self.rest), (example.labels.keys() for example in self.rest), strict=True))
        f1 = 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
        verdict = run and run.comparison and ": ".join(run.comparison.verdict)
        print(f"| {name} | {' | '.join(cells)} | {f1:.3f} | {verdict or ENGLISH.shipped_id} |", flush=True)


def main() -> None:
    call_command("migrate", verbosity=0)
    trial = Trial()
    run = trial.retrain(trial.judged)
    print(
        f"| retraining, with compiling and comparing | {JUDGEMENTS} judgements | {trial.timing} |", flush=True
    )
    if "--full" not in sys.argv:
        return
    print(f"\n| model | {' | '.join(KINDS)} | micro-F1 on the rest | verdict |\n{'|---' * (len(KINDS) + 3)}|")
    trial.report("shipped")
    trial.report("retrained", run)
    promote(trial.workspace, ENGLISH, run.number, "benchmark")
    for seed in range(3):
        chance = random.Random(seed)
        wrong = set(chance.sample(range(JUDGEMENTS), JUDGEMENTS // 5))
        noisy = [spoilt(e, chance) if row in wrong else e for row, e in enumerate(trial.judged)]
        trial.report(f"20% wrong, seed {seed}", trial.retrain(noisy))


if __name__ == "__main__":
    main()

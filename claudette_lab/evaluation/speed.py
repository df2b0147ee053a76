"""Times the command and the library beside the peers."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from claudette.analysis import Analyzer, Report
from claudette_lab.evaluation.tables import table
from memnet.cache import MemoryCache
from memnet.engines import usable_cores

USUAL_WORDS = 8_000
REPEATS = 3


def _seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _median_seconds(action: Callable[[], object]) -> float:
    return median(_seconds(action) for _ in range(REPEATS))


def _analyze(paths: Sequence[Path | str]) -> bytes:
    command = [sys.executable, "-m", "claudette", "analyze", "--no-cache", "--format=jsonl", "--"]
    return subprocess.run([*command, *paths], capture_output=True).stdout


def _words(report: Report) -> int:
    return len(report.text.split())


def readable(paths: Sequence[Path]) -> list[Report]:
    """Also downloads the encoder, so that no timing includes that."""
    return [
        report for report in map(Report.from_json, _analyze(paths).splitlines()) if report.status != "failed"
    ]


def throughput(reports: Sequence[Report], peer_clauses: int) -> str:
    """The peers are too slow for every clause, so they get a random sample."""
    words = sum(map(_words, reports))
    ours = words / _median_seconds(partial(_analyze, [report.source for report in reports]))

    from claudette_lab.evaluation.peers import peer_seconds

    clauses = [clause.text for report in reports for clause in report.clauses]
    sample = random.Random(0).sample(clauses, min(peer_clauses, len(clauses)))
    rates = {name: len(" ".join(sample).split()) / seconds for name, seconds in peer_seconds(sample).items()}
    bert = next(iter(rates.values()))
    rates["`claudette analyze`, whole process"] = ours
    rows = [[name, f"{rate:,.0f}", f"{rate / bert:.1f}"] for name, rate in rates.items()]
    title = f"{len(reports)} contracts, {words:,} words, {usable_cores()} cores"
    return table([title, "words a second", "times BERT-base"], rows)


def latency(reports: Sequence[Report]) -> str:
    usual = min(reports, key=lambda report: abs(_words(report) - USUAL_WORDS))
    large = "\n\n".join(
        report.text for report in sorted(reports, key=lambda r: abs(_words(r) - USUAL_WORDS))[:10]
    )
    plain = Analyzer()
    plain.analyze_text(usual.text)

    def new_version() -> float:
        analyzer = Analyzer(cache=MemoryCache())
        analyzer.analyze_text(usual.text)
        return _seconds(partial(analyzer.analyze_text, usual.text.replace(" may ", " can ", 5)))

    timings = {
        f"The command, from cold, on {_words(usual):,} words": _median_seconds(
            partial(_analyze, [usual.source])
        ),
        "The library, warm, on their text": _median_seconds(partial(plain.analyze_text, usual.text)),
        "The same with five clauses edited, cache on": median(new_version() for _ in range(REPEATS)),
        f"The library, warm, on {len(large.split()):,} words": _median_seconds(
            partial(plain.analyze_text, large)
        ),
    }
    return table(["one contract", "seconds"], [[name, f"{seconds:.2f}"] for name, seconds in timings.items()])

"""Contracts in, reports out. The command, the site and the API all come through here."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from claudette.analysis.genre import note_genre
from claudette.analysis.inputs import Input, ReadAhead, shared_reader
from claudette.analysis.passages import passage_of, passages_of
from claudette.analysis.report import Clause, Finding, RationaleMatch, Report
from claudette.analysis.scope import EXEMPTION, addressed_to_the_eu
from claudette.analysis.weighing import sure_cues, weigh
from claudette.reading import Reading, Source
from memnet.cache import Cache
from memnet.detector import Detection, Detector
from memnet.encoders import ModelError
from memnet.memory import Memory
from memnet.model_file import shipped_model
from memnet.passage import Passage
from memnet.runtime import Runtime, load_runtime
from rationales import Rationale

if TYPE_CHECKING:
    import numpy as np

    from claudette.analysis.rules import RuleSet

Detect = Callable[[list[tuple[Clause, Passage]]], None]


class Analyzer:
    """Cheap to make: models load on first use and are shared within a process.

    `rationales` are added to the memory and `without` names ones to take out. `models` are model files
    that replace the shipped ones for their languages.
    """

    def __init__(
        self,
        rationales: Sequence[Rationale] = (),
        without: Collection[str] = (),
        rules: "RuleSet | None" = None,
        high_recall: bool = False,
        models: Sequence[Path] = (),
        cache: Cache | None = None,
    ) -> None:
        self.memory = Memory(rationales, without)
        self.rules = rules
        self._high_recall = high_recall
        self.models = [Path(path) for path in models]
        self._cache = cache
        self._detectors: dict[Runtime, Detector] = {}

    def analyze(self, source: Input) -> Report:
        """A file, a web address or a `Source` of bytes. What cannot be read gets a failed report."""
        (report,) = self.analyze_many([source])
        return report

    def analyze_text(self, text: str, name: str = "text.txt") -> Report:
        return self.analyze(Source(name, text.encode("utf-8-sig", errors="replace")))

    def analyze_many(self, sources: Iterable[Input]) -> Iterator[Report]:
        """One report for each source, in order."""
        ahead = ReadAhead(sources)
        self.warm_up()
        # A GPU wants large batches; on a CPU they would only keep the first report waiting.
        on_gpu = self._runtime("en").engine.name == "torch-cuda"
        for group in ahead.groups(10_000 if on_gpu else 600):
            yield from self._finish(group)

    def analyze_reading(self, name: str, reading: Reading) -> Report:
        return self._finish([Report.unjudged(name, reading)])[0]

    def reanalyze(self, report: Report) -> Report:
        """The same text and clauses, judged by this model, memory and rules."""
        clauses = [replace(c, findings=[], near_misses=[], removed=[], set_aside=[]) for c in report.clauses]
        return self._finish([replace(report, clauses=clauses)])[0]

    def judge(self, texts: Sequence[str], language: str = "en") -> list[Clause]:
        """Judges each text as a clause that stands alone. Rules need a document, and are not applied."""
        reports = [
            Report("", "analyzed", text=text, clauses=[Clause(0, len(text), text, language=language)])
            for text in texts
        ]
        self.detect(_with_passages(reports))
        self.conclude(reports, self.detect)
        return [report.clauses[0] for report in reports]

    def detect(self, clauses: Iterable[tuple[Clause, Passage]]) -> None:
        """Gives each clause the findings and cues of its passage, not yet weighed in their context."""
        work: dict[str, list[tuple[Clause, Passage]]] = defaultdict(list)
        for clause, passage in clauses:
            work[clause.language].append((clause, passage))
        for language, pairs in work.items():
            answers = self._detector(language).detect([passage for _, passage in pairs], self._cache)
            for (clause, passage), answer in zip(pairs, answers, strict=True):
                offset = clause.end - len(passage.text)
                clause.cues = sure_cues(clause, answer, offset) if answer.cues else {}
                for detection in () if clause.heading else answer.detections:
                    finding = self._finding(detection, offset)
                    (clause.findings if detection.flagged else clause.near_misses).append(finding)

    def conclude(self, reports: Sequence[Report], detect: Detect) -> None:
        """From what was detected in each clause to what stands, in context and after the rules.

        `detect` reads the clauses that need a second reading. It may remember, as a draft's check does.
        """
        _read_exemptions(reports, detect)
        for report in reports:
            weigh(report, self.memory)
            if self.rules and report.language:
                self.rules.apply(report, self.embed, self.memory.retired)

    def embed(self, texts: Sequence[str], language: str = "en") -> "np.ndarray":
        """Unit vectors from the frozen encoder."""
        return self._runtime(language).embed(texts, self._cache)

    def model_id(self, language: str = "en") -> str:
        return self._runtime(language).model.id

    def warm_up(self) -> None:
        """Loads the English model."""
        shared_reader()
        self._detector("en").detect([Passage("")])

    def _runtime(self, language: str) -> Runtime:
        own = map(load_runtime, self.models)
        fitting = next((runtime for runtime in own if language in runtime.model.settings.languages), None)
        return fitting or load_runtime(shipped_model(language))

    def _detector(self, language: str) -> Detector:
        runtime = self._runtime(language)
        if runtime not in self._detectors:
            self._detectors[runtime] = Detector(runtime, self.memory, self._high_recall)
        return self._detectors[runtime]

    def _finish(self, reports: list[Report]) -> list[Report]:
        reports = list(map(self._if_a_model_loads, reports))
        self.detect(_with_passages(reports))
        for report in reports:
            if report.language:
                # A model from before genres were learnt cannot tell them, so the shipped one is asked.
                note_genre(report, load_runtime(shipped_model(report.language)), self._cache)
        self.conclude(reports, self.detect)
        return reports

    def _if_a_model_loads(self, report: Report) -> Report:
        """If one does not, only its languages' documents fail."""
        if not report.language:
            return report
        try:
            languages = sorted({report.language, *(clause.language for clause in report.clauses)})
            runtimes = {language: self._detector(language).runtime for language in languages}
            engines = {language: runtime.engine.name for language, runtime in runtimes.items()}
        except ModelError as error:
            return Report.failed(report.source, "model_unavailable", str(error))
        report.model, report.memory = self.model_id(report.language), self.memory.id
        report.engine = engines[report.language]
        checked = (set(self.memory.checked(runtime.model.slots)) for runtime in runtimes.values())
        report.checked = sorted(set.intersection(*checked))
        return report

    def _finding(self, detection: Detection, offset: int) -> Finding:
        matches = []
        for match in detection.matches:
            rationale = self.memory.rationales[match.key]
            evidence = [(offset + start, offset + end) for start, end in match.evidence]
            matches.append(
                RationaleMatch(rationale.id, rationale.text, match.score, evidence, [*rationale.legal_basis])
            )
        return Finding(detection.category, detection.level, matches[0].score, matches)


def _with_passages(reports: Sequence[Report]) -> Iterator[tuple[Clause, Passage]]:
    """The clauses of all the reports together, so that the engine is kept full."""
    for report in reports:
        yield from zip(report.clauses, passages_of(report, report.clauses), strict=True)


def _read_exemptions(reports: Sequence[Report], detect: Detect) -> None:
    """ "Section 8 does not apply to you" says whom it spares only with its heading, "Users in the EU"."""
    addressed = [pair for report in reports for pair in addressed_to_the_eu(report)]
    again = [
        (replace(clause, findings=[], near_misses=[]), passage_of(clause.text, f"{head.text.rstrip(':.')}:"))
        for head, clause in addressed
    ]
    detect(again)
    for (_, clause), (reread, _) in zip(addressed, again, strict=True):
        if "!section" in reread.cues:
            clause.cues = {EXEMPTION if name == "!section" else name: at for name, at in reread.cues.items()}

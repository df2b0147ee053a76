"""Contracts in, reports out. The command, the site and the API all come through here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from claudette.analysis.inputs import Input, ReadAhead, shared_reader
from claudette.analysis.links import link_qualifiers
from claudette.analysis.passages import passages_of
from claudette.analysis.report import Clause, Finding, RationaleMatch, Report
from claudette.home import engines_folder
from claudette.reading import Reading, Source
from memnet.cache import Cache
from memnet.detector import Detection, Detector
from memnet.encoders import ModelError
from memnet.masking import provider_name
from memnet.memory import Memory
from memnet.model_file import shipped_model
from memnet.passage import Passage
from memnet.runtime import Runtime, load_runtime
from memnet.taught_slots import embed
from rationales import Rationale

if TYPE_CHECKING:
    import numpy as np

    from claudette.analysis.rules import RuleSet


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
        self._models = [Path(path) for path in models]
        self._cache = cache
        self._detectors: dict[str, Detector] = {}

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
        on_gpu = self._runtime("en").memory_engine.name == "torch-cuda"
        for group in ahead.groups(10_000 if on_gpu else 600):
            yield from self._finish(
                [read if isinstance(read, Report) else _unjudged(*read) for read in group]
            )

    def analyze_reading(self, name: str, reading: Reading) -> Report:
        return self._finish([_unjudged(name, reading)])[0]

    def reanalyze(self, report: Report) -> Report:
        """The same text and clauses, judged by this model, memory and rules."""
        clauses = [replace(clause, findings=[], near_misses=[], removed=[]) for clause in report.clauses]
        return self._finish([replace(report, clauses=clauses)])[0]

    def judge(self, texts: Sequence[str], language: str = "en") -> list[Clause]:
        """Judges each text as a clause that stands alone. Rules need a document, and are not applied."""
        clauses = [Clause(0, len(text), text, language=language) for text in texts]
        passages = passages_of(Report("", "analyzed"), clauses, None)
        self._judge(language, list(zip(clauses, passages, strict=True)))
        return clauses

    def embed(self, texts: Sequence[str], language: str = "en") -> "np.ndarray":
        """Unit vectors from the frozen encoder."""
        return embed(self._runtime(language), texts, self._cache)

    def model_id(self, language: str = "en") -> str:
        return self._runtime(language).model.id

    def warm_up(self) -> None:
        """Loads the English model, compiling it if this is its first use."""
        shared_reader()
        self._detector("en").detect([Passage("")])

    def _runtime(self, language: str) -> Runtime:
        own = (load_runtime(path, engines_folder()) for path in self._models)
        fitting = next((runtime for runtime in own if language in runtime.model.settings.languages), None)
        return fitting or load_runtime(shipped_model(language), engines_folder())

    def _detector(self, language: str) -> Detector:
        if language not in self._detectors:
            self._detectors[language] = Detector(self._runtime(language), self.memory, self._high_recall)
        return self._detectors[language]

    def _finish(self, reports: list[Report]) -> list[Report]:
        """Judges the clauses of all the reports together, so that the engine is kept full."""
        work: dict[str, list[tuple[Clause, Passage]]] = defaultdict(list)
        for number, report in enumerate(reports):
            try:
                for language, pairs in self._work_in(report).items():
                    work[language] += pairs
            except ModelError as error:
                reports[number] = Report.failed(report.source, "model_unavailable", str(error))
        for language, pairs in work.items():
            self._judge(language, pairs)
        for report in reports:
            if report.language:
                report.model, report.memory = self.model_id(report.language), self.memory.id
                runtime = self._runtime(report.language)
                known = {*runtime.slots.ids, *(rationale.id for rationale in self.memory.taught)}
                report.checked = sorted(
                    {r.category for r in self.memory.rationales.values() if r.id in known}
                )
                report.engine = runtime.memory_engine.name
                link_qualifiers(report)
                if self.rules:
                    self.rules.apply(report, self.embed)
        return reports

    def _work_in(self, report: Report) -> dict[str, list[tuple[Clause, Passage]]]:
        work = {}
        for language in sorted({clause.language for clause in report.clauses}):
            runtime = self._detector(language).runtime
            runtime.memory_engine  # noqa: B018 (if it cannot load, only this language's documents fail)
            clauses = [
                clause for clause in report.clauses if clause.language == language and not clause.heading
            ]
            passages = passages_of(report, clauses, provider_name(report.text, runtime.ordinary_words))
            work[language] = list(zip(clauses, passages, strict=True))
        return work

    def _judge(self, language: str, work: list[tuple[Clause, Passage]]) -> None:
        answers = self._detector(language).detect([passage for _, passage in work], self._cache)
        for (clause, passage), detections in zip(work, answers, strict=True):
            for detection in detections:
                finding = self._finding(detection, clause.end - len(passage.text))
                (clause.findings if detection.flagged else clause.near_misses).append(finding)

    def _finding(self, detection: Detection, offset: int) -> Finding:
        matches = []
        for match in detection.matches:
            rationale = self.memory.rationales[match.rationale]
            evidence = [(offset + start, offset + end) for start, end in match.evidence]
            matches.append(
                RationaleMatch(rationale.id, rationale.text, match.score, evidence, [*rationale.legal_basis])
            )
        return Finding(detection.category, detection.level, detection.score, matches)


def _unjudged(name: str, reading: Reading) -> Report:
    text = reading.text
    clauses = [
        Clause(s.start, s.end, text[s.start : s.end], s.section, s.page, [], s.language, s.heading, s.lead_in)
        for s in reading.segments
    ]
    return Report(
        name,
        "partial" if reading.notices else "analyzed",
        None,
        reading.notices,
        reading.language,
        text=text,
        clauses=clauses,
        blocks=reading.blocks,
    )

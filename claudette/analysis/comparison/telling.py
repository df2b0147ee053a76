"""A comparison as it is told to a reader, the same in the terminal, a file and the site."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from claudette.analysis.comparison.changes import Change, Comparison
from claudette.analysis.comparison.effects import Effect, is_borderline
from claudette.analysis.exports.account import place_of
from claudette.analysis.exports.characters import counted, pieces, printable
from claudette.analysis.report import Clause, Report
from claudette.reading.document import Span
from rationales import LEVEL_NAMES, category_named


@dataclass(frozen=True, slots=True)
class Side:
    lead_in: str
    pieces: list[tuple[str, bool]]  # the clause, with the words that differ marked


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    level: int  # 0 for good news
    why: str = ""


@dataclass(frozen=True)
class Row:
    comparison: Comparison
    change: Change

    @property
    def place(self) -> str:
        return place_of(self.change.clause)

    @property
    def old(self) -> Side | None:
        return self._side(self.comparison.old, self.change.old, [edit.old for edit in self.change.edits])

    @property
    def new(self) -> Side | None:
        return self._side(self.comparison.new, self.change.new, [edit.new for edit in self.change.edits])

    @cached_property
    def labels(self) -> list[Label]:
        """What happened to its findings, then those that stay."""
        labels = [self._label(effect) for effect in self.change.effects]
        told = {effect.category for effect in self.change.effects}
        now = self.change.new.findings if self.change.new else []
        earlier = self.change.old.findings if self.change.old else []
        stays = "Still flagged" if self.comparison.same_model else "Flagged"
        for verb, findings in ((stays, now), ("Was flagged", earlier)):
            for finding in findings:
                if finding.stands and finding.category not in told:
                    told.add(finding.category)
                    name, level = category_named(finding.category).name, finding.final_level
                    borderline = is_borderline(self.change.old, self.change.new, finding.category)
                    opening = "Borderline in both" if borderline else verb
                    labels.append(Label(f"{opening}: {name}, {LEVEL_NAMES[level]}", level))
        return labels

    def _label(self, effect: Effect) -> Label:
        was, now = (LEVEL_NAMES.get(level or 0) for level in (effect.old_level, effect.new_level))
        levels = f"{was} → {now}" if was and now else now or f"was {was}"
        text = f"{effect.kind.capitalize()}: {category_named(effect.category).name}, {levels}"
        if effect.kind == "gone":
            return Label(text, 0)
        findings = (finding for finding in self.change.clause.findings if finding.category == effect.category)
        why = next((match.text for finding in findings for match in finding.rationales), "")
        return Label(text, effect.new_level or 0, why)

    def _side(self, report: Report, clause: Clause | None, spans: list[Span]) -> Side | None:
        if clause is None:
            return None
        if self.change.kind != "changed":
            spans = [(clause.start, clause.end)]
        lead_in = report.text[slice(*clause.lead_in)] if clause.lead_in else ""
        if self.change.kind == "changed" and not self.change.edits:  # it moved under another lead-in
            return Side("", [(printable(lead_in), True), (printable(f" … {clause.text}"), False)])
        return Side(lead_in, list(pieces(clause.text, clause.start, spans)))


@dataclass(frozen=True)
class Telling:
    comparison: Comparison

    @property
    def warning(self) -> str:
        return {
            "failed": "Not compared: a version could not be read.",
            "partial": "Incomplete: these changes are no full account.",
        }.get(self.comparison.status, "")

    @property
    def headline(self) -> str:
        if self.comparison.status == "failed":
            return ""
        kinds = Counter(change.kind for change in self.comparison.changes)
        if not kinds:
            return (
                "The wording is the same." if not self.warning else "The wording that was read is the same."
            )
        clauses = ", ".join(
            f"{kinds[kind]:,} {kind}" for kind in ("changed", "added", "removed") if kinds[kind]
        )
        effects = ", ".join(f"{n:,} {kind}" for kind, n in self.comparison.effect_counts.items() if n)
        findings = f"Findings: {effects}." if effects else "No finding is new, worse or gone."
        if not effects and not self.comparison.same_model:
            findings = ""
        return f"{counted(kinds.total(), 'difference')}: {clauses}. {findings}".strip()

    @property
    def parts(self) -> Iterator[tuple[str, list[Row]]]:
        rows = [Row(self.comparison, change) for change in self.comparison.changes]
        parts = {
            "Changes to the findings": [row for row in rows if row.change.effects],
            "Flagged clauses that were reworded": [
                row for row in rows if row.labels and not row.change.effects
            ],
            "Other changes": [row for row in rows if not row.labels],
        }
        return ((title, rows) for title, rows in parts.items() if rows)

"""Changes of wording, and what they did to the findings."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from claudette.analysis.comparison.alignment import align
from claudette.analysis.comparison.edits import Edit, edits
from claudette.analysis.comparison.effects import EFFECT_KINDS, Effect, effects_of, gravity
from claudette.analysis.comparison.wording import Wording, joined, wordings
from claudette.analysis.report import Clause, Report


@dataclass(slots=True)
class Change:
    kind: Literal["added", "removed", "changed"]
    old: Clause | None
    new: Clause | None
    effects: list[Effect] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)

    @property
    def clause(self) -> Clause:
        """The latest wording."""
        clause = self.new or self.old
        assert clause
        return clause


@dataclass(slots=True)
class Comparison:
    old: Report
    new: Report
    changes: list[Change] = field(default_factory=list)  # those that bear on findings come first

    @property
    def status(self) -> str:
        """The worse of the two reports' statuses."""
        return min(self.old.status, self.new.status, key=["failed", "partial", "analyzed"].index)

    @property
    def same_model(self) -> bool:
        return (self.old.model, self.old.memory) == (self.new.model, self.new.memory)

    @property
    def notices(self) -> list[str]:
        notices = [
            f"{report.source}: {cause}"
            for report in (self.old, self.new)
            for cause in ([report.error.message] if report.error else report.notices)
        ]
        if self.changes and self.old.language != self.new.language:
            notices.append("The versions are in different languages, so their clauses cannot be paired.")
        elif self.changes and not self.same_model:
            notices.append(
                "Different models or rationales judged the two versions, so findings on reworded clauses "
                "are shown but not counted as new, worse or gone."
            )
        return notices

    @property
    def effect_counts(self) -> dict[str, int]:
        counts = Counter(effect.kind for change in self.changes for effect in change.effects)
        return {kind: counts[kind] for kind in EFFECT_KINDS}

    def to_json(self) -> bytes:
        old, new = (
            {"source": report.source, "status": report.status, "error": report.error, "model": report.model}
            for report in (self.old, self.new)
        )
        summary = {"status": self.status, "notices": self.notices, "findings": self.effect_counts}
        return msgspec.json.encode(summary | {"old": old, "new": new, "changes": self.changes})


def compare(old: Report, new: Report) -> Comparison:
    """Only a change of wording is a change: how a model judges the same words never is."""
    comparison = Comparison(old, new)
    if comparison.status == "failed":
        return comparison
    before, after = wordings(old), wordings(new)
    runs = align(before, after)
    pairs = [
        (joined([before[i] for i in olds], old.text), joined([after[j] for j in news], new.text))
        for olds, news in runs
    ]
    changes = _reworded(pairs, comparison.same_model)
    places = {id(change): change.clause.start for change in changes}

    kept = {j for _, news in runs for j in news}
    for j, wording in enumerate(after):
        if j not in kept:
            changes.append(Change("added", None, wording.clause, effects_of(None, wording.clause)))
            places[id(changes[-1])] = wording.clause.start
    # A removed clause stands after whatever came before it.
    ends = {i: after[news[-1]].clause.end for olds, news in runs for i in olds}
    place = 0
    for i, wording in enumerate(before):
        place = ends.get(i, place)
        if i not in ends:
            changes.append(Change("removed", wording.clause, None, effects_of(wording.clause, None)))
            places[id(changes[-1])] = place - 1

    comparison.changes = sorted(changes, key=lambda change: (_urgency(change), places[id(change)]))
    return comparison


def _reworded(pairs: list[tuple[Wording, Wording]], same_model: bool) -> list[Change]:
    renumbered = _renumbering(pairs)
    changes = [
        Change("changed", old.clause, new.clause, [], edits(old, new, renumbered)) for old, new in pairs
    ]
    by_old_end = {old.clause.end: index for index, (old, _) in enumerate(pairs)}
    by_new_end = {new.clause.end: index for index, (_, new) in enumerate(pairs)}
    reported = {index for index, change in enumerate(changes) if change.edits}
    for change in changes if same_model else []:
        change.effects = effects_of(change.old, change.new)
    # A list item also means what its lead-in says.
    for index, (old, new) in enumerate(pairs):
        if index in reported or not (old.clause.lead_in and new.clause.lead_in):
            continue
        was, now = by_old_end.get(old.clause.lead_in[1]), by_new_end.get(new.clause.lead_in[1])
        if was == now and now is not None:
            lead_in = changes[now]
            told = {effect.category for effect in lead_in.effects}
            more = [effect for effect in changes[index].effects if effect.category not in told]
            lead_in.effects = sorted(lead_in.effects + more, key=gravity)
        elif was is None and now is None:  # the lead-in was rewritten
            reported.update([index] if changes[index].effects else [])
        elif was is None or now is None or pairs[was][0].key != pairs[now][1].key:
            reported.add(index)
    return [changes[index] for index in sorted(reported)]


def _renumbering(pairs: list[tuple[Wording, Wording]]) -> dict[str, str]:
    """Old section numbers to new. Headings come last to win over list items that share their numbers."""
    numbered = [(old, new) for old, new in pairs if old.number and new.number]
    return {old.number: new.number for old, new in sorted(numbered, key=lambda pair: pair[0].clause.heading)}


def _urgency(change: Change) -> tuple[int, int]:
    if change.effects:
        return gravity(change.effects[0])
    findings = [finding for clause in (change.old, change.new) if clause for finding in clause.findings]
    return len(EFFECT_KINDS), not any(finding.stands for finding in findings)

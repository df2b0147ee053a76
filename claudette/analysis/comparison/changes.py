"""Changes of wording, and what they did to the findings."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, get_args

import msgspec

from claudette.analysis.comparison.alignment import align
from claudette.analysis.comparison.edits import Edit, edits
from claudette.analysis.comparison.wording import Wording, joined, wordings
from claudette.analysis.report import Clause, Report

EffectKind = Literal["new", "worse", "gone", "milder"]
EFFECT_KINDS: tuple[EffectKind, ...] = get_args(EffectKind)


@dataclass(frozen=True, slots=True)
class Effect:
    """What a change did to one category's finding."""

    kind: EffectKind
    category: str
    old_level: int | None
    new_level: int | None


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
            changes.append(Change("added", None, wording.clause, _effects(None, wording.clause)))
            places[id(changes[-1])] = wording.clause.start
    # A removed clause stands after whatever came before it.
    ends = {i: after[news[-1]].clause.end for olds, news in runs for i in olds}
    place = 0
    for i, wording in enumerate(before):
        place = ends.get(i, place)
        if i not in ends:
            changes.append(Change("removed", wording.clause, None, _effects(wording.clause, None)))
            places[id(changes[-1])] = place - 1

    comparison.changes = sorted(changes, key=lambda change: (_urgency(change), places[id(change)]))
    return comparison


def _reworded(pairs: list[tuple[Wording, Wording]], same_model: bool) -> list[Change]:
    renumbered = _renumbering(pairs)
    differences = [edits(old, new, renumbered) for old, new in pairs]
    edited = {new.clause.end for (_, new), found in zip(pairs, differences, strict=True) if found}
    old_keys, new_keys = ({side.clause.end: side.key for side in sides} for sides in _sides(pairs))
    partners = {old.clause.end: new.clause.end for old, new in pairs}
    changes = []
    for (old, new), found in zip(pairs, differences, strict=True):
        effects = _effects(old.clause, new.clause) if same_model else []
        # A list item's meaning also changes with the words that it continues.
        led_otherwise = False
        if old.clause.lead_in and new.clause.lead_in:
            old_lead, new_lead = old.clause.lead_in[1], new.clause.lead_in[1]
            if partners.get(old_lead) == new_lead:
                led_otherwise = new_lead in edited and bool(effects)
            elif old_lead in old_keys and new_lead in new_keys:
                led_otherwise = old_keys[old_lead] != new_keys[new_lead]
        if found or led_otherwise:
            changes.append(Change("changed", old.clause, new.clause, effects, found))
    return changes


def _sides(pairs: list[tuple[Wording, Wording]]) -> tuple[list[Wording], list[Wording]]:
    return [old for old, _ in pairs], [new for _, new in pairs]


def _renumbering(pairs: list[tuple[Wording, Wording]]) -> dict[str, str]:
    """Old section numbers to new. Headings come last to win over list items that share their numbers."""
    numbered = [(old, new) for old, new in pairs if old.number and new.number]
    return {old.number: new.number for old, new in sorted(numbered, key=lambda pair: pair[0].clause.heading)}


def _levels(clause: Clause | None) -> dict[str, int]:
    standing = [finding for finding in clause.findings if finding.stands] if clause else []
    return {
        finding.category: finding.final_level for finding in sorted(standing, key=lambda f: f.final_level)
    }


def _effects(old: Clause | None, new: Clause | None) -> list[Effect]:
    before, after = _levels(old), _levels(new)
    effects = []
    for category in after | before:
        was, now = before.get(category), after.get(category)
        if was != now:
            kind: EffectKind = "new" if not was else "gone" if not now else "worse" if now > was else "milder"
            effects.append(Effect(kind, category, was, now))
    return sorted(effects, key=_gravity)


def _gravity(effect: Effect) -> tuple[int, int]:
    return EFFECT_KINDS.index(effect.kind), -(effect.new_level or effect.old_level or 0)


def _urgency(change: Change) -> tuple[int, int]:
    if change.effects:
        return _gravity(change.effects[0])
    return len(EFFECT_KINDS), not (_levels(change.old) or _levels(change.new))

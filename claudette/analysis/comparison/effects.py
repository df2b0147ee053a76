"""What a change of wording did to a clause's findings and their safeguards."""

from dataclasses import dataclass
from typing import Literal, get_args

from claudette.analysis.report import Clause, Finding
from claudette.reading.document import Span

_NOISE = 0.15  # how far a harmless rewording may move a score
EffectKind = Literal["new", "worse", "gone", "milder"]
EFFECT_KINDS: tuple[EffectKind, ...] = get_args(EffectKind)


@dataclass(frozen=True, slots=True)
class Effect:
    """What a change did to one category's finding."""

    kind: EffectKind
    category: str
    old_level: int | None
    new_level: int | None


@dataclass(frozen=True, slots=True)
class SafeguardChange:
    """The span lies in the new version if it was added, and in the old one if it was removed."""

    kind: Literal["added", "removed"]
    category: str
    id: str  # a safeguard's, or "out_of_scope"
    text: str
    span: Span


def effects_of(old: Clause | None, new: Clause | None) -> list[Effect]:
    """A term whose reworded clause is merely no longer flagged may well be there still, so it is not gone."""
    before, after = by_category(old), by_category(new)
    effects = []
    for category in after | before:
        found = [side[category] for side in (before, after) if category in side]
        if not any(finding.stands for finding in found) or is_borderline(old, new, category):
            continue
        # A verdict on just one of two wordings says nothing about the edit.
        all_reviewed = sum(finding.verdict is not None for finding in found) == bool(old) + bool(new)
        level = _reviewed_level if all_reviewed else _model_level
        was, now = (level(side[category]) if category in side else None for side in (before, after))
        cleared = category in after and (all_reviewed or after[category].is_set_aside)
        if was != now and (now or not new or cleared):
            kind: EffectKind = "new" if not was else "gone" if not now else "worse" if now > was else "milder"
            effects.append(Effect(kind, category, was, now))
    return sorted(effects, key=gravity)


def safeguard_changes(old: Clause, new: Clause) -> list[SafeguardChange]:
    before, after = by_category(old), by_category(new)
    changes = []
    for category in (key for key in after if key in before):
        had, has = _protections(before[category]), _protections(after[category])
        changes += [SafeguardChange("removed", category, key, *had[key]) for key in had if key not in has]
        changes += [SafeguardChange("added", category, key, *has[key]) for key in has if key not in had]
    return changes


def by_category(clause: Clause | None) -> dict[str, Finding]:
    """The gravest of each, set-aside ones included."""
    findings = clause.weighed if clause else []
    return {finding.category: finding for finding in sorted(findings, key=lambda each: each.standing_level)}


def gravity(effect: Effect) -> tuple[int, int]:
    return EFFECT_KINDS.index(effect.kind), -(effect.new_level or effect.old_level or 0)


def is_borderline(old: Clause | None, new: Clause | None, category: str) -> bool:
    """Whether one wording is just flagged and the other just not, which says little about the edit."""
    if not (old and new):
        return False
    return any(
        finding.category == miss.category == category
        and not finding.verdict
        and not finding.rules
        and abs(finding.score - miss.score) < _NOISE
        for flagged, other in ((old, new), (new, old))
        for finding in flagged.findings
        for miss in other.near_misses
    )


def _protections(finding: Finding) -> dict[str, tuple[str, Span]]:
    given = {each.id: (each.text, each.span) for each in finding.safeguards}
    because = finding.set_aside_because
    if because and because.reason == "out_of_scope" and because.spans:
        given[because.reason] = ("", because.spans[0])
    return given


def _reviewed_level(finding: Finding) -> int | None:
    return finding.standing_level or None


def _model_level(finding: Finding) -> int | None:
    added = finding.verdict and finding.verdict.decision == "added"
    return None if added or finding.set_aside_by_model else finding.level

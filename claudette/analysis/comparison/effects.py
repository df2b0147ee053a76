"""What a change of wording did to a clause's findings."""

from dataclasses import dataclass
from typing import Literal, get_args

from claudette.analysis.report import Clause, Finding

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


def effects_of(old: Clause | None, new: Clause | None) -> list[Effect]:
    before, after = _gravest(old), _gravest(new)
    effects = []
    for category in after | before:
        found = [side[category] for side in (before, after) if category in side]
        if not any(finding.stands for finding in found) or is_borderline(old, new, category):
            continue
        # A verdict on just one of two wordings says nothing about the edit.
        all_reviewed = sum(finding.verdict is not None for finding in found) == bool(old) + bool(new)
        level = _reviewed_level if all_reviewed else _model_level
        was, now = (level(side[category]) if category in side else None for side in (before, after))
        if was != now:
            kind: EffectKind = "new" if not was else "gone" if not now else "worse" if now > was else "milder"
            effects.append(Effect(kind, category, was, now))
    return sorted(effects, key=gravity)


def _gravest(clause: Clause | None) -> dict[str, Finding]:
    findings = sorted(
        clause.findings if clause else [], key=lambda finding: (finding.stands, finding.final_level)
    )
    return {finding.category: finding for finding in findings}


def _reviewed_level(finding: Finding) -> int | None:
    return finding.final_level if finding.stands else None


def _model_level(finding: Finding) -> int | None:
    return None if finding.verdict and finding.verdict.decision == "added" else finding.level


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

"""Changes of wording, and what they did to the findings."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

import msgspec

from claudette.analysis.comparison.alignment import Pair, align
from claudette.analysis.comparison.edits import Edit, edits
from claudette.analysis.comparison.effects import (
    EFFECT_KINDS,
    Effect,
    SafeguardChange,
    by_category,
    effects_of,
    gravity,
    is_borderline,
    safeguard_changes,
)
from claudette.analysis.comparison.wording import ClauseWords, joined, wordings
from claudette.analysis.exports.presenting import category_in
from claudette.analysis.report import Clause, Report
from claudette.reading.document import Span
from claudette.translation import Translator, translator

_NEAR = 6  # clauses


@dataclass(slots=True)
class Change:
    kind: Literal["added", "removed", "changed"]
    old: Clause | None
    new: Clause | None
    effects: list[Effect] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    safeguards: list[SafeguardChange] = field(default_factory=list)
    to_check: list[str] = field(default_factory=list)  # categories no longer flagged, that may be there still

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
    def checked_once(self) -> set[str]:
        """The categories that only one of the versions was checked for."""
        return {*self.old.checked} ^ {*self.new.checked}

    @property
    def notices(self) -> list[str]:
        return self.notices_in(translator("en"))

    def notices_in(self, words: Translator) -> list[str]:
        _ = words.gettext
        notices = [
            f"{each.source}: {words.stored(cause)}" for each in (self.old, self.new) for cause in each.causes
        ]
        if self.changes and self.old.language != self.new.language:
            notices.append(_("The versions are in different languages, so their clauses cannot be paired."))
        elif self.changes and not self.same_model:
            notices.append(
                _(
                    "Different models or rationales judged the two versions, so findings on reworded clauses "
                    "are shown but not counted as new, worse or gone."
                )
            )
        if self.changes and self.checked_once:
            names = sorted(category_in(key, words.language).name for key in self.checked_once)
            sentence = _("Only one version was checked for these, so they are not compared: %(categories)s.")
            notices.append(sentence % {"categories": ", ".join(names)})
        return notices

    @property
    def to_check_count(self) -> int:
        return sum(len(change.to_check) for change in self.changes)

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
    changes += _added(after, {j for _, news in runs for j in news})
    trusted = new.status == "analyzed" or old.status != "analyzed"  # or the clause may just be unread
    removed = list(_removed(before, after, runs, changes, trusted))
    changes += [change for change, _ in removed]
    if comparison.same_model:
        changes += _safeguarded_otherwise(pairs, changes)
    checked_once = comparison.checked_once
    for change in changes:
        change.effects = [effect for effect in change.effects if effect.category not in checked_once]
        change.to_check = [category for category in change.to_check if category not in checked_once]
    places = {id(change): place for change, place in removed}
    comparison.changes = sorted(changes, key=lambda c: (_urgency(c), places.get(id(c), c.clause.start)))
    return comparison


def _added(after: list[ClauseWords], kept: set[int]) -> list[Change]:
    told = {id(finding) for j in kept for finding in after[j].clause.findings}
    added = [wording.clause for j, wording in enumerate(after) if j not in kept]
    return [Change("added", None, clause, effects_of(None, _untold(clause, told))) for clause in added]


def _removed(
    before: list[ClauseWords], after: list[ClauseWords], runs: list[Pair], others: list[Change], trusted: bool
) -> Iterator[tuple[Change, int]]:
    """Each with its place in the new text, which is after whatever came before it."""
    partners = {i: news[-1] for olds, news in runs for i in olds}
    told = {id(finding) for i in partners for finding in before[i].clause.findings}
    successors = _Successors(after, others)
    j = -1
    for i, wording in enumerate(before):
        j = partners.get(i, j)
        if i not in partners:
            change = Change("removed", wording.clause, None)
            for effect in effects_of(_untold(wording.clause, told), None):
                if trusted and not successors.may_restate(wording, effect.category, j + 1):
                    change.effects.append(effect)
                else:
                    change.to_check.append(effect.category)
            yield change, after[j].clause.end - 1 if j >= 0 else -1


class _Successors:
    """The new version's clauses, as places where a removed term may live on."""

    def __init__(self, after: list[ClauseWords], changes: list[Change]) -> None:
        self._after, self._keys = after, {wording.key for wording in after}
        spans = sorted(change.new.span for change in changes if change.new)
        self._fresh = {j for j, wording in enumerate(after) if _touches(spans, wording.spans[0])}
        self._added = {change.clause.start for change in changes if change.kind == "added"}
        self._topics: dict[str, list[int]] = defaultdict(list)
        for j in sorted(self._fresh):
            clause = after[j].clause
            for category in {each.category for each in (*clause.weighed, *clause.near_misses)}:
                self._topics[category].append(j)

    def may_restate(self, old: ClauseWords, category: str, place: int) -> bool:
        """A copy of it is left, new text stands in its place, or changed text has its topic or its words."""
        in_place = [
            wording.clause for wording in self._after[place : place + 3] if not wording.clause.heading
        ]
        if old.key in self._keys or (in_place and in_place[0].start in self._added):
            return True
        nearby = self._fresh.intersection(range(place - _NEAR, place + _NEAR))
        if any(category in by_category(self._after[j].clause) for j in nearby):
            return True
        first = max(bisect_right(self._topics[category], place) - _NEAR, 0)
        telling = {word for word in old.words if len(word) > 3}
        return any(
            len(telling.intersection(self._after[j].words)) > len(telling) / 3
            for j in nearby.union(self._topics[category][first : first + 2 * _NEAR])
        )


def _untold(clause: Clause, told: set[int]) -> Clause:
    """A finding that covers a list comes or goes once, and not with each item."""
    findings = [finding for finding in clause.findings if id(finding) not in told]
    told.update(map(id, findings))
    return replace(clause, findings=findings)


def _safeguarded_otherwise(
    pairs: list[tuple[ClauseWords, ClauseWords]], changes: list[Change]
) -> list[Change]:
    """Notes the safeguards that came or went, and gives a change to each clause that had none of its own."""
    edited = {
        "removed": sorted(change.old.span for change in changes if change.old),
        "added": sorted(change.new.span for change in changes if change.new),
    }
    reported = {change.new.start: change for change in changes if change.new}
    more: list[Change] = []
    told: set[tuple[int, str]] = set()
    for old, new in ((old.clause, new.clause) for old, new in pairs):
        change = reported.get(new.start)
        moved = old.section and new.section and _letters(old.section) != _letters(new.section)
        found = {
            (id(by_category(new)[each.category]), each.id): each
            for each in safeguard_changes(old, new)
            if change or moved or _touches(edited[each.kind], each.span)
        }
        safeguards = [each for key, each in found.items() if key not in told]
        told.update(found)
        if change:
            change.safeguards = safeguards
        elif safeguards:
            touched = {each.category for each in safeguards}
            effects = [effect for effect in effects_of(old, new) if effect.category in touched]
            more.append(Change("changed", old, new, effects, safeguards=safeguards))
    return more


def _touches(spans: list[Span], span: Span) -> bool:
    """The spans are sorted, and do not overlap."""
    last = bisect_right(spans, (span[1], 0)) - 1
    return last >= 0 and spans[last][1] > span[0]


def _letters(heading: str) -> str:
    return "".join(filter(str.isalpha, heading)).casefold()


def _reworded(pairs: list[tuple[ClauseWords, ClauseWords]], same_model: bool) -> list[Change]:
    renumbered = _renumbering(pairs)
    changes = [
        Change("changed", old.clause, new.clause, [], edits(old, new, renumbered)) for old, new in pairs
    ]
    by_old_end = {old.clause.end: index for index, (old, _) in enumerate(pairs)}
    by_new_end = {new.clause.end: index for index, (_, new) in enumerate(pairs)}
    reported = {index for index, change in enumerate(changes) if change.edits}
    for change in changes:
        change.effects = effects_of(change.old, change.new) if same_model else []
        flagged = by_category(change.new)
        lost = [
            key for key, finding in by_category(change.old).items() if finding.stands and key not in flagged
        ]
        change.to_check = [key for key in lost if not is_borderline(change.old, change.new, key)]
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
            reported.update([index] if changes[index].effects or changes[index].to_check else [])
        elif was is None or now is None or pairs[was][0].key != pairs[now][1].key:
            reported.add(index)
    return [changes[index] for index in sorted(reported)]


def _renumbering(pairs: list[tuple[ClauseWords, ClauseWords]]) -> dict[str, str]:
    """Old section numbers to new. Headings come last to win over list items that share their numbers."""
    numbered = [(old, new) for old, new in pairs if old.number and new.number]
    return {old.number: new.number for old, new in sorted(numbered, key=lambda pair: pair[0].clause.heading)}


def _urgency(change: Change) -> tuple[int, int]:
    if change.effects:
        return gravity(change.effects[0])
    findings = [finding for clause in (change.old, change.new) if clause for finding in clause.findings]
    return len(EFFECT_KINDS), 0 if change.to_check else 2 - any(finding.stands for finding in findings)

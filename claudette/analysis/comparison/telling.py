"""A comparison as it is told to a reader, the same in the terminal, a file and the site."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from claudette.analysis.comparison.changes import Change, Comparison
from claudette.analysis.comparison.effects import Effect, SafeguardChange, by_category, is_borderline
from claudette.analysis.exports.characters import pieces, printable
from claudette.analysis.exports.presenting import ShownFinding, category_in, place_of
from claudette.analysis.report import Clause, Report
from claudette.reading.document import Span
from claudette.translation import translator
from rationales.translations import translated_level_name, translated_safeguard


@dataclass(frozen=True, slots=True)
class Side:
    lead_in: str
    pieces: list[tuple[str, bool]]  # the clause, with the words that differ marked


@dataclass(frozen=True, slots=True)
class Remark:
    text: str
    level: int  # 0 for good news
    why: str = ""


class Telling:
    def __init__(self, comparison: Comparison, language: str = "en") -> None:
        self.comparison, self.words = comparison, translator(language)
        self._ = self.words.gettext

    @property
    def warning(self) -> str:
        return {
            "failed": self._("Not compared: a version could not be read."),
            "partial": self._("Incomplete: these changes are no full account."),
        }.get(self.comparison.status, "")

    @property
    def notices(self) -> list[str]:
        return self.comparison.notices_in(self.words)

    @property
    def headline(self) -> str:
        _, comparison = self._, self.comparison
        if comparison.status == "failed":
            return ""
        if not comparison.changes:
            return (
                _("The wording that was read is the same.") if self.warning else _("The wording is the same.")
            )
        count, kinds = len(comparison.changes), Counter(change.kind for change in comparison.changes)
        told = {
            "changed": _("%(count)d changed"),
            "added": _("%(count)d added"),
            "removed": _("%(count)d removed"),
        }
        sentence = self.words.ngettext(
            "%(count)d difference: %(kinds)s.", "%(count)d differences: %(kinds)s.", count
        )
        sentences = [sentence % {"count": count, "kinds": _listed(told, kinds)}]
        told = {
            "new": _("%(count)d new"),
            "worse": _("%(count)d worse"),
            "gone": _("%(count)d gone"),
            "milder": _("%(count)d milder"),
            "to_check": _("%(count)d reworded, to check"),
        }
        if findings := _listed(told, comparison.effect_counts | {"to_check": comparison.to_check_count}):
            sentences.append(_("Findings: %(counts)s.") % {"counts": findings})
        elif comparison.same_model:
            sentences.append(_("No finding is new, worse or gone."))
        moves = Counter(each.kind for change in comparison.changes for each in change.safeguards)
        if safeguards := _listed(
            {"removed": _("%(count)d taken away"), "added": _("%(count)d added")}, moves
        ):
            sentences.append(_("Safeguards: %(counts)s.") % {"counts": safeguards})
        return " ".join(sentences)

    @cached_property
    def rows(self) -> list["ShownChange"]:
        return [ShownChange(self, change) for change in self.comparison.changes]

    @property
    def parts(self) -> list[tuple[str, list["ShownChange"]]]:
        titles = [
            self._("Changes to the findings"),
            self._("Safeguards added or taken away"),
            self._("Flagged clauses that were reworded"),
            self._("Other changes"),
        ]
        parts: dict[str, list[ShownChange]] = {title: [] for title in titles}
        for row in self.rows:
            tests = [row.change.effects, row.change.safeguards, row.remarks, True]
            parts[next(title for title, applies in zip(titles, tests, strict=True) if applies)].append(row)
        return [(title, rows) for title, rows in parts.items() if rows]


class ShownChange:
    def __init__(self, telling: Telling, change: Change) -> None:
        self.change, self._comparison, self._words = change, telling.comparison, telling.words
        self._, self._language = telling.words.gettext, telling.words.language
        self.place = place_of(change.clause, telling.words)
        self._same_words = change.kind == "changed" and not change.edits

    @property
    def title(self) -> str:
        if self._same_words and self.change.safeguards:
            return self._("Same words, other safeguards")
        return {"changed": self._("Changed"), "added": self._("Added"), "removed": self._("Removed")}[
            self.change.kind
        ]

    @property
    def old(self) -> Side | None:
        return self._side(self._comparison.old, self.change.old, [edit.old for edit in self.change.edits])

    @property
    def new(self) -> Side | None:
        return self._side(self._comparison.new, self.change.new, [edit.new for edit in self.change.edits])

    @cached_property
    def remarks(self) -> list[Remark]:
        """What happened to its findings and their safeguards, then the findings that stay."""
        change = self.change
        return [*map(self._effect, change.effects), *map(self._safeguard, change.safeguards), *self._others()]

    def _effect(self, effect: Effect) -> Remark:
        _ = self._
        was, now = (self._level(level) for level in (effect.old_level, effect.new_level))
        text = {
            "new": _("New: %(category)s, %(now)s"),
            "worse": _("Worse: %(category)s, %(was)s → %(now)s"),
            "gone": _("Gone: %(category)s, was %(was)s"),
            "milder": _("Milder: %(category)s, %(was)s → %(now)s"),
        }[effect.kind] % {"category": self._name(effect.category), "was": was, "now": now}
        if not (finding := by_category(self.change.new).get(effect.category)):
            return Remark(text, effect.new_level or 0)
        shown = ShownFinding(self._comparison.new, self.change.clause, finding, self._words)
        return Remark(text, effect.new_level or 0, shown.reasons[0].text if now else shown.level_name)

    def _safeguard(self, change: SafeguardChange) -> Remark:
        _, added = self._, change.kind == "added"
        text = _("Safeguard added: %(category)s") if added else _("Safeguard taken away: %(category)s")
        meaning = translated_safeguard(change.id, change.text, self._language) or _(
            "It does not bind EU consumers."
        )
        words = (self._comparison.new if added else self._comparison.old).text[slice(*change.span)]
        return Remark(
            text % {"category": self._name(change.category)},
            0 if added else 2,
            printable(f"{meaning} “{words}”"),
        )

    def _others(self) -> Iterator[Remark]:
        _, change = self._, self.change
        told = {effect.category for effect in change.effects}
        old, new = by_category(change.old), by_category(change.new)
        for category, finding in (old | new).items():
            if category in change.to_check:
                text = _("Reworded, check it: %(category)s, was %(level)s")
                finding = old[category]
            elif not finding.stands or category in told:
                continue
            elif is_borderline(change.old, change.new, category):
                text = _("Borderline in both: %(category)s, %(level)s")
            elif category not in new:
                text = _("Was flagged: %(category)s, %(level)s")
            elif self._comparison.same_model and category in old:
                text = _("Still flagged: %(category)s, %(level)s")
            else:
                text = _("Flagged: %(category)s, %(level)s")
            level = finding.final_level
            yield Remark(text % {"category": self._name(category), "level": self._level(level)}, level)

    def _side(self, report: Report, clause: Clause | None, spans: list[Span]) -> Side | None:
        if clause is None:
            return None
        if self.change.kind != "changed":
            spans = [clause.span]
        lead_in = printable(report.text[slice(*clause.lead_in)]) if clause.lead_in else ""
        if self._same_words and not self.change.safeguards:  # it moved under another lead-in
            return Side("", [(lead_in, True), (printable(f" … {clause.text}"), False)])
        return Side(lead_in, list(pieces(clause.text, clause.start, spans)))

    def _name(self, category: str) -> str:
        return category_in(category, self._language).name

    def _level(self, level: int | None) -> str:
        return translated_level_name(level, self._language) if level else ""


def _listed(told: dict[str, str], counts: Mapping[Any, int]) -> str:
    return ", ".join(words % {"count": counts[kind]} for kind, words in told.items() if counts[kind])

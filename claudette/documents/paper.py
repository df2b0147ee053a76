"""A report as a document to read. Written without a template, for long contracts' sake."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from html import escape

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from claudette.analysis.exports.account import Account, Stretch
from claudette.analysis.exports.characters import pieces
from claudette.analysis.exports.presenting import ShownFinding
from claudette.documents.models import text_hash
from claudette.reading.document import Block
from rationales import Category

DEEPEST_INDENT = 4


@dataclass(frozen=True)
class Tick:
    """Where a flagged clause lies in the document."""

    position: int
    level: int
    percent: str


class Paper:
    """`noted` has the hashes of the clauses that have feedback."""

    def __init__(self, account: Account, noted: Collection[str] = ()) -> None:
        self._account, self._report, self._noted = account, account.report, noted
        self.clearly, self.potentially, self.rejected = (account.levels[level] for level in (3, 2, 0))

    @cached_property
    def ticks(self) -> list[Tick]:
        length, clauses = len(self._report.text), self._report.clauses
        return [
            Tick(at, max(f.standing_level for f in clause.findings), f"{100 * clause.start / length:.2f}")
            for at, clause in enumerate(clauses)
            if clause.findings
        ]

    @property
    def clear(self) -> list[tuple[str, list[Category]]]:
        """The categories that were checked and have no finding, by heading."""
        found = {each.category.id for each in self._account.findings}
        rest = ((title, [c for c in every if c.id not in found]) for title, every in self._account.checked)
        return [(title, categories) for title, categories in rest if categories]

    def html(self) -> SafeString:
        blocks = self._account.laid_out()
        return mark_safe(
            "\n".join(_block(block, "".join(map(self._stretch, inside))) for block, inside in blocks)
        )

    def _stretch(self, stretch: Stretch) -> str:
        if stretch.position is None:
            return escape(stretch.text)
        clause, show = self._report.clauses[stretch.position], self._account.show
        attributes = f'id="c{stretch.position}"'
        attributes += "" if clause.language == self._report.language else f' lang="{escape(clause.language)}"'
        note = ""
        if self._noted and text_hash(clause.text) in self._noted:
            note = f'<span class="badge info noted">{escape(_("Feedback"))}</span>'
        if not (stretch.findings or stretch.covering or clause.removed or clause.near_misses):
            return f'<span class="clause" {attributes}>{escape(stretch.text)}{note}</span>'

        own = [*stretch.findings, *show(clause, clause.removed, "removed")]
        evidence = [
            span for each in (*own, *stretch.covering) for span in each.finding.rationales[0].evidence
        ]
        words = "".join(
            f"<b>{escape(piece)}</b>" if matched else escape(piece)
            for piece, matched in pieces(clause.text, clause.start, evidence)
        )
        badges = "".join(map(_badge, (*own, *show(clause, clause.unflagged_near_misses, "near_miss"))))
        if own or stretch.covering:
            # Steps from finding to finding pass over the clauses that are only `apart`.
            kind = "flagged" if clause.findings or clause.removed else "flagged apart"
            attributes += ' role="button" tabindex="0"'
            attributes += "".join(f' data-under="c{each.position}"' for each in stretch.covering[:1])
        else:
            kind = "flagged apart near filtered-out"
        inside = f"<mark>{words}</mark>{badges}{note}"
        return f'<span class="clause {kind} level-{stretch.level}" {attributes}>{inside}</span>'


def _block(block: Block, inside: str) -> str:
    if block.kind == "heading":
        tag = f"h{min(max(block.depth, 1) + 1, 6)}"
        return f"<{tag}>{inside}</{tag}>"
    return f'<p class="is-{block.kind} depth-{min(block.depth, DEEPEST_INDENT)}">{inside}</p>'


def _badge(shown: ShownFinding) -> str:
    apart = {"near_miss": "near", "removed": "removed"}.get(shown.apart)
    kind = apart or ("aside" if shown.finding.is_set_aside else shown.level)
    states = {_("set aside"): shown.finding.is_set_aside, _("disputed"): shown.finding.disputed}
    name = " · ".join([shown.category.name, *(state for state, applies in states.items() if applies)])
    return (
        f' <span class="badge level-{kind}" data-category="{escape(shown.category.id)}" data-level="{kind}">'
        f'<span class="visually-hidden">{escape(shown.level_name)}: </span>'
        f"{escape(name)}</span>"
    )

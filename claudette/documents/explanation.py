"""What the panel beside the contract adds to a clause's findings: credits, and feedback."""

from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser, User

from claudette.analysis.exports.account import Account, by_heading
from claudette.analysis.exports.presenting import Reason, ShownFinding
from claudette.documents.configuration import draft_of
from claudette.documents.models import Document, Feedback, text_hash
from claudette.home import corpora_folder
from rationales import GROUNDS, Category, Rationale, expert_wording


@dataclass(frozen=True)
class FindingPanel:
    shown: ShownFinding
    reasons: list[tuple[Reason, str, str]]  # each with its author and the experts' own words
    alternatives: list[Rationale]  # the category's other rationales, the ones that matched first
    said: Feedback | None  # by this reader


class Explanation:
    def __init__(
        self, document: Document, account: Account, position: int, reader: User | AnonymousUser
    ) -> None:
        assert document.current
        self.position, self.clause = position, account.report.clauses[position]
        self._language = account.words.language
        self._memory = draft_of(document.current.configuration).memory()
        self._experts = expert_wording(corpora_folder())
        given = Feedback.standing(document.feedback.filter(text_hash=text_hash(self.clause.text)))
        self._said = {each.category: each for each in given if reader.pk and each.user_id == reader.pk}

        clause = self.clause
        self.panels = list(map(self._panel, account.show(clause, clause.weighed)))
        self.removed = account.show(clause, clause.removed, "removed")
        self.near_misses = account.show(clause, clause.unflagged_near_misses, "near_miss")
        self.covering = [
            shown
            for shown in (*account.findings, *account.set_aside)
            if any(item.position == position for item in shown.covered)
        ]
        self.feedback = [(each, each in self._said.values()) for each in given]

    @property
    def missable(self) -> list[tuple[str, list[Category]]]:
        flagged = {finding.category for finding in self.clause.findings}
        known = {each.category for each in self._memory.values() if not each.is_safeguard}
        return by_heading(known - flagged, self._language)

    def _panel(self, shown: ShownFinding) -> FindingPanel:
        ranked, memory = [reason.id for reason in shown.reasons], self._memory
        keys = dict.fromkeys([*ranked, *(key for key in memory if memory[key].category == shown.category.id)])
        others = [memory[key] for key in keys if key in memory and key != ranked[0]]
        reasons = [(reason, *self._credits(reason.id)) for reason in shown.reasons]
        return FindingPanel(shown, reasons, others, self._said.get(shown.category.id))

    def _credits(self, key: str) -> tuple[str, str]:
        """A rationale that the workspace reworded no longer restates the experts."""
        rationale, ground = self._memory.get(key), GROUNDS.get(key)
        if rationale and ground and rationale.text == ground.text:
            return (rationale.author, self._experts.get(key, "")) if ground.by_experts else ("", "")
        return rationale.author if rationale else "", ""

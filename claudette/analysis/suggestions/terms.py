"""What one finding calls for, before the rest of its contract is considered."""

from collections.abc import Mapping
from dataclasses import dataclass

from claudette.analysis.report import Finding
from rationales import CATEGORIES, Rationale, category_named
from rationales.catalogue import Ground
from rationales.phrasebook import Phrasebook


@dataclass(slots=True)
class Term:
    finding: Finding
    position: int
    keeps: bool = False  # its sentence stays, and gains safeguards
    gives: tuple[str, ...] = ()  # the safeguards that it needs, if it is kept or its wording is a bare right
    wordings: tuple[str, ...] = ()  # in place of its sentence
    deletes: bool = False
    by_house: bool = False

    @property
    def category(self) -> str:
        return self.finding.category

    @property
    def is_a_power(self) -> bool:
        """One of the provider's, which it should use only after notice."""
        return self.keeps and "notice" in self.denied

    @property
    def denied(self) -> tuple[str, ...]:
        """The safeguards whose denial is struck from its sentence."""
        return (*self.gives, *category_named(self.category).eased_by)


def grounds_of(finding: Finding) -> list[Ground]:
    """The one that decides the fix comes first. A user's rationale is fixed as its category's terms are."""
    if finding.category not in CATEGORIES:
        return []
    general, *narrower = CATEGORIES[finding.category].grounds
    own = {ground.id: ground for ground in narrower}  # a user's rationale may have another category's id
    grounds = (own.get(match.id, general) for match in finding.rationales)
    # Some have safeguards of their own, such as those for ending a contract without cause.
    return sorted(grounds, key=lambda ground: (ground.fix != "replace", ground.gives == general.gives))


def distinct(terms: list[Term]) -> list[Term]:
    """Of terms that the same one safeguard saves, such as arbitration and jurisdiction, one is worded."""
    first: dict[object, Term] = {}
    for term in terms:
        needs = category_named(term.category).needs
        is_shared = list(map(len, needs)) == [1] and not term.by_house
        first.setdefault(needs if is_shared else term.wordings, term)
    return list(first.values())


def term_of(finding: Finding, position: int, book: Phrasebook | None, house: Mapping[str, Rationale]) -> Term:
    own = (house.get(match.id) for match in finding.rationales)
    if wordings := tuple(each.wording for each in own if each and each.wording)[:1]:
        return Term(finding, position, wordings=wordings, by_house=True)
    grounds = grounds_of(finding)
    if not (book and grounds):
        return Term(finding, position)
    leading, general = grounds[0], CATEGORIES[finding.category].grounds[0]
    is_bare_right = leading.fix == "add" or (general.fix == "add" and leading.wording == general.wording)
    return Term(
        finding,
        position,
        keeps=all(ground.fix == "add" for ground in grounds),
        gives=leading.gives if is_bare_right else (),
        wordings=(book.wording(leading.id),),
        deletes=all(ground.fix == "delete" for ground in grounds),
    )

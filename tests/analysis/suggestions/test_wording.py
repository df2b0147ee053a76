"""The shipped wording, in each language that has it."""

import re
from itertools import product

import pytest

from claudette.analysis import Analyzer
from claudette.analysis.rules import RuleSet
from claudette.analysis.suggestions import Rewording, suggest
from claudette.analysis.suggestions.rechecking import Recheck
from rationales import CATEGORIES, GROUNDS, LANGUAGES, SAFEGUARDS
from rationales.phrasebook import Party, phrasebook
from tests.analysis.suggestions.flagging import applied

WORDED = [language for language in LANGUAGES if phrasebook(language)]
USUAL = {"provider": Party(0), "customer": Party(0)}


def in_full(book, category, ground):
    """A bare right comes with its safeguards."""
    general = category.grounds[0]
    is_bare = ground.fix == "add" or (general.fix == "add" and ground.wording == general.wording)
    wanted = [s for s in ground.gives if is_bare and SAFEGUARDS[s].reach == "section"]
    return " ".join([book.wording(ground.id), *(book.adds(category.id)[s] for s in wanted)])


@pytest.mark.parametrize("language", WORDED)
def test_every_ground_has_a_remedy_and_wording_for_any_parties(language):
    book = phrasebook(language)
    texts = {book.wording(key) for key in GROUNDS}
    for category in CATEGORIES.values():
        assert all(book.remedy(ground.id) for ground in category.grounds)
        adding = {safeguard for each in category.grounds if each.fix == "add" for safeguard in each.gives}
        assert adding <= book.adds(category.id).keys()
        texts |= {*book.adds(category.id).values(), *book.provisos(category.id).values()}
    ways = product(*(range(len(book.drafting[role])) for role in USUAL))
    for (provider, customer), text in product(ways, texts):
        parties = {"provider": Party(provider, "Acme"), "customer": Party(customer, "Member")}
        assert not re.search("[{}|]", book.fill(text, parties))


@pytest.mark.parametrize("language", WORDED)
def test_each_wording_passes_the_check(language):
    book = phrasebook(language)
    wordings = {in_full(book, each, ground): None for each in CATEGORIES.values() for ground in each.grounds}
    sections = (f"# {number}\n\n{book.fill(text, USUAL)}\n\n" for number, text in enumerate(wordings, 1))
    report = Analyzer().analyze_text("".join(sections), "wording.md")
    assert report.language == language
    assert [(clause.findings[0].rationales[0].id, clause.text) for clause in report.flagged] == []


def test_the_recheck_of_a_draft_agrees_with_analysing_it_afresh():
    analyzer = Analyzer()
    report = analyzer.analyze_text(
        "# 1. Changes\n\nYou must bring a towel. We may change these terms at any time without notice.\n\n"
        "# 2. Ending\n\nWe may terminate your account without notice if:\n\n- you break these terms; or\n"
        "- you do not pay.\n\n# 3. Liability\n\nWe are not liable for any damages whatsoever. "
        "We are not liable for personal injury or death. The desk opens at nine.",
        "terms.md",
    )
    suggestions = suggest(report)
    recheck = Recheck(analyzer, report, suggestions)
    for taken in range(len(suggestions) + 1):
        texts = [
            each.text if n < taken else report.text[slice(*each.span)] for n, each in enumerate(suggestions)
        ]
        left = [each.category for own in recheck.outcomes(texts) for each in own if each.state == "left"]
        afresh = analyzer.analyze_text(applied(report.text, [each.edit for each in suggestions[:taken]]))
        assert set(left) == {finding.category for clause in afresh.flagged for finding in clause.findings}
    assert len(suggestions) >= 3


def rechecked(analyzer, contract, old, new):
    """What each of two checks says is left once `old` reads `new`, and what an analysis afresh finds."""
    report = analyzer.analyze_text(contract, "terms.md")
    suggestions = suggest(report)
    texts = [report.text[slice(*each.span)].replace(old, new) for each in suggestions]
    recheck = Recheck(analyzer, report, suggestions)
    checks = [[each for own in recheck.outcomes(texts) for each in own] for _ in range(2)]
    afresh = analyzer.analyze_text(contract.replace(old, new), "terms.md")
    return (
        [{(each.category, each.ground) for each in check if each.state == "left"} for check in checks],
        {(each.category, each.rationales[0].id) for clause in afresh.flagged for each in clause.findings},
    )


def test_the_recheck_reads_an_exemption_with_its_heading():
    old = "We are not liable for any damages whatsoever."
    contract = (
        "# 1. Disputes\n\nAll disputes shall be settled by binding arbitration in Texas.\n\n"
        f"# 2. Users in the European Union\n\n{old}\n\n# 3. Other\n\nThe desk opens at nine."
    )
    report = Analyzer().analyze_text(contract, "terms.md")
    suggestions = suggest(report)
    texts = [
        "All disputes shall be settled by binding arbitration in Ohio.",
        "Section 1 does not apply to you.",
    ]
    [arbitration], _ = Recheck(Analyzer(), report, suggestions).outcomes(texts)
    edited = applied(report.text, [Rewording(s.span, t) for s, t in zip(suggestions, texts, strict=True)])
    assert Analyzer().analyze_text(edited).flagged == []
    assert (arbitration.category, arbitration.state) == ("arbitration", "safeguarded")


def test_the_recheck_weighs_a_soft_rule_against_a_near_miss():
    rules = RuleSet.parse('If a clause mentions "close" then it is probably unilateral termination.')
    contract = "The desk opens at nine. We may close the pool for cleaning."
    checks, afresh = rechecked(Analyzer(rules=rules), contract, "for cleaning", "for the cleaning")
    assert afresh and checks == [afresh, afresh]


def test_the_recheck_cites_no_retired_rationale():
    rules = RuleSet.parse('If a clause mentions "towel" then it is unilateral termination because TER-8.')
    contract = "The desk opens at nine. You must bring a towel."
    checks, afresh = rechecked(Analyzer(without=["TER-8"], rules=rules), contract, "a towel", "your towel")
    assert afresh and checks == [afresh, afresh]

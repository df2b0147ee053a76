"""The shipped wording, in each language that has it."""

import re
from itertools import product

import pytest

from claudette.analysis import Analyzer
from claudette.analysis.suggestions import applied, suggest
from claudette.analysis.suggestions.rechecking import Recheck
from rationales import CATEGORIES, GROUNDS, LANGUAGES, SAFEGUARDS
from rationales.phrasebook import Party, phrasebook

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

from claudette.analysis import Analyzer, Clause, Finding
from claudette_lab.corpora import Example
from claudette_lab.evaluation.explanations import behavioural_cases, deletion_drops, failed_cases
from claudette_lab.evaluation.judged import align
from rationales import FIRST_RELEASE_CATEGORIES


def test_unfair_clauses_are_flagged_and_their_fair_twins_are_not():
    assert {(case.category, case.unfair) for case in behavioural_cases()} == {
        (category, unfair) for category in FIRST_RELEASE_CATEGORIES for unfair in (True, False)
    }
    assert failed_cases(Analyzer()) == []


def test_the_highlighted_words_carry_the_score():
    highlighted, chance = deletion_drops(
        Analyzer(), [case.text for case in behavioural_cases() if case.unfair]
    )
    assert highlighted > 1.5 * chance > 0


def test_flags_reach_the_experts_sentences_however_the_text_was_split():
    def clause(text, *categories):
        return Clause(0, 0, text, findings=[Finding(category, 2, 0.9, []) for category in categories])

    sentences = [
        Example("We are not liable for: (a) data; (b) profit."),
        Example("Thank you."),
        Example("Lost line."),
    ]
    clauses = [
        clause("We are not liable for:"),
        clause("(a) data;", "limitation_of_liability"),
        clause("(b) profit."),
        clause("Thank you."),
        clause("Something else.", "arbitration"),
    ]
    flags = [list(row.findings) for row in align(sentences, clauses)]
    assert flags == [["limitation_of_liability"], [], [], ["arbitration"]]

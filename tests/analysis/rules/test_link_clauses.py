import pytest

from claudette.analysis.links import link_qualifiers

EXCLUSION = ("We are not liable for any loss.", ("LTD", 2, 0.9))
FILLER = ["You must be polite."] * 15


def links(report):
    link_qualifiers(report)
    return [
        [report.text[slice(*span)] for span in clause.findings[0].qualified_by] for clause in report.flagged
    ]


@pytest.mark.parametrize(
    ("language", "saving"),
    [
        ("en", "Nothing in these Terms limits our liability for fraud."),
        ("en", "This section does not apply to consumers in the EU."),
        ("en", "SOME STATES DO NOT ALLOW THE EXCLUSION OF DAMAGES."),
        ("en", "This does not affect your statutory rights."),
        ("en", "However, we will always refund unused fees."),
        ("de", "Die Haftung nach dem Produkthaftungsgesetz bleibt unberührt."),
        ("it", "Nulla nei presenti Termini esclude la nostra responsabilità per dolo."),
        ("pl", "Powyższe ograniczenia nie mają zastosowania do konsumentów."),
    ],
)
def test_a_saving_is_linked(report_of, language, saving):
    report = report_of(EXCLUSION, saving)
    report.clauses[1].language = language
    assert links(report) == [[saving]]


@pytest.mark.parametrize(
    "other",
    [
        "However, you may be liable for our losses.",
        "If this section does not apply, we pay no damages anyway.",
        "Nothing in these terms limits our right to claim damages.",
        "This section does not affect your payment obligations.",
        "You may opt out of arbitration.",
        "Some states do not allow the exclusion of implied warranties.",
        "Nothing in these terms limits Acme's right to claim damages.",
        "Termination shall not affect any accrued rights.",
        "Nothing in these terms creates a partnership.",
    ],
)
def test_a_look_alike_is_not(report_of, other):
    assert links(report_of(EXCLUSION, other)) == [[]]


def test_a_saving_reaches_as_far_as_it_says(report_of):
    whole, above = (
        "Nothing in these terms excludes liability for death.",
        "The above limitations do not apply in France.",
    )
    report = report_of(
        "# İlk",
        EXCLUSION,
        *FILLER,
        "# Two",
        EXCLUSION,
        above,
        EXCLUSION,
        whole,
        ("We may ban you.", ("TER", 2, 0.9)),
    )
    assert links(report) == [[whole], [above, whole], [whole], []]


def test_section_numbers_are_followed_both_ways(report_of):
    exception = "Section 3 does not apply to consumers."
    report = report_of(
        *("# 2. Risks", ("Subject to section 12, we owe nothing.", ("LTD", 2, 0.9))),
        *("# 3. More risks", EXCLUSION, "# 12. Your rights", "You keep them.", exception),
        "Section 2 of the Seller Terms does not apply here.",
    )
    assert links(report) == [["12. Your rights\nYou keep them."], [exception]]


def test_a_number_used_twice_is_not_followed(report_of):
    report = report_of(
        "# 3. Risks", EXCLUSION, "# 3. Annex", "Hello.", "# 4. End", "Section 3 does not apply to you."
    )
    assert links(report) == [[]]


def test_a_saving_that_opens_a_list_brings_its_items(report_of):
    report = report_of(EXCLUSION, "Nothing in these terms excludes:", "liability for fraud.", "Goodbye.")
    report.clauses[2].lead_in = (report.clauses[1].start, report.clauses[1].end)
    assert links(report) == [["Nothing in these terms excludes:\nliability for fraud."]]

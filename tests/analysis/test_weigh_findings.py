"""What becomes of a flag in its context. The network's answers are given, so the logic alone is tried."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.analysis.report import Finding, RationaleMatch, Report
from claudette.analysis.weighing import weigh
from claudette.reading import Source, read
from memnet.memory import Memory
from rationales import GROUNDS, Rationale
from rationales.catalogue import BY_CODE, category_of

RISE = "We may raise the fee if taxes rise {PRICE-5 +valid_reason}."
NOTICE = "We will tell you a month before {+notice}."
EXIT = "You may then leave for free {+free_exit}."
ARBITRATION = "All disputes go to an arbitrator {A-2}."
CAP = "We pay ten euros at most {LTD-5}."


def weighed(*paragraphs, memory=None):
    """Each clause carries its labels in braces, in the notation of the labelling guide."""
    report = Report.unjudged("terms", read(Source("terms.md", "\n\n".join(paragraphs).encode())))
    for clause in report.clauses:
        span, by_category = (clause.start, clause.end), {}
        for label in " ".join(re.findall(r"{(.*?)}", clause.text)).split():
            if label in GROUNDS:
                by_category.setdefault(category_of(label), []).append(RationaleMatch(label, "", 0.9, [span]))
            else:
                clause.cues[f"@{BY_CODE[label[1:]]}" if label[0] == "@" else label] = span
        clause.findings = [Finding(c, GROUNDS[own[0].id].level, 0.9, own) for c, own in by_category.items()]
    weigh(report, memory or Memory())
    return report


def every_finding(report):
    return [finding for clause in report.clauses for finding in (*clause.findings, *clause.set_aside)]


def fates(*paragraphs, **options):
    findings = every_finding(weighed(*paragraphs, **options))
    return [
        f.set_aside_because.reason if f.set_aside_because else [s.id for s in f.missing] for f in findings
    ]


def test_a_term_with_all_that_it_needs_is_set_aside_with_the_words_that_did_it():
    report = weighed(f"{RISE} {NOTICE} {EXIT}")
    (finding,) = report.clauses[0].set_aside
    assert report.flagged == []
    assert [report.text[slice(*span)] for span in finding.set_aside_because.spans] == [RISE, NOTICE, EXIT]
    assert [report.text[slice(*span)] for span in finding.qualified_by] == [NOTICE, EXIT]


def test_what_is_given_and_what_is_missing_are_both_listed():
    (finding,) = every_finding(weighed(f"{RISE} {NOTICE}"))
    assert [safeguard.id for safeguard in finding.safeguards] == ["valid_reason", "notice"]
    assert [(each.id, each.text) for each in finding.missing] == [
        ("free_exit", "You may leave without cost.")
    ]


@pytest.mark.parametrize(
    ("paragraphs", "missing"),
    [
        (
            [
                RISE,
                "We warn you before we close an account {+notice @TER}.",
                "You may go {+free_exit @PRICE}.",
            ],
            "notice",
        ),
        ([RISE, "You may go {+free_exit}.", "We may end your account {TER-0}.", NOTICE], "notice"),
        ([RISE, NOTICE, "# Other matters", "You may leave after a rise {+free_exit @PRICE}."], "free_exit"),
        ([RISE, NOTICE, EXIT, "Leaving costs ninety euros {PEN-3}."], "free_exit"),
        ([RISE, NOTICE, EXIT, "We may skip all this {+undercut}."], "undercut"),
        ([RISE, "In Quebec we tell you before {+notice !own}.", EXIT], "notice"),
        (["We may raise the fee unannounced {PRICE-5 PRICE-2 +valid_reason}.", NOTICE, EXIT], "notice"),
    ],
    ids=[
        "other topic",
        "after another term",
        "other section",
        "costly exit",
        "undercut",
        "for others",
        "denied",
    ],
)
def test_a_safeguard_that_is_not_this_terms_clears_nothing(paragraphs, missing):
    assert fates(*paragraphs)[0] == [missing]


def test_a_ground_that_nothing_can_save_stands():
    (fate,) = fates("We raise fees as we like {PRICE-1 +valid_reason +notice +free_exit}.")
    assert fate == ["valid_reason"]


def test_another_term_of_the_kind_keeps_its_own_safeguards():
    fair = "For fraud we may end it after a warning {TER-1 +serious_grounds +notice}."
    assert fates("We may close idle accounts {TER-8}.", fair) == [
        ["serious_grounds", "notice"],
        "safeguarded",
    ]


def test_a_section_that_refers_to_the_term_counts():
    elsewhere = "You may leave for free after any change under section 1 {+free_exit @CH}."
    assert fates("# 1. Fees", RISE, NOTICE, "# 2. Leaving", elsewhere) == ["safeguarded"]


def test_words_that_name_their_own_topic_count_from_anywhere():
    saving = "Consumers may always sue where they live {+home_courts}."
    assert fates("# Courts", "Oslo's courts decide {J-1}.", "# Consumers", saving) == ["safeguarded"]


def test_sentences_after_a_long_list_belong_to_it():
    items = [f"({letter}) you break rule {letter} {{TER-2}};" for letter in "abcde"]
    after = "The breach must be serious {+serious_grounds}. We warn you first {+notice}."
    assert fates("We may end the contract if:", *items, "(f) you leave.", after) == ["safeguarded"]


def test_an_endless_chain_of_lists_is_weighed():
    assert len(fates(*["1. we are not liable for this {LTD-5}:"] * 1500)) >= 1


def test_experts_can_change_what_a_ground_needs():
    lenient = Rationale("PRICE-5", "price_change", 2, "Costs are passed on.", needs=(("notice",),))
    assert fates(RISE, NOTICE, memory=Memory([lenient])) == ["safeguarded"]


def test_a_list_is_one_finding_on_its_lead_in():
    report = weighed(
        "We may end the contract if {TER-3}:", "(a) you cheat {TER-1};", "(b) you do not pay {TER-12}."
    )
    (finding,) = report.clauses[0].findings
    assert (finding.level, [match.id for match in finding.rationales]) == (2, ["TER-1", "TER-12"])
    assert finding.covers == [(item.start, item.end) for item in report.clauses[1:]]
    assert report.flagged == report.clauses[:1]


@pytest.mark.parametrize(("last", "fate"), [("+serious_grounds", "safeguarded"), ("", ["serious_grounds"])])
def test_one_open_ended_item_spoils_a_list_of_good_reasons(last, fate):
    items = ["(a) you cheat {TER-1 +serious_grounds};", f"(b) something else happens {{TER-2 {last}}}."]
    assert fates("After a month's warning we may end the contract if {+notice}:", *items) == [fate]


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["In the US all disputes go to an arbitrator {A-2 !own}.", CAP],
        ["# Terms", "## US {!section} Residents", "### Disputes", ARBITRATION, "## Liability", CAP],
        [
            "# 7. Disputes",
            "This section does not apply in the EU {!section}.",
            ARBITRATION,
            "# 8. Liability",
            CAP,
        ],
        [ARBITRATION, "This does not apply to consumers {!above}.", CAP],
        [
            "# 2. Disputes",
            ARBITRATION,
            "# 6. Liability",
            CAP,
            "# 9. Europe",
            "Sections 2 to 5 do not apply in the EEA {!section}.",
        ],
        ["# Disputes", ARBITRATION, CAP, "# Europe", "Arbitration does not apply in the EU {!section @A}."],
        ["# Regions", "The following is for the US {!section}.", ARBITRATION, "Now for Europe {!eu}.", CAP],
    ],
    ids=["own words", "heading", "opening", "next sentence", "by number", "by topic", "until the EU"],
)
def test_scope_reaches_as_far_as_it_says(paragraphs):
    assert fates(*paragraphs) == ["out_of_scope", ["narrow_loss", "core_liability"]]


def test_a_whole_contract_is_out_of_scope_only_if_no_part_addresses_the_eu():
    only = "These terms are only for businesses {!all}."
    assert fates(only, ARBITRATION) == ["out_of_scope"]
    assert fates(only, ARBITRATION, "Consumers read on {!eu}.") == [["home_courts"]]


def test_a_number_used_twice_is_not_followed():
    exception = "Section 3 does not apply to consumers {!section}."
    assert fates("# 3. Disputes", ARBITRATION, "# 3. Annex", "Hello.", "# 4. End", exception) == [
        ["home_courts"]
    ]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                RISE,
                NOTICE,
                EXIT,
                CAP,
                "# 1. Fees",
                "We may do this:",
                f"(a) {RISE}",
                "Not in the EU {!section}.",
                "Nor this {!above}.",
            ]
        ),
        min_size=1,
        max_size=12,
    )
)
def test_no_flag_is_lost_and_none_is_set_aside_without_words(paragraphs):
    report = weighed(*paragraphs)
    findings = every_finding(report)
    assert sum(len(finding.covers) or 1 for finding in findings) >= sum(
        "PRICE" in p or "LTD" in p for p in paragraphs
    ) - sum(bool(f.covers) for f in findings)
    for finding in findings:
        if because := finding.set_aside_because:
            assert because.spans
            assert because.reason == "out_of_scope" or not finding.missing

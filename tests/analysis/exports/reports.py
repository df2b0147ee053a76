"""A report with all that a finding can carry."""

from claudette.analysis.report import GivenSafeguard, MissingSafeguard, SetAside
from rationales import CATEGORIES, SAFEGUARDS
from tests.support.factories import make_report

RAISE = "We may raise the fee."
NOTICE = "We will tell you a month before."
US_ONLY = "The next sentence applies only to residents of the United States."
ARBITRATE = "All disputes go to binding arbitration."
ITEMS = ["(a) loss of data;", "(b) injury or death."]
FEATURES = "We may add new features."


def checked_report(clauses, name="terms.txt", **fields):
    return make_report(clauses, name, **{"checked": sorted(CATEGORIES), "engine": "test"} | fields)


def span_of(clause):
    return clause.start, clause.end


def safeguard_in(safeguard, clause):
    return GivenSafeguard(safeguard, SAFEGUARDS[safeguard].text, span_of(clause))


def set_aside(clause, reason, by):
    finding = clause.findings.pop()
    finding.set_aside_because = SetAside(reason, [span_of(by)])
    clause.set_aside.append(finding)


def full_report(**fields):
    clauses = [(RAISE, "PRICE-0", 2), NOTICE, US_ONLY, (ARBITRATE, "A-0", 3)]
    clauses += [("We are not liable for:", "LTD-0", 3), *ITEMS, (FEATURES, "CH-0", 2, 0.4)]
    report = checked_report(clauses, **fields)
    price, notice, scope, arbitration, lead_in, *items, _ = report.clauses
    price.findings[0].safeguards = [safeguard_in("notice", notice)]
    price.findings[0].missing = [MissingSafeguard("free_exit", SAFEGUARDS["free_exit"].text)]
    set_aside(arbitration, "out_of_scope", scope)
    lead_in.findings[0].covers = [span_of(item) for item in items]
    lead_in.findings[0].rationales[0].evidence = [(items[1].start + 4, items[1].end - 1)]
    for item in items:
        item.lead_in = span_of(lead_in)
    return report

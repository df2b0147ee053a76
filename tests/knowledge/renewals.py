"""A kind of term that no built-in rationale covers."""

from tests.support.factories import make_document, make_report

TEXT = "The subscription renews and is charged unless the user cancels in time."
EXAMPLES = [
    "Your plan renews each year until you cancel.",
    "Subscriptions renew automatically and your card is charged for the next period.",
    "Unless you cancel before the end of the term, your membership is renewed and billed.",
]
FORM = {
    "category": "+",
    "new_category": "Auto renewal",
    "level": 2,
    "text": TEXT,
    "examples": "\r\n".join(EXAMPLES),
}
KEY = "auto_renewal-1"

RENEWAL = "Your subscription will automatically renew and be charged each month unless you cancel it."
LAW = "These terms are governed by the laws of the State of California."
CLAUSES = ["You must keep your password secret.", RENEWAL, LAW]


def stored_terms(workspace):
    return make_document(workspace, make_report(CLAUSES))

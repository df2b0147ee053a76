"""Drafts rules from an expert's own words. Only those words, the category names and the examples are sent."""

from claudette.documents.configuration import current_draft
from claudette.leases.models import JobFailedError
from claudette.rule_editor.models import Drafting
from rationales.rules.drafting import draft_rules
from rationales.rules.endpoint import Endpoint, EndpointError
from rationales.rules.notation import formula_of


def draft(job: Drafting) -> None:
    if not (endpoint := Endpoint.from_environment()):
        raise JobFailedError("CLAUDETTE_RULES_ENDPOINT is set for the site, but not for the worker.")
    try:
        rules = draft_rules(job.wording, current_draft(job.workspace).nameable(), endpoint.complete)
    except EndpointError as error:
        raise JobFailedError(str(error)) from None
    job.write(candidates=[{"rule": rule.text, "formula": formula_of(rule)} for rule in rules])

"""A kind of term that no built-in rationale covers."""

from tests.support.factories import analyse

TEXT = "The guest may not bring a pet."
EXAMPLES = [
    "Dogs and cats are not allowed in the rooms.",
    "You may not bring pets or other animals into the apartment.",
    "No pets, including dogs, are permitted anywhere in the house.",
]
FORM = {
    "category": "+",
    "new_category": "Pet ban",
    "level": 2,
    "text": TEXT,
    "examples": "\r\n".join(EXAMPLES),
}
KEY = "pet_ban-1"

PETS = "Pets such as dogs and cats are not permitted in the apartment."
LAW = "These terms are governed by the laws of the State of California."


def stored_terms(workspace, *more):
    return analyse(workspace, "\n\n".join(["You must keep your password secret.", PETS, LAW, *more]))

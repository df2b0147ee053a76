"""The law that Claudette knows: categories, rationales, safeguards, legal basis and rules."""

from rationales.catalogue import (
    CATEGORIES,
    FIRST_RELEASE_CATEGORIES,
    GROUNDS,
    GROUPS,
    SAFEGUARDS,
    Category,
    Citation,
    category_named,
)
from rationales.packs import (
    PackError,
    Rationale,
    builtin_rationales,
    builtin_safeguards,
    dump_pack,
    expert_wording,
    parse_pack,
)
from rationales.translations import LANGUAGES, legal_basis

__all__ = [
    "CATEGORIES",
    "FIRST_RELEASE_CATEGORIES",
    "GROUNDS",
    "GROUPS",
    "LANGUAGES",
    "SAFEGUARDS",
    "Category",
    "Citation",
    "PackError",
    "Rationale",
    "builtin_rationales",
    "builtin_safeguards",
    "category_named",
    "dump_pack",
    "expert_wording",
    "legal_basis",
    "parse_pack",
]

"""What legal experts know: categories, rationales, legal basis and rules."""

from rationales.categories import CATEGORIES, DISCLAIMER, LEVEL_NAMES, Category, Citation, category_named
from rationales.experts import expert_wording
from rationales.packs import PackError, Rationale, builtin_rationales, dump_pack, parse_pack

__all__ = [
    "CATEGORIES",
    "DISCLAIMER",
    "LEVEL_NAMES",
    "Category",
    "Citation",
    "PackError",
    "Rationale",
    "builtin_rationales",
    "category_named",
    "dump_pack",
    "expert_wording",
    "parse_pack",
]

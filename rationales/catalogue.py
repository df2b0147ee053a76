"""The built-in categories, grounds, safeguards and law, read from their data files."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

FOLDER = Path(__file__).parent
LEVEL_NAMES = {1: "clearly fair", 2: "potentially unfair", 3: "clearly unfair"}
DISCLAIMER = "Claudette points to clauses worth a closer look. It can be wrong, and it is not legal advice."
GROUPS = {
    "liability": "When things go wrong",
    "changes": "Changes and one-sided powers",
    "ending": "Leaving and renewing",
    "money": "Fees and refunds",
    "disputes": "Disputes",
    "consent": "What you agree to",
    "content": "Your content",
    "own": "Your own categories",
}
# All that CLAUDETTE's experts annotated, and all that reports and judgements of format 1 covered.
FIRST_RELEASE_CATEGORIES = (
    "arbitration",
    "unilateral_change",
    "content_removal",
    "limitation_of_liability",
    "unilateral_termination",
    "jurisdiction",
    "choice_of_law",
    "contract_by_using",
    "privacy_included",
)

# What a category's file says about fixing its terms, in words that each language has its own of.
FIXING_KEYS = ("remedy", "wording", "tells", "adds", "provisos")

UNDERCUT = "undercut"  # the one entry among the safeguards that marks their opposite

Needs = tuple[tuple[str, ...], ...]  # sets of safeguards, any one of which makes a term fair


@dataclass(frozen=True)
class Citation:
    label: str
    url: str
    id: str = ""


@dataclass(frozen=True)
class Safeguard:
    id: str
    text: str
    missing: str  # how its absence reads
    reach: Literal["term", "section", "contract"]
    defeated_by: Sequence[str] = ()  # categories whose finding, there or in the next sentence, empties it


@dataclass(frozen=True)
class Ground:
    """What a category's data file says of one built-in rationale."""

    id: str
    level: int
    text: str
    legal_basis: tuple[Citation, ...]
    needs: Needs
    by_experts: bool = False  # a restatement of a line in the ToS-100 knowledge base, whose number it has
    denies: str = ""  # a safeguard whose absence it states
    fix: Literal["add", "replace", "delete"] = "replace"  # "add" keeps the sentence and adds safeguards
    gives: tuple[str, ...] = ()  # the safeguards that "add" adds
    remedy: str = ""
    wording: str = ""  # a fair term of this kind, with placeholders for the parties


@dataclass(frozen=True)
class Category:
    id: str
    code: str  # its name in the corpora and labels, and the prefix of its grounds' ids
    name: str
    description: str = ""
    levels: dict[int, str] = field(default_factory=dict, hash=False)
    legal_basis: tuple[Citation, ...] = ()  # for the rationales that cite none of their own
    group: str = "own"
    grounds: tuple[Ground, ...] = ()  # the first is true of every term of this kind
    needs: Needs = ()
    eased_by: tuple[str, ...] = ()  # safeguards worth showing that are never enough
    part_of: str = ""  # a wider category, whose safeguards also serve this one
    other_names: Sequence[str] = field(default=(), hash=False)  # what people call it, for hints about rules
    fixing: dict[str, Any] = field(default_factory=dict, hash=False, repr=False)  # its FIXING_KEYS


def gettext_noop(message: str) -> str:
    """Marks an error for the site's catalogues, which translate it when it is shown."""
    return message


def read_table(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


LAW = {
    key: Citation(label, f"https://eur-lex.europa.eu/legal-content/EN/TXT/?uri=CELEX:{celex}", key)
    for key, (label, celex) in read_table(FOLDER / "law.toml").items()
}
SAFEGUARDS = {key: Safeguard(key, **table) for key, table in read_table(FOLDER / "safeguards.toml").items()}


def _category(path: Path) -> Category:
    table = read_table(path)

    def terms(own: dict[str, Any]) -> dict[str, Any]:
        """Takes out `basis` and `needs`, which a ground inherits from its category."""
        basis, needs = own.pop("basis", table["basis"]), own.pop("needs", table.get("needs", ()))
        return own | {"legal_basis": tuple(LAW[key] for key in basis), "needs": tuple(map(tuple, needs))}

    fixing = {key: table.pop(key) for key in FIXING_KEYS if key in table}
    inherited = {"fix": table.pop("fix"), "remedy": fixing["remedy"], "wording": fixing["wording"]}

    def ground(key: str, own: dict[str, Any]) -> Ground:
        gives = tuple(own.pop("gives", table.get("needs", [()])[0]))
        return Ground(key, gives=gives, **terms(inherited | own))

    grounds = tuple(ground(key, own) for key, own in table.pop("grounds").items())
    given = {int(level): text for level, text in table.get("levels", {}).items()}
    levels = given or {ground.level: ground.text for ground in reversed(grounds)}
    parsed = {"levels": dict(sorted(levels.items())), "eased_by": tuple(table.get("eased_by", ()))}
    return Category(path.stem, grounds=grounds, fixing=fixing, **terms(table | parsed))


CATEGORIES = {
    category.id: category
    for category in sorted(
        map(_category, FOLDER.glob("categories/*.toml")),
        key=lambda category: (list(GROUPS).index(category.group), category.name),
    )
}
BY_CODE = {category.code: category.id for category in CATEGORIES.values()}
GROUNDS = {ground.id: ground for category in CATEGORIES.values() for ground in category.grounds}


def category_of(ground_id: str) -> str:
    return BY_CODE[ground_id.partition("-")[0]]


def is_general(rationale_id: str, category_id: str) -> bool:
    """Whether this is the ground that is true of every term of the category."""
    return any(ground.id == rationale_id for ground in category_named(category_id).grounds[:1])


def category_named(category_id: str) -> Category:
    """A built-in category, or the bare one that a user's rationale names."""
    name = category_id.replace("_", " ").capitalize()
    return CATEGORIES.get(category_id) or Category(category_id, category_id, name)

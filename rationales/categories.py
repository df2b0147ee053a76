"""The nine kinds of unfair clause, their levels and the law behind them."""

from dataclasses import dataclass, field

LEVEL_NAMES = {1: "clearly fair", 2: "potentially unfair", 3: "clearly unfair"}
DISCLAIMER = "Claudette points to clauses worth a closer look. It can be wrong, and it is not legal advice."


@dataclass(frozen=True)
class Citation:
    label: str
    url: str


@dataclass(frozen=True)
class Category:
    id: str
    code: str  # its name in the corpora, and the prefix of its rationales' ids
    name: str
    description: str = ""
    levels: dict[int, str] = field(default_factory=dict, hash=False)
    legal_basis: tuple[Citation, ...] = ()


def _cite(label: str, celex: str) -> Citation:
    return Citation(label, f"https://eur-lex.europa.eu/legal-content/EN/TXT/?uri=CELEX:{celex}")


def _annex(*points: str) -> Citation:
    listed = " and ".join(f"({point})" for point in points)
    return _cite(f"Directive 93/13/EEC, Annex, point 1{listed}", "31993L0013")


_BUILT_IN = (
    Category(
        "arbitration",
        "A",
        "Arbitration",
        "Disputes go to a private arbitrator in place of a court.",
        {
            1: "Arbitration is fully optional.",
            2: "Arbitration is not fully optional.",
            3: "Arbitration takes place abroad, or is decided on discretion and not on law.",
        },
        (_annex("q"),),
    ),
    Category(
        "unilateral_change",
        "CH",
        "Unilateral change",
        "The provider may change the terms or the service on its own.",
        {2: "Any right to change the terms or the service alone."},
        (
            _annex("j", "k"),
            _cite("RWE Vertrieb, C-92/11", "62011CJ0092"),
            _cite("Digital Services Act, Article 14(2)", "32022R2065"),
        ),
    ),
    Category(
        "content_removal",
        "CR",
        "Content removal",
        "The provider may delete or alter what the user has posted or stored.",
        {
            2: "Content may be removed on stated grounds.",
            3: "Content may be removed at full discretion, without notice or with no way to retrieve it.",
        },
        (
            _cite("Directive 93/13/EEC, Article 3(1)", "31993L0013"),
            _cite("Digital Services Act, Articles 14 and 17", "32022R2065"),
        ),
    ),
    Category(
        "limitation_of_liability",
        "LTD",
        "Limitation of liability",
        "The provider excludes or caps what it owes for harm it causes.",
        {
            1: "The provider affirms its liability.",
            2: "Liability is excluded broadly or in blanket terms.",
            3: "Liability is excluded for injury, intent or gross negligence.",
        },
        (_annex("a", "b"),),
    ),
    Category(
        "unilateral_termination",
        "TER",
        "Unilateral termination",
        "The provider may suspend or end the contract or the account on its own.",
        {
            2: "The provider may terminate on stated grounds.",
            3: "The provider may terminate for any reason, or without notice.",
        },
        (_annex("f", "g"),),
    ),
    Category(
        "jurisdiction",
        "J",
        "Jurisdiction",
        "The terms decide which courts hear a dispute.",
        {1: "The courts where the consumer lives.", 3: "Courts anywhere else."},
        (
            _annex("q"),
            _cite("Regulation 1215/2012, Articles 17 to 19", "32012R1215"),
            _cite("Océano Grupo, C-240/98", "61998CJ0240"),
        ),
    ),
    Category(
        "choice_of_law",
        "LAW",
        "Choice of law",
        "The terms decide which country's law governs the contract.",
        {1: "The law of the place where the consumer lives.", 2: "Any other law."},
        (
            _cite("Regulation 593/2008, Article 6(2)", "32008R0593"),
            _cite("VKI v Amazon, C-191/15", "62015CJ0191"),
        ),
    ),
    Category(
        "contract_by_using",
        "USE",
        "Contract by using",
        "Using the service is treated as agreeing to the terms.",
        {2: "The user is bound merely by using the service."},
        (_annex("i"),),
    ),
    Category(
        "privacy_included",
        "PINC",
        "Privacy included",
        "Consent to the use of personal data is folded into the terms.",
        {2: "Accepting the terms or using the service counts as accepting the privacy policy."},
        (_cite("GDPR, Articles 4(11) and 7(2) (our own mapping)", "32016R0679"),),
    ),
)
CATEGORIES = {category.id: category for category in _BUILT_IN}


def category_named(category_id: str) -> Category:
    """A built-in category, or the bare one that a user's rationale names."""
    name = category_id.replace("_", " ").capitalize()
    return CATEGORIES.get(category_id) or Category(category_id, category_id, name)

"""Cuts a clause down to its gist, which keeps its labels.

In the corpora unfair clauses are long and short ones are fair, so a network trained on them alone lets a
plainly worded term through.
"""

import random
import re
from dataclasses import replace

from memnet.corpora import Example

LONGEST_GIST = 26  # words

_ASIDE = re.compile(
    r"\([^()]*\)|, (?:including|except|whether|to the|subject to)\b[^,]*,"
    r"| (?:arising|relating|that) (?:out of|from|to|under|cannot)\b[^;]*?(?= (?:will|shall|must) be )",
    re.I,
)
_PREAMBLE = re.compile(
    r"^(?:(?:to the|if|in|except|unless|notwithstanding|subject|without|however|further\w*|also|for|as)\b"
    r".*?, (?=(?:we|x|you|your|th\w+|any|all)\b))?(?:(?:you|the parties)\b[^,]{0,40}?agrees? that )?",
    re.I,
)
_TAIL = re.compile(
    r"[,;:]?(?: and| or)? (?:including|arising|resulting|whether|even if|if|unless|except|which"
    r"|without regard|regardless|in accordance with (?!the law)|and (?:you|we|x|that))\b.*|;.*",
    re.I,
)
_SERIES = re.compile(r"\b(?:[\w-]+, )+[\w-]+,? (?:and/or|or|and) [\w-]+")
# A gist must still say what made its clause unfair.
_PROVIDER_CAN = r"\b(?:we|x|company)\b.*\b(?:may|can|right to)\b.*"
_TELLTALES = {
    category: re.compile(pattern, re.I)
    for category, pattern in {
        "arbitration": r"(?:resolv|settl|submit|decid|determin|refer).*arbitrat|agree to arbitrate",
        "unilateral_change": rf"{_PROVIDER_CAN}(?:chang|modif|amend|revis|updat|alter|discontinu)\w* .*\w",
        "content_removal": rf"{_PROVIDER_CAN}(?:remov|delet).*(?:content|material|submi|post|review|data)",
        "limitation_of_liability": r"not?\b.*(?:liab|responsib).* for \w+ \w|liability.*(?:exceed|limited)",
        "unilateral_termination": r"(?:may|can|right to|will be)\b.*(?:terminat|suspend|cancel|disabl)",
        "jurisdiction": r"courts?\b.* (?:of|in) \w|jurisdiction of .*courts",
        "choice_of_law": r"govern.*\blaws?\b|\blaws?\b.*govern",
        "contract_by_using": r"\b(?:us(?:e|ing)|access).*(?:agree|accept|consent|bound)",
    }.items()
}


def gist(example: Example, chance: random.Random) -> Example | None:
    text = _PREAMBLE.sub("", " ".join(_ASIDE.sub(" ", example.text).split()), count=1)
    text = _SERIES.sub(lambda series: chance.choice(re.split(r",? (?:and/or|or|and) |, ", series[0])), text)
    text = _TAIL.sub("", text).rstrip(" .,;:") + "."
    if not 5 <= len(text.split()) <= min(LONGEST_GIST, len(example.text.split()) - 3):
        return None
    said = {category for category, telltale in _TELLTALES.items() if telltale.search(text)}
    # A fair clause may have been fair for a limit that was cut.
    if (example.unfair and not said) or not said <= example.labels.keys():
        return None
    # The grounds went with the tail, so the links and levels no longer hold.
    labels = {category: truth for category, truth in example.labels.items() if category in said}
    unknown = example.unknown | (example.labels.keys() - said)
    return replace(example, text=text, labels=labels, links={}, levels={}, unknown=unknown)

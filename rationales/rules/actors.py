"""Who acts in an English clause: whom it gives a right or a power.

Doubt counts as the provider acting, so that "only the user acts" does not clear a clause by mistake.
"""

import re
from typing import Literal

_USER = r"(?:you|(?:the |a |each |any )?(?:user|customer|member|subscriber|consumer|player)s?)"
_POWER = r"""(?:terminat|suspen|cancel|clos|delet|remov|disabl|block|chang|modif|amend|discontinu
    |restrict|revok|ban)"""
_RIGHT = re.compile(
    rf"""\b(?:
        (?:may|can|could|might)\b(?!['’]t|\ not\b|\ no\ longer\b)
      | (?:reserves?|retains?|ha(?:s|ve))\ (?:the|a)\ (?:\w+\ ){{0,2}}(?:right|option|discretion)\b
      | (?:is|are|be)\ (?:\w+\ )?(?:entitled|free|allowed|permitted|able)\ to\b
      | (?P<certain>(?:will|shall|results?\ in|leads?\ to|grounds\ for)\ (?:\w+\ ){{0,2}}{_POWER})
      | we\ {_POWER}
    )""",
    re.VERBOSE,
)
_USER_BEFORE = re.compile(rf"\b{_USER}(?: (?:also|always|then|will|shall|still|too))*(?:, [^,]{{1,60}},)? $")
_BOTH = re.compile(
    r"\b(?:either|each|both) (?:part(?:y|ies)|of us|you)\b"
    r"|\byou (?:or|and)(?:/or)? \w+(?: \w+)? (?:may|can)\b"
    r"|\w or you (?:may|can)\b|\b(?:or|and) you (?:each|both) |\bby you or\b|\bor by you\b"
)
_BY_USER = re.compile(rf" be \w+(?: \w+){{0,4}} by {_USER}\b")


def actors(text: str) -> set[Literal["provider", "user"]]:
    text = " ".join(text.lower().split())
    found: set[Literal["provider", "user"]] = set()
    for right in _RIGHT.finditer(text):
        if _BY_USER.match(text, right.end()):
            found.add("user")
        elif not _USER_BEFORE.search(text, max(0, right.start() - 100), right.start()):
            found.add("provider")
        elif text.startswith((" be ", " lose "), right.end()) or (right["certain"] and " be " in right[0]):
            found.add("provider")  # "you may be banned"
        elif not right["certain"]:
            found.add("user")
    return {"provider", "user"} if found and _BOTH.search(text) else found

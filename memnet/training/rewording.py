"""Says a clause again as other drafters would, which keeps its labels.

Nearly all the labelled contracts are American platforms'. European firms write of "the Member" and "French
law", and newer contracts use plainer verbs.
"""

import random
import re

# Each pattern is replaced throughout a clause, or left alone, at random.
_SYNONYMS = {
    r"\breserves? the right to\b": ("may", "can", "shall be entitled to"),
    r"(?<=\bwe )may\b": ("can", "are entitled to"),
    r"\bterminate(?= (?:your|any|the|an|a) (?:\w+ )?accounts?\b)": ("close", "shut down", "deactivate"),
    r"\bterminate(?= (?:this|these|your|the)\b)": ("end", "cancel", "revoke", "withdraw"),
    r"\bsuspend\b": ("block", "freeze", "pause"),
    r"\b(?:modify|change|amend|revise)(?= (?:this|these|the|our)\b)": ("vary", "alter", "adapt", "amend"),
    r"\bremove\b": ("take down", "delete", "erase"),
    r"\b(?:shall|will) not be (?:liable|responsible)\b": (
        "cannot be held responsible",
        "can in no case be held liable",
        "will accept no liability",
        "shall bear no responsibility",
    ),
    r"\bgoverned by\b(?! and)|\bgoverned by and construed in accordance with\b": ("subject to", "ruled by"),
    r"\bthe laws? of (?:the state of )?(?:california|new york|delaware|washington|england(?: and wales)?)": (
        "french law",
        "german law",
        "dutch law",
        "the laws of singapore",
        "swiss law",
    ),
    r"\bthe (?:state (?:and|or) federal|federal (?:and|or) state) courts\b": (
        "the competent courts",
        "the commercial court",
    ),
    r"\b(?:at|in) (?:our|its) sole discretion\b": ("as it sees fit", "if it so decides"),
    r"\bthese terms\b(?! (?:of|and))": ("the present conditions", "these gtc", "the general conditions"),
}
_CONSUMERS = ("the user", "the member", "the customer", "the client", "the cardholder", "the patient")
_YOU_BEFORE_A_MODAL = re.compile(r"\byou(?= (?:may|can|must|shall|will)\b)", re.I)


def reworded(text: str, chance: random.Random) -> str:
    for pattern, others in _SYNONYMS.items():
        if chance.random() < 0.6:
            text = re.sub(pattern, chance.choice(others), text, flags=re.I)
    if chance.random() < 0.3:
        consumer = chance.choice(_CONSUMERS)
        text = re.sub(r"\byour\b", f"{consumer}'s", _YOU_BEFORE_A_MODAL.sub(consumer, text), flags=re.I)
    return text

"""Says a clause again as other drafters would, which keeps its labels.

Nearly all the labelled contracts are American platforms'. European firms write of "the Member" and "French
law", and newer contracts use plainer verbs.
"""

import random
import re

from memnet.training.native_drafting import NATIVE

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
    r"\bat any time\b": ("whenever it wishes", "at any moment", "at will", "unilaterally"),
    r"\bwithout (?:prior )?notice\b": ("without warning", "without telling you", "without notifying you"),
    r"\bliable(?= (?:to you )?for\b)": ("answerable", "accountable", "held to account"),
    r"^(?:we are|x +is) not (?:liable|responsible)\b": (
        "you will not hold us liable",
        "you waive all claims against us",
        "we disclaim all responsibility",
    ),
    r"\bconstitutes\b": ("implies", "signifies", "counts as", "is taken as"),
    r"\bdamages\b": ("losses", "harm", "injuries", "costs"),
    r"\b(?:resolved|settled|decided)\b.{0,30}? (?:by|through|in)\b[\w ,]{0,40}? arbitration\b": (
        "referred to an arbitrator",
        "decided by an arbitral tribunal",
        "determined by arbitration",
        "submitted to a panel of arbitrators",
    ),
    r"\b(?:resolve|submit) (?P<what>[\w ]+?) (?:by|through|to|in)\b[\w ,]{0,40}? arbitration": (
        r"arbitrate \g<what>",
    ),
    r"^.{0,70}\b(?:governed|ruled) by\b.{0,50}? the laws? of\b": (
        "the applicable law is the law of",
        "the contract falls under the law of",
        "the governing law shall be that of",
    ),
    r"^.{0,90}\b(?:jurisdiction of|brought|litigated)\b.{0,50}? courts? (?:located |sitting )?(?:of|in)\b": (
        "the sole place of jurisdiction is",
        "you can only sue us in",
        "all lawsuits shall be filed in",
        "the venue for all disputes is",
    ),
}
# Other sectors' words for the same things.
_OBJECTS = {
    r"\baccount\b": "membership card policy subscription loan plan wallet enrolment treatment booking",
    r"\b(?:user )?content\b": "comments reviews records files data messages photos documents listings",
    r"\b(?:services?|website|site)\b": "programme portal app facility platform cover",
    r"(?<=modify |change |revise )(?:these|the|our) terms\b": "rates charges premiums tariffs limits",
}
_TRADES = (
    "bank company provider issuer insurer operator lender broker club carrier hospital school seller "
    "publisher exchange administrator laboratory supplier firm practice retailer organiser fund"
)
PROVIDERS = tuple(f"the {trade}" for trade in _TRADES.split())
_PROVIDER_BEFORE_A_VERB = re.compile(
    r"(?<!the )\b(?:we|x) +"
    r"(?:(?P<same>may|can|cannot|shall|will|is|reserves|has)|(?P<verb>are|reserve|have))\b",
    re.I,
)
_SINGULAR = {"are": "is", "reserve": "reserves", "have": "has"}
_ACTIVE = re.compile(
    r"^(?:we|x) +(may|can) (\w+?)e? (your \w+|any \w+|these terms)(?= at| for| without|\.)", re.I
)
_CONSUMERS = ("the user", "the member", "the customer", "the client", "the cardholder", "the patient")
_YOU_BEFORE_A_MODAL = re.compile(r"\byou(?= (?:may|can|must|shall|will)\b)", re.I)


def reworded(text: str, language: str, chance: random.Random) -> str:
    for pattern, others in (_SYNONYMS if language == "en" else NATIVE[language].synonyms).items():
        if chance.random() < 0.6:
            text = re.sub(pattern, chance.choice(others), text, flags=re.I)
    return _in_another_sector(text, chance) if language == "en" else text


def _in_another_sector(text: str, chance: random.Random) -> str:
    for pattern, others in _OBJECTS.items():
        if chance.random() < 0.4:
            text = re.sub(pattern, chance.choice(others.split()), text, flags=re.I)
    if chance.random() < 0.25:
        text = _ACTIVE.sub(r"\3 \1 be \2ed", text)
    if chance.random() < 0.5:
        provider = chance.choice(PROVIDERS)
        text = _PROVIDER_BEFORE_A_VERB.sub(
            lambda said: f"{provider} {said['same'] or _SINGULAR[said['verb'].lower()]}", text
        )
    if chance.random() < 0.3:
        consumer = chance.choice(_CONSUMERS)
        text = re.sub(r"\byour\b", f"{consumer}'s", _YOU_BEFORE_A_MODAL.sub(consumer, text), flags=re.I)
    return text

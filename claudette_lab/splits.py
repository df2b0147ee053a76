"""The split by company that shipped models keep to, in every corpus and language."""

import re
from typing import Literal

Split = Literal["train", "dev", "test"]

_TEST = "academia amazon duolingo ebay evernote linkedin netflix snap twitter uber"
_DEV = "airbnb crowdtangle fitbit headspace lindenlab nintendo oculus supercell tripadvisor vimeo"
# Outside platforms: the companies of data/tests, and some more for choices.
_TEST += (
    " hsbc energia deutschebahn ikea fedex sonicnet toyota financialtimes coursera worldmarket bolt kivra"
    " jacksfilms starbucks jottacloud boulanger tapair dott shiply infoclases vidaxl casius tweakers pocket"
    " rnters zaask custojusto discord soundcloud bluesky bbc glassdoor overleaf palia honkai bumble"
)
_DEV += " windstream instacart epassi qobuz finnair kaporal tiertos trabeja sailsquare avocadostore"


def split_of(document: str) -> Split:
    """Corpora spell companies differently and add prefixes, so names are matched loosely."""
    name = re.sub(r"[^a-z]", "", document.lower())
    if any(company in name for company in _TEST.split()):
        return "test"
    return "dev" if any(company in name for company in _DEV.split()) else "train"

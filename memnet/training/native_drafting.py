"""How German, Italian and Polish firms draft, for twins in those languages.

The labelled contracts are mostly translated from English, and keep its turns of phrase.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Drafting:
    synonyms: dict[str, tuple[str, ...]]
    rights: dict[str, tuple[str, ...]]  # how the provider claims a right, and how the user would be given it
    provider_again: re.Pattern[str]  # where such a clause turns to grounds or consequences
    providers: tuple[str, ...]


NATIVE = {
    "de": Drafting(
        synonyms={
            r"\bwir behalten uns (?:das recht )?vor\b": (
                "wir sind berechtigt",
                "der Anbieter ist berechtigt",
            ),
            r"\bbehält sich (?:das recht )?vor\b": ("ist berechtigt", "hat das Recht"),
            r"\bwir können\b": ("wir dürfen", "der Anbieter kann", "der Betreiber darf"),
            r"\bzu ändern\b": ("anzupassen", "abzuändern", "neu zu fassen"),
            r"\bzu beenden\b": ("zu kündigen", "aufzulösen"),
            r"\bauszusetzen\b": ("zu sperren",),
            r"\bist nicht (?:verantwortlich|haftbar)\b": ("haftet nicht", "steht nicht ein"),
            r"\bkeine verantwortung\b": ("keine Haftung", "keinerlei Haftung"),
            r"\b(?:dem recht|den gesetzen) (?:des \w*staates|von) [\w ]+?(?=[,.]| und| ohne| unter)": (
                "österreichischem Recht",
                "ausschließlich deutschem Recht",
                "dem Recht der Schweiz",
            ),
            r"^.{0,60}\bunterlieg(?:en|t) (?:dem|den) (?:recht|gesetzen)\b": (
                "Es gilt das Recht",
                "Anwendbar ist allein das Recht",
            ),
            r"^.{0,160}\b(?:gerichtsbarkeit|zuständigkeit) der \w*gerichte (?:in|von)\b": (
                "Gerichtsstand ist",
                "Für alle Streitigkeiten zuständig ist das Gericht in",
            ),
        },
        rights={
            r"wir (?:können|dürfen)": ("Sie können", "Du kannst", "Der Nutzer kann"),
            r"x +kann": ("Sie können", "Der Kunde kann"),
            r"(?:wir behalten uns|x +behält sich) (?:das recht )?vor": ("Sie haben das Recht",),
        },
        provider_again=re.compile(r"[,;(]? (?:wenn|falls|sofern)\b.*", re.I),
        providers=("die Bank", "der Anbieter", "der Betreiber", "die Gesellschaft", "der Verkäufer"),
    ),
    "it": Drafting(
        synonyms={
            r"\bci riserviamo il diritto di\b": (
                "possiamo",
                "la Società ha facoltà di",
                "il Fornitore potrà",
            ),
            r"\bsi riserva il diritto di\b": ("ha facoltà di", "può", "potrà"),
            r"\bmodificare\b": ("variare", "aggiornare"),
            r"\b(?:terminare|interrompere)\b": ("risolvere", "chiudere", "disattivare"),
            r"\bnon (?:è|sarà|potrà essere ritenut[ao]) responsabile\b": ("non risponde", "non risponderà"),
            r"\bnon (?:siamo|saremo) responsabili\b": ("non rispondiamo", "la Società non risponde"),
            r"\bdalle leggi (?:dell[oa] |del |di )(?:stato d\w+ )?\w+": (
                "dalla legge italiana",
                "dal diritto svizzero",
            ),
            r"\bdei tribunali\b.{0,40}? (?:di|a|della|del)\b": ("del Foro di",),
            r"^.{0,160}\b(?:giurisdizione|competenza)\b.{0,30}? dei tribunali\b.{0,40}? (?:di|a)\b": (
                "Il foro competente è quello di",
                "Sarà esclusivamente competente il Tribunale di",
            ),
        },
        rights={
            r"possiamo|potremo|x +(?:può|potrà)|(?:ci riserviamo|x +si riserva) il diritto di": (
                "Puoi",
                "L'utente può",
                "Il cliente ha il diritto di",
            ),
        },
        provider_again=re.compile(
            r"[,;(]? (?:se|qualora|che|in caso|senza|a (?:nostra|sua|propria))\b.*", re.I
        ),
        providers=("la Banca", "la Società", "il Fornitore", "il Gestore", "il Venditore"),
    ),
    "pl": Drafting(
        synonyms={
            r"\bzastrzegamy sobie prawo\b": ("mamy prawo", "Usługodawca ma prawo"),
            r"\bzastrzega sobie prawo\b": ("ma prawo", "ma możliwość"),
            r"\bmożemy\b": ("Usługodawca może", "Operator może"),
            r"\bw dowolnym momencie\b": ("w każdym czasie", "w każdej chwili"),
            r"\bnie ponosi (?:żadnej )?odpowiedzialności\b": ("nie odpowiada",),
            r"\bnie ponosimy (?:żadnej )?odpowiedzialności\b": (
                "nie odpowiadamy",
                "Usługodawca nie odpowiada",
            ),
            r"\b(?:przepisom|prawu) (?:prawa )?(?:stanu|prowincji) \w+(?: jork)?": (
                "prawu polskiemu",
                "prawu czeskiemu",
            ),
            r"\bsądów (?:\w+ ){0,4}w [\w ]+": ("sądu właściwego dla siedziby Usługodawcy",),
            r"^.{0,160}\b(?:jurysdykcji|właściwości) sądów (?:\w+ ){0,4}w\b": (
                "Spory będzie rozstrzygał sąd w",
                "Sądem właściwym jest sąd w",
            ),
        },
        rights={
            r"możemy|(?:firma )?x +może": ("Możesz", "Użytkownik może", "Klient może"),
            r"(?:zastrzegamy|(?:firma )?x +zastrzega) sobie prawo": ("Masz prawo", "Użytkownik ma prawo"),
        },
        provider_again=re.compile(r"[,;(]? (?:jeśli|jeżeli|któr\w+|w przypadku|w tym|bez|według)\b.*", re.I),
        providers=("Bank", "Usługodawca", "Operator", "Spółka", "Sprzedawca"),
    ),
}

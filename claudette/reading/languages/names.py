"""What messages call a language, whether or not it is read."""

from collections.abc import Iterable

from claudette.translation import gettext_noop

_OTHER = gettext_noop("another language")
_NAMES = {
    "ar": gettext_noop("Arabic"),
    "bg": gettext_noop("Bulgarian"),
    "ca": gettext_noop("Catalan"),
    "cs": gettext_noop("Czech"),
    "da": gettext_noop("Danish"),
    "de": gettext_noop("German"),
    "el": gettext_noop("Greek"),
    "en": gettext_noop("English"),
    "es": gettext_noop("Spanish"),
    "et": gettext_noop("Estonian"),
    "fi": gettext_noop("Finnish"),
    "fr": gettext_noop("French"),
    "ga": gettext_noop("Irish"),
    "he": gettext_noop("Hebrew"),
    "hi": gettext_noop("Hindi"),
    "hr": gettext_noop("Croatian"),
    "hu": gettext_noop("Hungarian"),
    "id": gettext_noop("Indonesian"),
    "is": gettext_noop("Icelandic"),
    "it": gettext_noop("Italian"),
    "ja": gettext_noop("Japanese"),
    "ko": gettext_noop("Korean"),
    "la": gettext_noop("Latin"),
    "lt": gettext_noop("Lithuanian"),
    "lv": gettext_noop("Latvian"),
    "mt": gettext_noop("Maltese"),
    "nl": gettext_noop("Dutch"),
    "no": gettext_noop("Norwegian"),
    "pl": gettext_noop("Polish"),
    "pt": gettext_noop("Portuguese"),
    "ro": gettext_noop("Romanian"),
    "ru": gettext_noop("Russian"),
    "sk": gettext_noop("Slovak"),
    "sl": gettext_noop("Slovenian"),
    "sr": gettext_noop("Serbian"),
    "sv": gettext_noop("Swedish"),
    "th": gettext_noop("Thai"),
    "tr": gettext_noop("Turkish"),
    "uk": gettext_noop("Ukrainian"),
    "vi": gettext_noop("Vietnamese"),
    "zh": gettext_noop("Chinese"),
}


def names_of(codes: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(_NAMES.get(code, _OTHER) for code in codes))

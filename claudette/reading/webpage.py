"""A whole web page, saved as HTML or MHTML."""

import email
import email.policy
import re
from typing import cast

from selectolax.lexbor import LexborHTMLParser, LexborNode

from claudette.reading.characters import clean, decode
from claudette.reading.chrome import without_chrome
from claudette.reading.document import DamagedError, Extraction, ReadError
from claudette.reading.html import flatten, parse
from claudette.reading.languages import ANY
from claudette.reading.page_data import embedded_terms
from claudette.reading.subjects import count_subjects
from claudette.translation import gettext_noop

_ADVICE = gettext_noop(
    "Open the terms in your browser, then copy their text or print them to PDF, and use that."
)
_FROM_DATA = gettext_noop(
    "The page shows its text only through scripts, so the terms were read from the data embedded in it."
)
_CUT_SHORT = gettext_noop("The page's HTML stops short, so its end may be missing. Save it again.")
_EMBEDS = gettext_noop("The page embeds another document, which was not read.")
_LOADS_LATER = gettext_noop("Some collapsed sections load their text only when opened.")
_BOT_WALL = re.compile(
    r"captcha/|captcha-delivery|cf-chl|cf_chl|just a moment|attention required|access denied|_incapsula_"
    r"|are you a (?:ro)?bot|(?:you are|you're) (?:a )?human|checking your browser|unusual traffic|px-captcha",
    re.I,
)
_ASKS_FOR_SCRIPTS = re.compile(r"javascript|loading", re.I)
_LEGAL_PATH = re.compile(rf"{ANY.legal_paths}|termly|\.pdf$", re.I)
_MANY_SUBJECTS = 6
_THIN_PAGE = 1500  # characters


def read_page(markup: str) -> Extraction:
    tree = parse(markup)
    page = flatten(tree)
    extraction = page.extraction(without_chrome(page))
    text = extraction.text
    if (subjects := count_subjects(text, _MANY_SUBJECTS)) < _MANY_SUBJECTS:
        embedded = Extraction(embedded_terms(tree), remarks=[_FROM_DATA])
        if len(embedded.text) > len(text) and count_subjects(embedded.text, _MANY_SUBJECTS) > max(
            subjects, 1
        ):
            return embedded
    if len(text) < _THIN_PAGE and subjects < 3 and not any(p.picture for p in extraction.paragraphs):
        _refuse_stand_in(tree, markup, text)
    if _is_cut_short(markup):
        extraction.notices.append(_CUT_SHORT)
    if any(_LEGAL_PATH.search(_path_of(frame)) for frame in tree.css("iframe:not([srcdoc]), embed, object")):
        extraction.notices.append(f"{_EMBEDS} {_ADVICE}")
    if _has_empty_sections(tree, text):
        extraction.notices.append(f"{_LOADS_LATER} {_ADVICE}")
    return extraction


def read_archive(data: bytes) -> Extraction:
    """MHTML holds the page, then its frames."""
    archive = email.message_from_bytes(data, policy=email.policy.default)
    pages = [part for part in archive.walk() if part.get_content_type() == "text/html"]
    if not pages or archive.defects:
        raise DamagedError(gettext_noop("web archive"))
    readable, refusals = [], []
    for part in pages:
        try:
            markup = decode(cast(bytes, part.get_payload(decode=True)), part.get_content_charset())
            readable.append(read_page(markup))
        except ReadError as refusal:
            refusals.append(refusal)
    if not readable:
        raise refusals[0]
    kept = [page for page in readable if count_subjects(page.text, 2) == 2] or readable[:1]
    return Extraction(
        [p for page in kept for p in page.paragraphs],
        kept[0].notices,
        [r for page in kept for r in page.remarks],
    )


def _refuse_stand_in(tree: LexborHTMLParser, markup: str, text: str) -> None:
    """Raises when a page with next to no text shows why it has none."""
    is_bare = len(text) < 200 and not count_subjects(text, 1)
    if _BOT_WALL.search(markup):
        code = "bot_wall"
        cause = gettext_noop("This is a bot check that the site showed in place of the page.")
    elif is_bare and tree.css_first("iframe[src], frame, embed, object, meta[http-equiv=refresh i]"):
        code, cause = "empty", gettext_noop("This page only embeds or redirects to another.")
    elif tree.css_first("script, noscript") and (is_bare or _ASKS_FOR_SCRIPTS.search(text)):
        code, cause = "needs_javascript", gettext_noop("This page needs JavaScript to show its text.")
    else:
        return
    raise ReadError(code, f"{cause} {_ADVICE}")


def _path_of(frame: LexborNode) -> str:
    return (frame.attrs.get("src") or frame.attrs.get("data") or "").partition("?")[0]


def _has_empty_sections(tree: LexborHTMLParser, text: str) -> bool:
    toggles = tree.css(":is(h2, h3, h4) > [aria-expanded=false][aria-controls]")[:100]
    panels = {node.id: node for node in tree.css("[id]")} if toggles else {}
    kept = (toggle for toggle in toggles if clean(toggle.text()) in text)
    shown = (panels.get(toggle.attrs.get("aria-controls")) for toggle in kept)
    return any(panel and not panel.text().strip() and not panel.css_first("template") for panel in shown)


def _is_cut_short(markup: str) -> bool:
    """HTML may leave out </body> and </p>, but never </div>, and it never ends inside a sentence."""
    if not re.search(r"<body", markup, re.I) or re.search(r"</(?:body|html)", markup, re.I):
        return False
    return markup.count("<div") > markup.count("</div") or markup.rstrip()[-1] not in ">.!?"

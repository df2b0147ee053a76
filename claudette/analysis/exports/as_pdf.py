"""A typeset report to send to a client."""

import io
from collections.abc import Iterable, Iterator
from functools import cache, partial
from html import escape
from importlib.resources import files
from typing import Any

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    CondPageBreak,
    Flowable,
    HRFlowable,
    PageBreak,
    Paragraph,
    SimpleDocTemplate,
    Table,
)

from claudette.analysis.exports.account import INK, TINT, Account, Options, disclaimer, names
from claudette.analysis.exports.characters import printable
from claudette.analysis.exports.presenting import ShownFinding

NAVY, SOFT, LINE = "#1f2a44", "#5b6370", "#dcdfe5"
MARGIN = 62
WIDTH = A4[0] - 2 * MARGIN - 12  # a frame pads by 6 points a side


def _style(size: float, font: str = "Lato", **more: Any) -> ParagraphStyle:
    return ParagraphStyle("", fontName=font, fontSize=size, leading=size * 1.38, **more)


KICKER = _style(8.5, "Lato-Bold", textColor=SOFT)
TITLE = _style(22, "Lato-Bold", textColor=NAVY, spaceAfter=8)
HEADLINE = _style(12, "Lato-Bold", spaceBefore=10, spaceAfter=10)
WARNING = _style(
    11, "Lato-Bold", textColor=INK[3], backColor=TINT[3], borderPadding=7, spaceBefore=18, spaceAfter=18
)
GAP = _style(9.5, textColor=INK[2], backColor=TINT[2], borderPadding=6, spaceBefore=8, spaceAfter=14)
HEADING = _style(15, "Lato-Bold", textColor=NAVY, spaceBefore=24)
CATEGORY = _style(12, "Lato-Bold", textColor=NAVY, spaceBefore=12)
SMALL = _style(8.5, textColor=SOFT, spaceAfter=3)
FINDING = _style(9.5, spaceBefore=13, spaceAfter=3)
QUOTE = _style(10.5, leftIndent=14, spaceAfter=4)
FACT = _style(9.5, leftIndent=82, bulletFontName="Lato", bulletFontSize=8.5, bulletColor=SOFT, spaceAfter=2)
REASON = ParagraphStyle("", FACT, fontSize=9, leading=12.4, bulletIndent=14, leftIndent=96)


def write(accounts: Iterable[Account], options: Options) -> Iterator[bytes]:
    _register_fonts()
    story: list[Flowable] = []
    for account in accounts:
        story += [*_document(account), PageBreak()]
    file, title = io.BytesIO(), options.words.gettext("Terms of service report")
    margins = {f"{side}Margin": MARGIN for side in ("left", "right", "top", "bottom")}
    pdf = SimpleDocTemplate(file, pagesize=A4, title=title, author="Claudette", **margins)
    footer, nothing = partial(_footer, title), Paragraph(options.words.gettext("No documents."), HEADLINE)
    pdf.build(story[:-1] or [nothing], onFirstPage=footer, onLaterPages=footer)
    yield file.getvalue()


@cache
def _register_fonts() -> None:
    # The standard PDF fonts lack Polish letters.
    for name, face in (("Lato", "Regular"), ("Lato-Bold", "Bold")):
        pdfmetrics.registerFont(TTFont(name, str(files("fontpkg_lato") / "files" / f"Lato-{face}.ttf")))
    pdfmetrics.registerFontFamily("Lato", normal="Lato", bold="Lato-Bold")


def _footer(title: str, canvas: Canvas, pdf: SimpleDocTemplate) -> None:
    canvas.setFont("Lato", 8)
    canvas.setFillColor(SOFT)
    canvas.drawString(MARGIN + 6, 36, f"Claudette · {title}")
    canvas.drawRightString(A4[0] - MARGIN - 6, 36, str(pdf.page))


def _text(text: str) -> str:
    return escape(printable(text))


def _document(account: Account) -> Iterator[Flowable]:
    _ = account.words.gettext
    yield Paragraph(_text(_("Terms of service report").upper()), KICKER)
    yield Paragraph(_text(account.title), TITLE)
    yield HRFlowable(width="100%", thickness=2, color=NAVY, spaceAfter=4)
    opening = [(account.warning, WARNING), (account.headline, HEADLINE), (account.gap, GAP)]
    yield from (Paragraph(_text(text), style) for text, style in opening if text)
    yield from (Paragraph(_text(value), FACT, bulletText=label) for label, value in account.facts)
    if account.sections:
        yield _summary(account)
    yield Paragraph(_text(disclaimer(account.words)), ParagraphStyle("", SMALL, spaceBefore=12))
    for heading, tallies in account.sections:
        yield from _heading(heading)
        for tally in tallies:
            yield from (CondPageBreak(130), Paragraph(_text(tally.category.name), CATEGORY))
            yield Paragraph(_text(tally.category.description), SMALL)
            yield from (part for each in tally.findings for part in _finding(each, each.level_name))
    for heading, findings in account.appendices:
        yield from _heading(heading)
        yield from (part for each in findings for part in _finding(each, each.title))
    if account.checked:
        yield from _heading(_("What was checked"))
    for heading, categories in account.checked:
        yield Paragraph(f"<b>{_text(heading)}:</b> {_text(names(categories))}", _style(9.5, spaceAfter=3))


def _heading(text: str) -> Iterator[Flowable]:
    yield CondPageBreak(190)
    yield Paragraph(_text(text), HEADING)
    yield HRFlowable(width="100%", thickness=0.5, color=LINE, spaceBefore=3, spaceAfter=5)


def _summary(account: Account) -> Table:
    cells: list[list[object]] = [[account.words.gettext("Category"), *account.level_names.values()]]
    style: list[tuple[object, ...]] = [
        ("FONT", (0, 0), (-1, -1), "Lato-Bold", 9),
        ("TEXTCOLOR", (0, 0), (-1, -1), SOFT),
        ("ALIGN", (1, 0), (-1, -1), "CENTER"),
        ("LEFTPADDING", (0, 0), (0, -1), 0),
        ("TOPPADDING", (0, 0), (-1, -1), 1.5),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 1.5),
        ("LINEBELOW", (0, 0), (-1, -1), 0.5, LINE),
    ]
    for heading, tallies in account.sections:
        cells.append([Paragraph(_text(heading), _style(9.5, "Lato-Bold", textColor=NAVY)), "", ""])
        for tally in tallies:
            for column, level, count in ((1, 3, tally.clearly), (2, 2, tally.potentially)):
                cell = (column, len(cells))
                tinted = [("BACKGROUND", cell, cell, TINT[level]), ("TEXTCOLOR", cell, cell, INK[level])]
                style += tinted if count else []
            name = Paragraph(_text(tally.category.name), _style(9.5, leftIndent=10))
            cells.append([name, tally.clearly or "–", tally.potentially or "–"])
    return Table(cells, colWidths=[WIDTH - 250, 125, 125], style=style, spaceBefore=14, repeatRows=1)


def _finding(shown: ShownFinding, title: str) -> Iterator[Flowable]:
    details = _text(" · ".join(filter(None, [shown.details, shown.place])))
    numbered = _text(f"{shown.number}. {title}" if shown.number else title)
    yield CondPageBreak(80)
    heading = f'<font color="{INK[shown.level]}"><b>{numbered}</b></font>'
    yield Paragraph(f'{heading} <font color="{SOFT}" size="8.5">· {details}</font>', FINDING)
    lead_in = f'<font color="{SOFT}">{_text(shown.lead_in)} …</font> ' if shown.lead_in else ""
    quote = "".join(
        f'<font backColor="{TINT[shown.level]}"><b>{_text(text)}</b></font>' if matched else _text(text)
        for text, matched in shown.quote
    )
    yield Paragraph(f"“{lead_in}{quote}”", QUOTE)
    yield from (Paragraph(_text(words), REASON, bulletText=label) for label, words in shown.notes)
    links = [
        f'<a href="{escape(law.url)}" color="#274b9b">{_text(law.label)}</a>' if law.url else _text(law.label)
        for law in shown.law
    ]
    if links:
        yield Paragraph("; ".join(links), REASON, bulletText=shown.law_note[0])

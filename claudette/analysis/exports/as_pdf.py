"""A typeset report to send to a client."""

import io
from collections.abc import Iterable, Iterator
from functools import cache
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

from claudette.analysis.exports.account import INK, TINT, Account, Entry, Group, Options
from claudette.analysis.exports.characters import printable
from claudette.analysis.report import Report
from rationales import DISCLAIMER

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
CATEGORY = _style(14, "Lato-Bold", textColor=NAVY, spaceBefore=22)
SMALL = _style(8.5, textColor=SOFT, spaceAfter=3)
FINDING = _style(9.5, spaceBefore=13, spaceAfter=3)
QUOTE = _style(10.5, leftIndent=14, spaceAfter=4)
FACT = _style(9.5, leftIndent=70, bulletFontName="Lato", bulletFontSize=8.5, bulletColor=SOFT, spaceAfter=2)
REASON = ParagraphStyle("", FACT, fontSize=9, leading=12.4, bulletIndent=14)


def write(reports: Iterable[Report], options: Options) -> Iterator[bytes]:
    _register_fonts()
    story: list[Flowable] = []
    for report in reports:
        story += [*_document(Account(report, options)), PageBreak()]
    file = io.BytesIO()
    margins = {f"{side}Margin": MARGIN for side in ("left", "right", "top", "bottom")}
    pdf = SimpleDocTemplate(file, pagesize=A4, title="Terms of service report", author="Claudette", **margins)
    pdf.build(story[:-1] or [Paragraph("No documents.", HEADLINE)], onFirstPage=_footer, onLaterPages=_footer)
    yield file.getvalue()


@cache
def _register_fonts() -> None:
    # The standard PDF fonts lack Polish letters.
    for name, face in (("Lato", "Regular"), ("Lato-Bold", "Bold")):
        pdfmetrics.registerFont(TTFont(name, str(files("fontpkg_lato") / "files" / f"Lato-{face}.ttf")))
    pdfmetrics.registerFontFamily("Lato", normal="Lato", bold="Lato-Bold")


def _footer(canvas: Canvas, pdf: SimpleDocTemplate) -> None:
    canvas.setFont("Lato", 8)
    canvas.setFillColor(SOFT)
    canvas.drawString(MARGIN + 6, 36, "Claudette · Terms of service report")
    canvas.drawRightString(A4[0] - MARGIN - 6, 36, str(pdf.page))


def _text(text: str) -> str:
    return escape(printable(text))


def _document(account: Account) -> Iterator[Flowable]:
    yield Paragraph("TERMS OF SERVICE REPORT", KICKER)
    yield Paragraph(_text(account.title), TITLE)
    yield HRFlowable(width="100%", thickness=2, color=NAVY, spaceAfter=4)
    if account.warning:
        yield Paragraph(_text(account.warning), WARNING)
    if account.headline:
        yield Paragraph(account.headline, HEADLINE)
    for label, value in account.facts:
        yield Paragraph(_text(value), FACT, bulletText=label)
    if account.groups:
        yield _summary(account)
    yield Paragraph(_text(DISCLAIMER), ParagraphStyle("", SMALL, spaceBefore=12))
    for group in account.groups:
        yield from _category(group)
    if account.removed:
        yield from (CondPageBreak(120), Paragraph("Removed by rules", CATEGORY))
    for entry in account.removed:
        yield Paragraph(f"<b>{_text(entry.category.name)}</b>", FINDING)
        yield Paragraph(f"“{_text(entry.clause.text)}”", QUOTE)
        yield from (Paragraph(_text(words), REASON, bulletText=label) for label, words in entry.notes)


def _summary(account: Account) -> Table:
    cells: list[list[object]] = [["Category", "Clearly unfair", "Potentially unfair"]]
    style: list[tuple[object, ...]] = [
        ("FONT", (0, 0), (-1, -1), "Lato-Bold", 9.5),
        ("TEXTCOLOR", (0, 0), (-1, -1), SOFT),
        ("ALIGN", (1, 0), (-1, -1), "CENTER"),
        ("LEFTPADDING", (0, 0), (0, -1), 0),
        ("LINEBELOW", (0, 0), (-1, -1), 0.5, LINE),
    ]
    for row, group in enumerate(account.groups, 1):
        name = Paragraph(_text(group.category.name), _style(10))
        cells.append([name, group.count(3) or "–", group.count(2) or "–"])
        for column, level in ((1, 3), (2, 2)):
            if group.count(level):
                cell = (column, row)
                style += [("BACKGROUND", cell, cell, TINT[level]), ("TEXTCOLOR", cell, cell, INK[level])]
    return Table(cells, colWidths=[WIDTH - 190, 95, 95], style=style, spaceBefore=14, repeatRows=1)


def _category(group: Group) -> Iterator[Flowable]:
    yield CondPageBreak(190)
    yield Paragraph(_text(group.category.name), CATEGORY)
    yield HRFlowable(width="100%", thickness=0.5, color=LINE, spaceBefore=3, spaceAfter=5)
    yield Paragraph(_text(group.category.description), SMALL)
    links = [
        f'<a href="{escape(law.url)}" color="#274b9b">{_text(law.label)}</a>'
        for law in group.category.legal_basis
    ]
    if links:
        yield Paragraph(f"Legal basis: {'; '.join(links)}", SMALL)
    for entry in group.entries:
        yield from _finding(entry)


def _finding(entry: Entry) -> Iterator[Flowable]:
    ink, tint = INK[entry.level], TINT[entry.level]
    details = _text(" · ".join(filter(None, [entry.origin, entry.place])))
    yield CondPageBreak(80)
    heading = f'<font color="{ink}"><b>{entry.number}. {entry.level_name}</b></font>'
    yield Paragraph(f'{heading} <font color="{SOFT}" size="8.5">· {details}</font>', FINDING)
    lead_in = f'<font color="{SOFT}">{_text(entry.lead_in)} …</font> ' if entry.lead_in else ""
    quote = "".join(
        f'<font backColor="{tint}"><b>{_text(text)}</b></font>' if matched else _text(text)
        for text, matched in entry.quote
    )
    yield Paragraph(f"“{lead_in}{quote}”", QUOTE)
    for label, words in [*entry.reasons, *entry.notes]:
        yield Paragraph(_text(words), REASON, bulletText=label)

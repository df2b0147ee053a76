"""The contract in Word, with each finding as a comment on its clause."""

import io
from collections.abc import Iterable, Iterator
from datetime import datetime, time

import docx
from docx.document import Document
from docx.enum.text import WD_COLOR_INDEX
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from claudette.analysis.exports.account import INK, Account, Options
from claudette.analysis.exports.layout import Stretch, laid_out
from claudette.analysis.report import Report
from rationales import DISCLAIMER


def write(reports: Iterable[Report], options: Options) -> Iterator[bytes]:
    [report] = reports
    account = Account(report, options)
    word = docx.Document()
    word.sections[0].page_width, word.sections[0].page_height = Cm(21), Cm(29.7)
    properties = word.core_properties
    properties.title, properties.author, properties.comments = account.title[:255], "Claudette", ""
    properties.created = properties.modified = datetime.combine(options.day, time())
    _cover(word, account)
    # Appending searches the whole body each time; inserting before a last paragraph does not.
    last = word.add_paragraph()
    for block, stretches in laid_out(account):
        paragraph = last.insert_paragraph_before()
        if block.kind == "heading":
            paragraph.style = f"Heading {min(max(block.depth, 1), 4)}"
        elif block.kind == "item":
            paragraph.paragraph_format.left_indent = Cm(0.75 * min(max(block.depth, 1), 6))
        for stretch in stretches:
            _add(word, paragraph, stretch)
    file = io.BytesIO()
    word.save(file)
    yield file.getvalue()


def _cover(word: Document, account: Account) -> None:
    word.add_heading(account.title, 0)
    if account.warning:
        warning = word.add_paragraph().add_run(account.warning)
        warning.bold, warning.font.color.rgb = True, RGBColor.from_string(INK[3][1:])
    if account.headline:
        word.add_paragraph().add_run(account.headline).bold = True
    for line in (" · ".join(f"{label}: {value}" for label, value in account.facts), DISCLAIMER):
        small = word.add_paragraph().add_run(line).font
        small.size, small.color.rgb = Pt(9), RGBColor.from_string(INK[0][1:])


def _add(word: Document, paragraph: Paragraph, stretch: Stretch) -> None:
    run = paragraph.add_run(stretch.text)
    if stretch.entries and stretch.level:
        run.font.highlight_color = WD_COLOR_INDEX.YELLOW
        run.underline = stretch.level == 3
    for entry in stretch.entries:
        title, *lines = entry.comment
        comment = word.add_comment(run, author="Claudette", initials="C")
        comment.paragraphs[0].add_run(title).bold = True
        for line in lines:
            comment.add_paragraph(line)

"""The contract in Word, with each finding as a comment on its clause."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from datetime import datetime, time
from itertools import count

import docx
from docx.comments import Comment
from docx.document import Document
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml.comments import CT_Comment
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from claudette.analysis.exports.account import INK, Account, Options, Stretch
from claudette.analysis.exports.presenting import ShownFinding
from claudette.analysis.report import Report


def write(reports: Iterable[Report], options: Options) -> Iterator[bytes]:
    [report] = reports
    account = Account(report, options)
    word = docx.Document()
    word.sections[0].page_width, word.sections[0].page_height = Cm(21), Cm(29.7)
    properties = word.core_properties
    properties.title, properties.author, properties.comments = account.title[:255], "Claudette", ""
    properties.created = properties.modified = datetime.combine(options.day, time())
    _cover(word, account)
    near_misses = defaultdict(list)
    for shown in account.near_misses:
        near_misses[shown.clause.start].append(shown)
    # Appending, and naming a style, search the whole body or all styles each time; these ways do not.
    last, comments = word.add_paragraph(), Margin(word)
    headings = {depth: word.styles[f"Heading {depth}"].style_id for depth in range(1, 5)}
    for block, stretches in account.laid_out():
        paragraph = last.insert_paragraph_before()
        if block.kind == "heading":
            paragraph._p.style = headings[min(max(block.depth, 1), 4)]
        elif block.kind == "item":
            paragraph.paragraph_format.left_indent = Cm(0.75 * min(max(block.depth, 1), 6))
        for stretch in stretches:
            run = _run(paragraph, stretch)
            missed = [] if stretch.position is None else near_misses[report.clauses[stretch.position].start]
            for shown in (*stretch.findings, *missed):
                run.mark_comment_range(run, comments.add(shown))
    file = io.BytesIO()
    word.save(file)
    yield file.getvalue()


class Margin:
    """A document's comments. python-docx reads all their ids to add one, which makes many take minutes."""

    def __init__(self, word: Document) -> None:
        self._part = word.comments._comments_part
        self._blank: CT_Comment = word.comments.add_comment(author="Claudette", initials="C")._comment_elm
        self._ids = count(self._blank.id)
        self._part.element.remove(self._blank)

    def add(self, shown: ShownFinding) -> int:
        element = deepcopy(self._blank)
        element.id = next(self._ids)
        self._part.element.append(element)
        comment, (title, *lines) = Comment(element, self._part), shown.comment
        comment.paragraphs[0].add_run(title).bold = True
        for line in lines:
            paragraph = element.add_p()
            paragraph.style, paragraph.add_r().text = "CommentText", line
        return element.id


def _cover(word: Document, account: Account) -> None:
    word.add_heading(account.title, 0)
    for line in account.summary:
        font = word.add_paragraph().add_run(line).font
        if line in (account.warning, account.gap):
            font.bold, font.color.rgb = (
                True,
                RGBColor.from_string(INK[3 if line == account.warning else 2][1:]),
            )
        elif line == account.headline:
            font.bold = True
        else:
            font.size, font.color.rgb = Pt(9), RGBColor.from_string(INK[0][1:])
    for heading, tallies in account.sections:
        counts = (f"{tally.category.name} ({tally.clearly + tally.potentially})" for tally in tallies)
        paragraph = word.add_paragraph(style="List Bullet")
        paragraph.add_run(f"{heading}: ").bold = True
        paragraph.add_run(", ".join(counts))


def _run(paragraph: Paragraph, stretch: Stretch) -> Run:
    run = paragraph.add_run(stretch.text)
    if stretch.level:
        run.font.highlight_color = WD_COLOR_INDEX.YELLOW
        run.underline = stretch.level == 3
    return run

"""The contract in Word, with each finding as a comment on its clause."""

from collections import defaultdict
from collections.abc import Iterator

from docx.enum.text import WD_COLOR_INDEX
from docx.shared import Pt, RGBColor
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from claudette.analysis.exports.account import INK, Account
from claudette.analysis.exports.word_file import WordFile


def write(account: Account) -> Iterator[bytes]:
    file = WordFile(account)
    comments, levels = defaultdict(list), defaultdict[int, int](int)
    for shown in (*account.findings, *account.set_aside, *account.near_misses):
        comments[shown.position].append(shown.comment)
        for position in (shown.position, *(item.position for item in shown.covered)):
            levels[position] = max(levels[position], shown.level)
    for position, level in sorted(levels.items()):
        runs = file.mark([account.report.clauses[position]], comments[position])
        for run in runs if level and not file.is_own else ():  # the user's own file gains only comments
            font = Run(run, file.word).font
            font.highlight_color, font.underline = WD_COLOR_INDEX.YELLOW, level == 3
    if not file.is_own:
        _cover(file.word.paragraphs[0], account)
    yield file.save(account.summary if file.is_own else [])


def _cover(first: Paragraph, account: Account) -> None:
    first.insert_paragraph_before(account.title, "Title")
    for line in account.summary:
        font = first.insert_paragraph_before().add_run(line).font
        if line in (account.warning, account.gap):
            font.bold = True
            font.color.rgb = RGBColor.from_string(INK[3 if line == account.warning else 2][1:])
        elif line == account.headline:
            font.bold = True
        else:
            font.size, font.color.rgb = Pt(9), RGBColor.from_string(INK[0][1:])
    for heading, tallies in account.sections:
        counts = (f"{tally.category.name} ({tally.clearly + tally.potentially})" for tally in tallies)
        paragraph = first.insert_paragraph_before(style="List Bullet")
        paragraph.add_run(f"{heading}: ").bold = True
        paragraph.add_run(", ".join(counts))

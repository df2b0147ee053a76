"""Reports whose findings are given, so that tests of the wording do not depend on the model."""

from claudette.analysis.report import Finding, RationaleMatch, Report
from claudette.analysis.suggestions import changes_of
from claudette.reading import Source, read
from claudette.reading.document import PARAGRAPH_BREAK
from claudette.reading.markers import without_markers
from rationales import CATEGORIES, GROUNDS


def finding_on(*ground_ids):
    category = next(c.id for c in CATEGORIES.values() if GROUNDS[ground_ids[0]] in c.grounds)
    matches = [RationaleMatch(key, GROUNDS[key].text, 0.9, []) for key in ground_ids]
    return Finding(category, GROUNDS[ground_ids[0]].level, 0.9, matches)


def flagged(contract, flags, name="terms.md"):
    """`flags` maps words of a clause to its findings, such as "TER-2,TER-28 CR-5"."""
    data = contract if isinstance(contract, bytes) else contract.encode()
    report = Report.unjudged(name, read(Source(name, data)))
    for words, findings in flags.items():
        clauses = [clause for clause in report.clauses if words in clause.text]
        assert clauses, words
        for clause in clauses:
            clause.findings = [finding_on(*each.split(",")) for each in findings.split()]
    return report


def applied(text, edits):
    """The contract as edited, without the paragraphs that were emptied."""
    pieces, done = [], 0
    for _, changes in changes_of(text, edits):
        for change in changes:
            pieces += [text[done : change.start], change.text, "\0"]
            done = change.end
    kept = []
    for paragraph in "".join([*pieces, text[done:]]).split(PARAGRAPH_BREAK):
        words = paragraph.replace("\0", "")
        if words == paragraph or without_markers(words.strip() + " ").strip():
            kept.append(words.rstrip(" "))
    return PARAGRAPH_BREAK.join(kept)

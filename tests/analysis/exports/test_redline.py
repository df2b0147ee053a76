import io
import shutil
import subprocess
import zipfile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from claudette.analysis.exports import export
from claudette.analysis.exports.as_redline import clean_copy
from claudette.analysis.suggestions import Rewording, suggest
from claudette.reading import Source, extract
from claudette.reading.markers import without_markers
from tests.analysis.suggestions.flagging import applied, flagged

EARLIER = 'w:author="Ada" w:date="2020-01-01T00:00:00Z"'


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, style="Normal"):
    return f'<w:p {nsdecls("w")}><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(content)}</w:p>'


def reference(text):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText> REF fees </w:instrText></w:r>{separate}{run(text)}{end}"


def contract():
    word = docx.Document()
    note = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:footnoteReference w:id="2"/></w:r>'
    for xml in [
        paragraph(run("Terms of the Northwind gym"), style="Heading1"),
        paragraph(
            run("You must bring a towel. We may "),
            run("change", "<w:b/>"),
            f'<w:hyperlink w:anchor="top">{run(" these terms at any", "<w:i/>")}</w:hyperlink>',
            f'<w:ins w:id="7" {EARLIER}>{run(" time without notice in each club")}</w:ins>',
            f'<w:del w:id="8" {EARLIER}><w:r><w:delText> and spa</w:delText></w:r></w:del>',
            run(". The pool closes at ten."),
            style="ListNumber",
        ),
        paragraph(
            run("We are never liable under "),
            reference("the fee schedule"),
            run(" in secret", "<w:vanish/>"),
            run(" for any injury."),
            style="ListNumber",
        ),
        paragraph(run("Lockers are free of charge."), note, style="ListNumber"),
        paragraph(run("Ending your membership"), style="Heading1"),
        paragraph(run("We may close your account without notice if:")),
        paragraph(run("you break the club's rules; or"), style="ListBullet"),
        paragraph(run("you pay late."), style="ListBullet"),
        paragraph(run("We accept no liability for any loss at all.")),
        paragraph(run("You can reach us at the front desk.")),
    ]:
        word.element.body.sectPr.addprevious(parse_xml(xml))
    cells = word.add_table(1, 2, "Table Grid").rows[0].cells
    cells[0].text, cells[1].text = "Fees", "We may raise the monthly fee at any time."
    word.add_paragraph("Thank you for reading these terms.")
    text = paragraph(run("All payments are final and will never be refunded."))
    notes = f'<w:footnotes {nsdecls("w")}><w:footnote w:id="2">{text}</w:footnote></w:footnotes>'
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), word.part.package)
    word.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    word.save(file := io.BytesIO())
    return file.getvalue()


ORIGINAL = contract()
FLAGS = {
    "We may change": "CH-1,CH-2",
    "never liable": "LTD-6",
    "close your account": "TER-2,TER-28",
    "no liability": "LTD-10",
    "raise the monthly": "PRICE-1",
    "are final": "FOR-1",
}


@pytest.fixture(scope="module")
def report():
    return flagged(ORIGINAL, FLAGS, "terms.docx")


def written(report, format="redline", original=ORIGINAL, **options):
    return b"".join(export(format, [report], original=original, **options))


def rejected(data):
    """Each character with all that surrounds it, once our changes are rejected."""
    found, archive = [], zipfile.ZipFile(io.BytesIO(data))
    for name in ("word/document.xml", "word/footnotes.xml"):
        root = etree.fromstring(archive.read(name), etree.XMLParser(remove_blank_text=True))
        ours = root.xpath("//*[@*[local-name()='author']='Claudette']")
        for change in ours:
            if change.tag == qn("w:ins") and change.getparent().tag == qn("w:rPr"):
                change = next(change.iterancestors(qn("w:p")))
            if change.tag == qn("w:del") and len(change):
                change.tag = "restored"
            else:
                change.getparent().remove(change)
        for each in root.iter(
            qn("w:pPr"), qn("w:t"), qn("w:delText"), qn("w:fldChar"), qn("w:footnoteReference")
        ):
            around = [(a.tag, a.get(qn("w:author"))) for a in each.iterancestors() if a.tag != "restored"]
            look = [inner.tag for inner in each.getparent().iterfind(f"{qn('w:rPr')}/*")]
            settings = [(inner.tag, inner.attrib.values()) for inner in each if inner.tag != qn("w:rPr")]
            if each.tag != qn("w:pPr") or settings:
                found += [(letter, around, look, settings) for letter in each.text or "¶"]
    return found


def words(text):
    return " ".join(without_markers(line) for line in text.split("\n\n")).replace("|", "").split()


def accepted(data):
    return words(extract(Source("redline.docx", data)).text)


def comments(data):
    return [comment.text for comment in docx.Document(io.BytesIO(data)).comments]


def test_rejecting_our_changes_gives_the_original(report):
    redline = written(report)
    assert rejected(redline) == rejected(ORIGINAL)
    before, after = (zipfile.ZipFile(io.BytesIO(data)) for data in (ORIGINAL, redline))
    for part in ("word/styles.xml", "word/numbering.xml", "word/theme/theme1.xml"):
        assert after.read(part) == before.read(part)


def test_accepting_them_gives_the_suggested_text(report):
    assert accepted(written(report)) == words(applied(report.text, [each.edit for each in suggest(report)]))


def test_only_the_offending_words_are_struck_and_a_field_goes_whole(report):
    root = docx.Document(io.BytesIO(written(report))).element
    struck = "".join(root.xpath("//w:del[@w:author='Claudette']//w:delText/text()"))
    assert struck.startswith(" at any time without noticeWe are never liable")
    assert root.xpath("//w:del//w:delInstrText") and not root.xpath("//w:r[not(parent::w:del)]/w:fldChar")
    assert not root.xpath("//w:ins//w:ins[w:r]")
    ids = root.xpath("//w:ins/@w:id | //w:del/@w:id")
    assert len(ids) == len(set(ids))


def test_each_change_has_its_reason(report):
    summary, *reasons = sorted(comments(written(report)), key=lambda text: "Why:" in text)
    assert "not legal advice" in summary and len(reasons) == len(FLAGS)
    assert all("Remedy:" in each and "Model-written" in each for each in reasons)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.data())
def test_any_edit_can_be_accepted_or_rejected(report, data):
    edits = []
    for suggestion in suggest(report):
        tokens = report.text[slice(*suggestion.span)].split(" ")
        first = 2 if "|" in tokens else 0
        places = st.integers(first, len(tokens))
        start, end = sorted([data.draw(places), data.draw(places)])
        tokens[start:end] = data.draw(st.lists(st.sampled_from(["fair", "<b>&", "café."]), max_size=3))
        edits.append(Rewording(suggestion.span, " ".join(tokens)))
    redline = written(report, edits=edits)
    assert rejected(redline) == rejected(ORIGINAL)
    clean = clean_copy(report, edits, ORIGINAL)
    assert accepted(clean) == accepted(redline) and not comments(clean)
    assert b"Claudette" not in zipfile.ZipFile(io.BytesIO(clean)).read("word/document.xml")
    bare = lambda found: "".join(found).replace("•", "")  # noqa: E731
    assert bare(accepted(redline)).replace("[1]", "") == bare(words(applied(report.text, edits))).replace(
        "[1]", ""
    )


def test_the_report_only_adds_comments_to_the_users_file(report):
    commented = written(report, "docx")
    assert rejected(commented) == rejected(ORIGINAL) and accepted(commented) == accepted(ORIGINAL)
    assert sum("Suggestion:" in text for text in comments(commented)) == len(FLAGS)


def test_a_clause_that_is_not_in_the_file_gets_a_comment_and_a_notice():
    report = flagged("You must bring a towel. We may sell your bicycle at any time.", {"bicycle": "CH-1"})
    notices = []
    redline = written(report, notify=notices.append)
    assert accepted(redline) == accepted(ORIGINAL)
    assert "We may sell your bicycle" in notices[0] and any(notices[0] in text for text in comments(redline))
    assert any("It should read" in text and "Why:" in text for text in comments(redline))


def test_of_two_like_sentences_the_flagged_one_changes():
    word = docx.Document()
    for text in ("We are never liable.", "You must pay the fee each month.", "We are never liable."):
        word.add_paragraph(text)
    word.save(file := io.BytesIO())
    report = flagged(file.getvalue(), {"never": "LTD-10"}, "terms.docx")
    report.clauses[0].findings = []
    text = " ".join(accepted(written(report, original=file.getvalue())))
    assert text.startswith("We are never liable. You must pay the fee each month. We are liable for")


@pytest.mark.parametrize("original", [None, b"%PDF-1.7", ORIGINAL[:2000]])
def test_other_sources_are_built_from_the_text(report, original):
    expected = words(applied(report.text, [each.edit for each in suggest(report)]))
    assert accepted(written(report, original=original)) == expected


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_finds_the_changes_and_comments(report, tmp_path):
    (tmp_path / "redline.docx").write_bytes(written(report))
    profile = f"-env:UserInstallation={tmp_path.as_uri()}/profile"
    subprocess.run(["soffice", profile, "--convert-to", "fodt", "redline.docx"], cwd=tmp_path, check=True)
    converted = (tmp_path / "redline.fodt").read_text()
    assert "<text:insertion>" in converted and "<text:deletion>" in converted
    assert converted.count("<office:annotation ") == len(FLAGS) + 1
